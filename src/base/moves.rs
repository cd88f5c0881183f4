//! Moves, and why one may be refused.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::point::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Move {
    Place(Point),
    Pass,
}

impl Move {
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

/// Why a move cannot be played. The text continues a sentence that starts with the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("comes after the end of the game")]
    GameOver,
    #[error("is off the board")]
    OffBoard,
    #[error("is already occupied")]
    Occupied,
    #[error("is blocked")]
    Blocked,
    #[error("flips no disc")]
    NoFlips,
    #[error("is not allowed while there is a move")]
    UnforcedPass,
    #[error("is out of turn")]
    OutOfTurn,
    #[error("is a foul for black")]
    Foul,
}
