//! Where and why a proof fails.

use std::fmt;

use crate::base::{Move, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("the game is over, or a pass would draw it")]
    Finished,
    #[error("the attacker has no move in the proof, and no five to make")]
    NoAttack,
    #[error("{0} is not a legal move")]
    Illegal(Move),
    #[error("the defender makes a five at {0}")]
    DefenderWins(Point),
    #[error("the defence {0} has no answer")]
    Unanswered(Move),
    #[error("the board is full")]
    Drawn,
    #[error("the attacker has more than one move")]
    SeveralAttacks,
    #[error("the attacker has a five to make, and the line goes on")]
    GoesOn,
    #[error("the defence {0} is listed twice")]
    ListedTwice(Move),
    #[error("the check was interrupted")]
    Interrupted,
    #[error("the check takes more than {0} positions, the limit for a file of this size")]
    TooMuchWork(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Flaw {
    reversed_line: Vec<Move>,
    cause: Cause,
}

impl From<Cause> for Flaw {
    fn from(cause: Cause) -> Flaw {
        Flaw { reversed_line: Vec::new(), cause }
    }
}

impl Flaw {
    /// The same flaw, seen from the position before `mv`.
    pub(super) fn after(mut self, mv: Move) -> Flaw {
        self.reversed_line.push(mv);
        self
    }

    /// The check was ended early, so the strategy may yet be sound.
    pub(super) fn is_undecided(&self) -> bool {
        matches!(self.cause, Cause::Interrupted | Cause::TooMuchWork(_))
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_undecided() {
            return self.cause.fmt(f);
        }
        f.write_str(if self.reversed_line.is_empty() { "at the start" } else { "after" })?;
        self.reversed_line.iter().rev().try_for_each(|mv| write!(f, " {mv}"))?;
        write!(f, ": {}", self.cause)
    }
}
