//! Giving each position one score.
//!
//! A move's score is that of the position after it, so the two mostly agree from the start. They differ where the
//! earlier search has proven more, or where the book knows better.

use super::review::{Choice, ReviewedMove};
use super::score::{SearchScore, rounded};
use crate::base::Move;

/// `moves` follow each other, but for Othello's forced passes.
pub fn reconcile(moves: &mut [ReviewedMove]) {
    for index in 1..moves.len() {
        let mut known = moves[index - 1].played.clone();
        for _ in moves[index - 1].ply..moves[index].ply {
            known =
                Choice { score: known.score.one_ply_later(), line: known.line.into_iter().skip(1).collect() };
        }
        if known.score != moves[index].best.score {
            moves[index].take_position_score(known);
        }
    }
    // Where a later proof has stood in the way, the earlier moves give in.
    for index in (1..moves.len()).rev() {
        let plies = moves[index - 1].ply..moves[index].ply;
        let score = plies.fold(moves[index].best.score, |score, _| score.one_ply_earlier());
        if score != moves[index - 1].played.score {
            moves[index - 1].take_played_score(score);
        }
    }
}

impl ReviewedMove {
    fn take_position_score(&mut self, known: Choice) {
        let (score, played) = (known.score, self.played.score);
        if self.best.score.is_proven() && self.best.score.proof > score.proof {
            return;
        }
        let names_the_move = score.is_proven() && known.line.first().is_some_and(|&mv| mv != Move::Pass);
        let line = if names_the_move { known.line } else { self.best.line.clone() };
        let is_played_best = line[0] == self.played.mv() || played.value() > score.value();
        // Two proofs of a five may differ in length, which makes neither move better.
        let is_as_good = played.is_final() && rounded(played.value()) == rounded(score.value());

        if is_as_good || (is_played_best && played.is_proven() && played.proof >= score.proof) {
            let proof = score.proof.min(played.proof);
            self.best = Choice { score: SearchScore { proof, ..played }, ..self.played.clone() };
        } else {
            if is_played_best {
                self.played.score.score = score.score;
            }
            if names_the_move && line[0] == self.played.mv() {
                self.played = Choice { score, line: line.clone() };
            }
            // In five in a row, every move of a lost position loses.
            if score.is_proven_loss() && score.is_lost() && !self.played.score.is_proven() {
                self.played.score = score;
            }
            self.best = Choice { score, line };
        }
        self.tidy();
    }

    fn take_played_score(&mut self, score: SearchScore) {
        self.played.score = score;
        if self.better_move().is_none() || score.value() > self.best.value() {
            let proof = score.proof.min(self.best.score.proof);
            self.best = Choice { score: SearchScore { proof, ..score }, ..self.played.clone() };
            self.tidy();
        }
    }

    /// After a change of the best move or its score.
    fn tidy(&mut self) {
        self.best_move_proof = self.best.score.proof;
        self.others.retain(|other| other.mv() != self.best.mv() && other.value() <= self.best.value());
    }
}
