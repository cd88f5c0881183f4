//! Counting the attacker's turns, as problems do: a threat is one turn, and so is a whole run of fours.

use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::point::Threat;

/// What the attacker has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turns {
    left: u32,
    /// Its last move was a four, so another costs nothing.
    is_in_run: bool,
}

impl Turns {
    pub const fn new(left: u32) -> Turns {
        Turns { left, is_in_run: false }
    }

    /// After the attacker's move on `cell`. Blocking a four is free, or the defender could use up the turns.
    pub(super) fn after(self, board: &Board, cell: Cell) -> Turns {
        let is_four = board.threat(cell, board.turn()) >= Threat::Four;
        if board.has(!board.turn(), Threat::Five) || (is_four && self.is_in_run) {
            return Turns { is_in_run: is_four && self.is_in_run, ..self };
        }
        Turns { left: self.left.saturating_sub(1), is_in_run: is_four }
    }

    pub(super) fn allows_fours(self) -> bool {
        self.left >= 1 || self.is_in_run
    }

    /// Any other threat needs one more turn, for the fours that end the game.
    pub(super) fn allows_other_threats(self) -> bool {
        self.left >= 2
    }

    /// Differs for each count.
    pub(super) fn code(self) -> u64 {
        2 * u64::from(self.left) + u64::from(self.is_in_run)
    }
}
