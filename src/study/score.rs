//! A score together with how sure it is.

use std::ops::Neg;

use crate::base::Evaluation;
use crate::search::{Certainty, Line};

/// A side whose expected result is below this counts as lost, and its opponent as winning.
pub const LOST: f64 = 0.25;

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

    pub fn estimate(score: Evaluation) -> SearchScore {
        SearchScore { score, proof: Certainty::Estimate }
    }

    /// For the player who moved into this position.
    pub fn one_ply_earlier(self) -> SearchScore {
        SearchScore { score: self.score.one_ply_earlier(), ..self }
    }

    /// For the player who moves next, after a move with this score.
    pub fn one_ply_later(self) -> SearchScore {
        let score = match -self.score {
            Evaluation::WinIn(plies) => Evaluation::WinIn(plies.saturating_sub(1)),
            Evaluation::LossIn(plies) => Evaluation::LossIn(plies.saturating_sub(1)),
            undecided => undecided,
        };
        SearchScore { score, ..self }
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

    /// Whether nothing that a review reports of it is left to find out.
    pub fn is_final(self) -> bool {
        match self.score {
            Evaluation::Discs(_) => self.proof == Certainty::Exact,
            _ => self.is_proven(),
        }
    }

    pub fn is_proven_win(self) -> bool {
        self.is_proven() && self.score.number() > 0.0
    }

    pub fn is_proven_loss(self) -> bool {
        self.is_proven() && self.score.number() < 0.0
    }

    /// Five in a row: a chance this small counts as a lost game.
    pub fn is_lost(self) -> bool {
        self.score.winrate().is_some_and(|winrate| winrate < LOST)
    }
}

/// The same for the other side.
impl Neg for SearchScore {
    type Output = SearchScore;

    fn neg(self) -> SearchScore {
        SearchScore { score: -self.score, ..self }
    }
}

/// To hundredths, as a review's answer has its numbers.
pub fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
