//! Which of a game's positions a network learns from.

use std::io;

use super::games::{Game, Sample};
use crate::renju::{Board, wins_by_fours};
use crate::search::with_own_tables;

/// The search finds short wins by fours itself, so the network is only asked what a position is worth without one.
pub fn samples_to_fit(games: &[Game], hindsight: usize) -> io::Result<Vec<Sample<'_>>> {
    with_own_tables(0, |shared| {
        let needs_no_network =
            |sample: &Sample| sample.is_won() && wins_by_fours(shared, &mut Board::new(&sample.position()));
        games
            .iter()
            .flat_map(|game| game.samples(hindsight))
            .filter(|sample| !needs_no_network(sample))
            .collect()
    })
}
