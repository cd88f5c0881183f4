//! A game to and from its record.

use anyhow::{Context, Result, anyhow, ensure};

use crate::base::{Color, Move, split_word};
use crate::game::GameState;
use crate::record::{PlayedMove, Record, Tags};
use crate::renju::Notation;

/// The game at the end of the record's main line, with every step there to undo.
pub fn resume(record: &Record) -> Result<GameState> {
    let (rule, decisions) = split_word(&record.tags.opening);
    let mut game = GameState::new(record.start.clone());
    if !rule.is_empty() {
        game = GameState::at_start(record.variant(), Some(rule.parse()?))?;
        game.follow_opening(decisions, Notation::USUAL).context("OPENING")?;
    }
    let moves = record.moves();
    let fits_opening = moves.starts_with(game.moves()) && *game.start() == record.start;
    let goes_on_too_soon = game.pending_opening().is_some() && moves.len() > game.moves().len();
    ensure!(fits_opening && !goes_on_too_soon, "the moves are not those of the opening");
    for &mv in &moves[game.moves().len()..] {
        if mv != Move::Pass || !game.pass_if_forced() {
            game.play_even_a_foul(mv).map_err(|cause| anyhow!("{mv} {cause}"))?;
        }
    }
    game.pass_if_forced();
    Ok(game)
}

/// `names` are by seat.
pub fn record_of(game: &GameState, names: [String; 2]) -> Record {
    let players = Color::BOTH.map(|color| names[game.seat_of(color).index()].clone());
    let opening = match game.opening() {
        Some(opening) => format!("{} {}", opening.rule(), opening.text(Notation::USUAL)),
        None => String::new(),
    };
    let mut record =
        Record::new(game.start().clone(), game.moves().iter().copied().map(PlayedMove::unchosen));
    record.tags = Tags { players, opening, ..Tags::default() };
    record
}
