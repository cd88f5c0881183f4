//! What a review finds: for each move, its score and the best move's.

use super::score::SearchScore;
use crate::base::{Color, Move};
use crate::record::Record;
use crate::search::Proof;

/// A move that keeps this much may well win too, by a line that was too long to prove.
const SURE_PERCENT: f64 = 99.0;

pub struct Review {
    pub record: Record,
    /// In playing order, without the skipped moves and Othello's forced passes.
    pub moves: Vec<ReviewedMove>,
    /// The review was stopped, so it lacks the earlier moves.
    pub is_interrupted: bool,
}

pub struct ReviewedMove {
    /// Which ply of the record it is, from 0.
    pub ply: usize,
    pub color: Color,
    pub mv: Move,
    /// For the mover.
    pub played: SearchScore,
    pub best: SearchScore,
    /// The best move and what should follow it.
    pub best_line: Vec<Move>,
    pub is_foul: bool,
}

impl ReviewedMove {
    pub fn loss(&self) -> f64 {
        (self.best.value() - self.played.value()).max(0.0)
    }

    /// The best move, unless it was played.
    pub fn better_move(&self) -> Option<Move> {
        self.best_line.first().copied().filter(|&best| best != self.mv)
    }

    /// The mover had a proven forced win, and the move played no longer looks like a sure one.
    pub fn missed_a_win(&self) -> bool {
        self.best.is_proven_win() && self.played.value() < SURE_PERCENT
    }

    /// Othello: with little time, the move before may have been solved where this one was not. This one then
    /// takes its result.
    pub(super) fn inherit_proof(&mut self, previous: &ReviewedMove) {
        if !previous.played.is_proven() || previous.played.proof <= self.best.proof {
            return;
        }
        let opponent_passed = previous.color == self.color;
        self.best = if opponent_passed { previous.played } else { -previous.played };
        let is_exact = self.best.proof == Proof::Exact;
        if is_exact && previous.best_line.len() > 1 {
            let replies = previous.best_line[1..].iter().copied();
            self.best_line = replies.skip_while(|&mv| mv == Move::Pass).collect();
        }

        let played_the_best = self.best_line.first() == Some(&self.mv);
        if played_the_best && (is_exact || !self.played.is_proven()) {
            self.played = self.best;
        } else if self.played.proof != Proof::Exact && self.played.value() > self.best.value() {
            self.played.score = self.best.score;
        }
    }
}
