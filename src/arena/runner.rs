//! Playing a match's pending games, several at a time.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::channel;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::error::Error;
use super::journal::Journal;
use super::openings::Openings;
use super::referee::Referee;
use super::result::GameResult;
use super::standings::{Performance, Standings, sprt_of};
use super::stats::SprtState;
use super::warden::Warden;
use crate::base::Move;

/// The match so far, for a progress display.
pub struct Tally<'a> {
    pub played: usize,
    pub planned: usize,
    /// The games of the first engine.
    pub first: Performance,
    pub sprt: Option<SprtState>,
    /// The game that has just ended; none in the first call.
    pub latest: Option<&'a GameResult>,
}

/// Plays until the plan is done, the SPRT ends or `interrupted` is set. Every finished game is saved.
pub fn play_match(
    journal: &mut Journal,
    openings: &Openings,
    concurrency: usize,
    patience: Duration,
    interrupted: &AtomicBool,
    mut progress: impl FnMut(&Tally),
) -> Result<(), Error> {
    let games = journal.games();
    let (setup, pending) = (games.plan.setup.clone(), games.pending());
    let (mut played, planned) = (games.results.len(), games.results.len() + pending.len());
    let (mut first, mut sprt) = (Standings::of(games).engines[0].total, sprt_of(games));
    progress(&Tally { played, planned, first, sprt, latest: None });

    // A round that has begun keeps its opening, even if a later version would generate another.
    let begun = games.results.values().map(|result| (setup.seating(result.game).round, result.opening()));
    let chosen: Mutex<HashMap<usize, Vec<Move>>> = Mutex::new(begun.collect());
    let warden = Warden::start().map_err(Error::System)?;
    let referee = Referee { setup: &setup, patience, warden: &warden, interrupted };
    let play = |game: usize| {
        let round = setup.seating(game).round;
        let chosen = || chosen.lock().unwrap_or_else(PoisonError::into_inner);
        let known = chosen().get(&round).cloned();
        let opening = known.map_or_else(|| openings.of_round(round), Ok)?;
        chosen().insert(round, opening.clone());
        referee.play(game, &opening)
    };

    let is_decided = |sprt: Option<SprtState>| sprt.is_some_and(|state| state.accepted().is_some());
    let cursor = AtomicUsize::new(if is_decided(sprt) { pending.len() } else { 0 });
    let next_game =
        || pending.get(cursor.fetch_add(1, Relaxed)).filter(|_| !interrupted.load(Relaxed)).copied();
    std::thread::scope(|scope| {
        let (sender, finished) = channel();
        let collect = || {
            for _ in 0..concurrency.min(pending.len()) {
                let sender = sender.clone();
                let work =
                    move || std::iter::from_fn(next_game).try_for_each(|game| sender.send(play(game)).ok());
                std::thread::Builder::new().spawn_scoped(scope, work).map_err(Error::System)?;
            }
            drop(sender);
            for result in finished {
                let Some(result): Option<GameResult> = result? else { continue };
                let game = result.game;
                if setup.seating(game).engines.contains(&0) {
                    first.add_game(result.first_engines_half_points());
                }
                journal.append(result)?;
                played += 1;
                sprt.iter_mut()
                    .for_each(|state| state.advance(|pair| journal.games().half_points_of_pair(pair)));
                if is_decided(sprt) {
                    cursor.store(pending.len(), Relaxed);
                }
                progress(&Tally { played, planned, first, sprt, latest: journal.games().results.get(&game) });
            }
            Ok(())
        };
        // After an error the other games are given up, so that the scope can end.
        collect().inspect_err(|_| interrupted.store(true, Relaxed))
    })
}
