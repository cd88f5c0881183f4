//! Whether a line of moves goes on with the game before it, or starts another.

use super::draft::Draft;
use crate::base::{Move, Point};
use crate::game::{Game, Variant};
use crate::record::fit::{TELLING_MOVES, WrittenMove, fit_among, fit_any, game_of};
use crate::record::hints::{Hints, Lines};

/// Lines with no more moves than this are a score sheet's, not games.
pub const NARROW: usize = 2;
/// Wrapped lines differ by no more moves than this.
const RAGGEDNESS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    GoesOn,
    StartsAnother,
    Unclear,
}

impl Verdict {
    fn goes_on_if(condition: bool) -> Verdict {
        if condition { Verdict::GoesOn } else { Verdict::StartsAnother }
    }
}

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
    is_narrow: bool,
    /// The game so far is a position without moves.
    follows_a_set_up: bool,
    is_legal_joined: bool,
    /// How many of its moves are legal from the start.
    reach_alone: usize,
    is_whole_game: bool,
}

fn first_move(moves: &[WrittenMove]) -> Option<Move> {
    moves.first().map(|written| written.played.mv)
}

pub fn judge(draft: &Draft, line: &NextLine, hints: &Hints) -> Verdict {
    if let Some(lines) = hints.lines {
        return Verdict::goes_on_if(lines == Lines::Joined);
    }
    let is_numbered_on = line.number.is_some_and(|number| number != 1);
    let is_set_apart = draft.is_closed || (line.between == Between::Title && !draft.is_tagged);
    if draft.is_tagged {
        return Verdict::goes_on_if(!is_set_apart || line.number != Some(1));
    }
    let is_only_a_pass = line.moves.len() == 1 && first_move(line.moves) == Some(Move::Pass);
    let repeats_start = line.number == Some(1) || first_move(&draft.moves) == first_move(line.moves);
    if !draft.moves.is_empty() && repeats_start {
        return Verdict::goes_on_if(is_only_a_pass);
    }
    if is_set_apart && !is_numbered_on {
        return Verdict::StartsAnother;
    }
    let so_far = draft.replay(hints, &[]).ok();
    if so_far.as_ref().is_some_and(|record| record.end().outcome().is_some()) {
        return Verdict::goes_on_if(is_only_a_pass);
    }

    let variant =
        so_far.filter(|_| !draft.is_spoiled() || !draft.moves.is_empty()).map(|record| record.variant());
    let game = variant.map(Variant::game).or(hints.game).or_else(|| game_of(&draft.moves, hints));
    if let Some(variant) = variant.filter(|_| hints.game.is_none() && line.number.is_none())
        && starts_the_other_game(draft, variant, line.moves, hints)
    {
        return Verdict::StartsAnother;
    }
    let alone = fit_any(hints, game, line.moves);
    let trial = Trial {
        is_narrow: line.moves.len().max(draft.last_width) <= NARROW && !draft.moves.is_empty(),
        follows_a_set_up: draft.moves.is_empty(),
        is_legal_joined: !draft.is_spoiled() && draft.replay(hints, line.moves).is_ok(),
        reach_alone: alone.as_ref().map_or_else(|error| error.reach(), |_| line.moves.len()),
        is_whole_game: alone.is_ok_and(|record| record.end().outcome().is_some()),
    };
    let is_after_words = line.between != Between::Nothing && !is_numbered_on;
    let is_expected = trial.is_legal_joined && (line.number.is_some() || trial.follows_a_set_up);
    if (is_expected || trial.is_narrow) && !is_after_words {
        Verdict::GoesOn
    } else if game.is_none_or(|game| game == Game::Othello) {
        in_othello(line, &trial, is_after_words, hints)
    } else {
        let centre = variant.map_or(7, |variant| variant.size() / 2);
        in_five_in_a_row(draft, line, &trial, is_after_words, Move::Place(Point::new(centre, centre)))
    }
}

/// In a list of both games, Othello shows by its legal moves, and five in a row by its first in the centre.
fn starts_the_other_game(draft: &Draft, so_far: Variant, moves: &[WrittenMove], hints: &Hints) -> bool {
    if so_far.game() != Game::Othello {
        return moves.len() > NARROW && fit_among(hints, &[Game::Othello], &[8], moves).is_ok();
    }
    let is_off_the_board =
        |written: &WrittenMove| written.played.mv.point().is_some_and(|point| !point.fits(so_far.size()));
    let starts_centrally = first_move(moves) == Some(Move::Place(Point::new(7, 7)));
    starts_centrally
        && (moves.iter().any(is_off_the_board)
            || (moves.len() > NARROW && draft.replay(hints, &moves[..1]).is_err()))
}

/// Few moves are legal, so legality tells.
fn in_othello(line: &NextLine, trial: &Trial, is_after_words: bool, hints: &Hints) -> Verdict {
    const LARGEST_BOARD: u8 = 10;
    let is_off_the_board =
        |written: &WrittenMove| written.played.mv.point().is_some_and(|point| !point.fits(LARGEST_BOARD));
    if game_of(line.moves, hints) == Some(Game::RENJU) && line.moves.iter().any(is_off_the_board) {
        return Verdict::StartsAnother;
    }
    let is_legal_alone = trial.reach_alone == line.moves.len();
    match (trial.is_legal_joined, is_legal_alone) {
        (true, true) if trial.is_narrow || trial.follows_a_set_up => Verdict::Unclear,
        (_, true) => Verdict::StartsAnother,
        (true, false) => Verdict::GoesOn,
        // The line is faulty, or of the other game.
        (false, false) => Verdict::goes_on_if(trial.reach_alone < TELLING_MOVES && !is_after_words),
    }
}

/// Nearly any moves are legal either way, but most games start in the centre.
fn in_five_in_a_row(
    draft: &Draft,
    line: &NextLine,
    trial: &Trial,
    is_after_words: bool,
    centre: Move,
) -> Verdict {
    let is_legal_or_narrow = trial.is_legal_joined || trial.is_narrow;
    let began_centrally = first_move(&draft.moves) == Some(centre);
    let is_wrapped = began_centrally && line.moves.len() <= draft.last_width + RAGGEDNESS;
    if first_move(line.moves) == Some(centre) || trial.is_whole_game {
        Verdict::StartsAnother
    } else if is_after_words {
        match (is_legal_or_narrow, began_centrally && trial.is_narrow) {
            (_, true) => Verdict::GoesOn,
            (true, false) if !draft.is_spoiled() => Verdict::Unclear,
            _ => Verdict::StartsAnother,
        }
    } else if line.number.is_some() || draft.is_spoiled() || is_wrapped {
        Verdict::GoesOn
    } else if trial.is_legal_joined {
        Verdict::Unclear
    } else {
        Verdict::StartsAnother
    }
}
