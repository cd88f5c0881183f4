//! What a review finds: for each move, its score beside those of the best moves.

use super::score::SearchScore;
use crate::base::{Color, Move};
use crate::record::Record;
use crate::renju::Variation;
use crate::search::Certainty;

/// A move that keeps this much may well win too, by a line that was too long to prove.
const SURE_PERCENT: f64 = 99.0;

pub struct Review {
    pub record: Record,
    /// In playing order, without the skipped moves and Othello's forced passes.
    pub moves: Vec<ReviewedMove>,
    /// The review was stopped, so it lacks the earlier moves.
    pub is_interrupted: bool,
}

/// A move with its score for the mover.
#[derive(Clone)]
pub struct Choice {
    pub score: SearchScore,
    /// The move and what should follow it.
    pub line: Vec<Move>,
}

impl Choice {
    pub fn mv(&self) -> Move {
        self.line[0]
    }

    pub fn value(&self) -> f64 {
        self.score.value()
    }
}

pub struct ReviewedMove {
    /// Which ply of the record it is, from 0.
    pub ply: usize,
    pub color: Color,
    pub played: Choice,
    /// The played move itself, if none is better.
    pub best: Choice,
    /// A few of the next best, other than the played move.
    pub others: Vec<Choice>,
    /// At which the played move and the best were compared.
    pub depth: u32,
    /// A loss below this may be the search's own error.
    pub noise: f64,
    pub is_foul: bool,
    /// It is the first move to a position that the book does not have.
    pub leaves_book: bool,
    /// Of a missed win, if it was asked for.
    pub proof: Option<Variation>,
}

impl ReviewedMove {
    pub fn loss(&self) -> f64 {
        (self.best.value() - self.played.value()).max(0.0)
    }

    /// The best move, unless it was played.
    pub fn better_move(&self) -> Option<Move> {
        Some(self.best.mv()).filter(|&best| best != self.played.mv())
    }

    /// The mover had a proven forced win, and the move played no longer looks like a sure one.
    pub fn missed_a_win(&self) -> bool {
        self.best.score.is_proven_win() && self.played.value() < SURE_PERCENT
    }

    pub fn is_mistake(&self) -> bool {
        self.loss() > self.noise
    }

    /// The best move, the others and the played move, best first.
    pub fn choices(&self) -> Vec<&Choice> {
        let mut choices = vec![&self.best];
        choices.extend(&self.others);
        choices.extend(self.better_move().map(|_| &self.played));
        choices.sort_by(|one, other| other.value().total_cmp(&one.value()));
        choices
    }

    /// Othello: with little time, the move before may have been solved where this one was not. This one then
    /// takes its result.
    pub(super) fn inherit_proof(&mut self, previous: &ReviewedMove) {
        let known = &previous.played;
        let replies: Vec<Move> = known.line[1..].iter().copied().skip_while(|&mv| mv == Move::Pass).collect();
        if known.score.proof != Certainty::Exact || self.best.score.proof == Certainty::Exact {
            return;
        }
        let opponent_passed = previous.color == self.color;
        self.best.score = if opponent_passed { known.score } else { -known.score };
        if !replies.is_empty() {
            self.best.line = replies;
        }
        let best = self.best.clone();
        self.others.retain(|other| other.mv() != best.mv() && other.value() <= best.value());
        if self.best.mv() == self.played.mv() && known.line.len() > 1 {
            self.played = best;
        } else if self.played.score.proof != Certainty::Exact && self.played.value() > best.value() {
            self.played.score.score = best.score.score;
        }
    }
}
