//! The three parts of a game.

use serde::Serialize;

use crate::game::Position;

/// In five in a row, the midgame and the endgame begin with so many stones on the board.
const MIDGAME_STONES: usize = 10;
const ENDGAME_STONES: usize = 30;

/// A part of a game. In Othello each is a third of the moves: on 8x8, moves 1-20, 21-40 and 41-60. In five in a row
/// they are moves 1-10, 11-30 and the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The first part, with any decisions under an opening rule.
    Opening,
    /// The second.
    Midgame,
    /// The last.
    Endgame,
}

impl Phase {
    /// Of the move that is played in `position`.
    pub(super) fn of(position: &Position) -> Phase {
        let whole_game = position.variant().start().empty_points() as usize;
        let played = whole_game.saturating_sub(position.empty_points() as usize);
        let (midgame, endgame) = match position {
            Position::Othello(_) => (whole_game / 3, 2 * whole_game / 3),
            Position::FiveInARow(_) => (MIDGAME_STONES, ENDGAME_STONES),
        };
        if played < midgame {
            Phase::Opening
        } else if played < endgame {
            Phase::Midgame
        } else {
            Phase::Endgame
        }
    }
}
