//! A score together with how sure it is.

use std::ops::Neg;

use crate::base::Evaluation;
use crate::search::{Certainty, Line};

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchScore {
    pub score: Evaluation,
    pub proof: Certainty,
}

impl SearchScore {
    pub fn of(line: &Line) -> SearchScore {
        SearchScore { score: line.score, proof: line.proof }
    }

    /// For the player who moved into this position.
    pub fn one_ply_earlier(self) -> SearchScore {
        SearchScore { score: self.score.one_ply_earlier(), ..self }
    }

    /// On the review's scale: discs, or the percentage of wins.
    pub fn value(self) -> f64 {
        match self.score.winrate() {
            Some(winrate) => 100.0 * winrate,
            None => self.score.number(),
        }
    }

    pub fn is_proven(self) -> bool {
        self.proof >= Certainty::Outcome
    }

    pub fn is_proven_win(self) -> bool {
        matches!(self.score, Evaluation::WinIn(_)) && self.is_proven()
    }
}

/// The same for the other side.
impl Neg for SearchScore {
    type Output = SearchScore;

    fn neg(self) -> SearchScore {
        SearchScore { score: -self.score, ..self }
    }
}
