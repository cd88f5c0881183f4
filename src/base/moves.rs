//! Moves, and why one may be refused.

use std::fmt;

use serde::Serialize;

use super::point::Point;

/// A move of any game. It prints, parses and serializes as `h8` or `pass`.
///
/// ```
/// use monoku::{Move, Point};
///
/// assert_eq!("H8".parse(), Ok(Move::Place(Point::new(7, 7))));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "String")]
pub enum Move {
    /// Puts a disc or a stone on a point.
    Place(Point),
    /// Gives the turn to the other side.
    Pass,
}

impl Move {
    /// `None` for a pass.
    pub fn point(self) -> Option<Point> {
        match self {
            Move::Place(point) => Some(point),
            Move::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Place(point) => point.fmt(f),
            Move::Pass => f.pad("pass"),
        }
    }
}

impl From<Move> for String {
    fn from(mv: Move) -> String {
        mv.to_string()
    }
}

/// Such as `h8 h9 pass`.
pub fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// Why a move cannot be played. The text continues a sentence that starts with the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has ended.
    #[error("comes after the end of the game")]
    GameOver,
    /// The point is outside the board.
    #[error("is off the board")]
    OffBoard,
    /// The point has a piece.
    #[error("is already occupied")]
    Occupied,
    /// Othello: the square is blocked.
    #[error("is blocked")]
    Blocked,
    /// Othello: it encloses none of the opponent's discs.
    #[error("flips no disc")]
    NoFlips,
    /// It is a pass, which the rules do not allow here.
    #[error("is not allowed while there is a move")]
    UnforcedPass,
    /// The other side is to move, or an opening decision is due.
    #[error("is out of turn")]
    OutOfTurn,
    /// Renju: Black may not play there.
    #[error("is a foul for black")]
    Foul,
}
