//! Whether a line of moves goes on with the game before it, or starts another.

use super::draft::Draft;
use crate::base::{Move, Point};
use crate::game::{Game, Variant};
use crate::record::error::RecordError;
use crate::record::fit::{TELLING_MOVES, WrittenMove, fit_among, fit_any, game_of};
use crate::record::hints::{Hints, Lines};
use crate::record::tree::Record;

/// Lines with no more moves than this are a score sheet's, not games.
pub const NARROW: usize = 2;
/// Wrapped lines differ by no more moves than this.
const RAGGEDNESS: usize = 3;

/// The words between the last line of moves and this one.
#[derive(Clone, Copy, PartialEq)]
pub enum Between {
    Nothing,
    /// A remark, or the next game's title.
    Words,
    /// A heading, or a title like the last game's.
    Title,
}

pub struct NextLine<'a> {
    pub between: Between,
    /// The move number that it starts with.
    pub number: Option<usize>,
    pub moves: &'a [WrittenMove],
}

/// What trying the line both ways shows.
struct Trial {
    /// Both it and the line before it.
    is_narrow: bool,
    is_after_words: bool,
    is_legal_joined: bool,
    /// The line as a game of its own.
    alone: Result<Record, RecordError>,
}

fn first_move(moves: &[WrittenMove]) -> Option<Move> {
    moves.first().map(|written| written.played.mv)
}

fn centre(size: u8) -> Option<Move> {
    Some(Move::Place(Point::new(size / 2, size / 2)))
}

fn leaves_the_board(moves: &[WrittenMove], size: u8) -> bool {
    moves.iter().filter_map(|written| written.played.mv.point()).any(|point| !point.fits(size))
}

fn is_over(record: &Record) -> bool {
    record.end().outcome().is_some()
}

/// None if nothing tells. The steps are the rules in `docs/formats.md`.
pub fn goes_on(draft: &Draft, line: &NextLine, hints: &Hints) -> Option<bool> {
    // Step 1: the user's word.
    if let Some(lines) = hints.lines {
        return Some(lines == Lines::Joined);
    }
    // Step 2: a game with tags goes on until its result, and a new move 1 after that.
    if draft.is_tagged {
        return Some(!draft.is_closed || line.number != Some(1));
    }
    // Step 3: move 1, or the same first move again, starts a game.
    let is_only_a_pass = line.moves.len() == 1 && first_move(line.moves) == Some(Move::Pass);
    if !draft.moves.is_empty()
        && (line.number == Some(1) || first_move(&draft.moves) == first_move(line.moves))
    {
        return Some(is_only_a_pass);
    }
    // Step 4: a result or a title ends a game, unless the move numbers go on. So does a finished board.
    let is_numbered_on = line.number.is_some_and(|number| number != 1);
    if (draft.is_closed || line.between == Between::Title) && !is_numbered_on {
        return Some(false);
    }
    let so_far = draft.replay(hints, &[]).ok();
    if so_far.as_ref().is_some_and(is_over) {
        return Some(is_only_a_pass);
    }
    // Step 5: the opening of the other game starts a game.
    let variant =
        so_far.filter(|_| !draft.is_spoiled() || !draft.moves.is_empty()).map(|record| record.variant());
    let may_change_game = hints.game.is_none() && line.number.is_none();
    if may_change_game
        && variant.is_some_and(|variant| starts_the_other_game(draft, variant, line.moves, hints))
    {
        return Some(false);
    }
    // Step 6: legal moves after a number or a position go on, and so do a score sheet's short lines.
    let game = variant.map(Variant::game).or(hints.game).or_else(|| game_of(&draft.moves, hints));
    let trial = Trial {
        is_narrow: line.moves.len().max(draft.last_width) <= NARROW && !draft.moves.is_empty(),
        is_after_words: line.between != Between::Nothing && !is_numbered_on,
        is_legal_joined: !draft.is_spoiled() && draft.replay(hints, line.moves).is_ok(),
        alone: fit_any(hints, game, line.moves),
    };
    let is_expected = trial.is_legal_joined && (line.number.is_some() || draft.moves.is_empty());
    if (is_expected || trial.is_narrow) && !trial.is_after_words {
        return Some(true);
    }
    // Step 7: the game's own signs.
    match game {
        None | Some(Game::Othello) => in_othello(draft, line, &trial, hints),
        Some(_) => in_five_in_a_row(draft, line, &trial, centre(variant.map_or(15, Variant::size))),
    }
}

/// Othello shows by its legal moves, and five in a row by its first in the centre.
fn starts_the_other_game(draft: &Draft, so_far: Variant, moves: &[WrittenMove], hints: &Hints) -> bool {
    let is_wide = moves.len() > NARROW;
    if so_far.game() != Game::Othello {
        return is_wide && fit_among(hints, &[Game::Othello], &[8], moves).is_ok();
    }
    first_move(moves) == centre(15)
        && (leaves_the_board(moves, so_far.size()) || (is_wide && draft.replay(hints, &moves[..1]).is_err()))
}

/// Few moves are legal, so legality tells.
fn in_othello(draft: &Draft, line: &NextLine, trial: &Trial, hints: &Hints) -> Option<bool> {
    const MAX_SIZE: u8 = 10;
    match (trial.is_legal_joined, &trial.alone) {
        _ if game_of(line.moves, hints) == Some(Game::RENJU) && leaves_the_board(line.moves, MAX_SIZE) => {
            Some(false)
        }
        (true, Ok(_)) if trial.is_narrow || draft.moves.is_empty() => None,
        (_, Ok(_)) => Some(false),
        (true, Err(_)) => Some(true),
        // The line is faulty, or of the other game.
        (false, Err(fault)) => Some(fault.reach() < TELLING_MOVES && !trial.is_after_words),
    }
}

/// Nearly any moves are legal either way, but most games start in the centre.
fn in_five_in_a_row(draft: &Draft, line: &NextLine, trial: &Trial, centre: Option<Move>) -> Option<bool> {
    let began_centrally = first_move(&draft.moves) == centre;
    let is_wrapped = began_centrally && line.moves.len() <= draft.last_width + RAGGEDNESS;
    if first_move(line.moves) == centre || trial.alone.as_ref().is_ok_and(is_over) {
        return Some(false);
    }
    let (shows_it_goes_on, may_go_on) = if trial.is_after_words {
        (
            began_centrally && trial.is_narrow,
            (trial.is_legal_joined || trial.is_narrow) && !draft.is_spoiled(),
        )
    } else {
        (line.number.is_some() || draft.is_spoiled() || is_wrapped, trial.is_legal_joined)
    };
    (shows_it_goes_on || !may_go_on).then_some(shows_it_goes_on)
}
