//! Reporting the root's moves: how far each score is proven, and the play that is expected after it.

use super::{Goal, Root, play};
use crate::base::{Evaluation, Move};
use crate::othello::board::Board;
use crate::othello::endgame::Test;
use crate::othello::eval::DISC;
use crate::othello::field::Field;
use crate::othello::probcut::Selectivity;
use crate::othello::set::Set;
use crate::search::{Line, Proof, Report, Stopped};

impl<F: Field> Root<'_, F> {
    pub(super) fn report(&mut self) -> Report {
        let lines: Vec<Line> = (0..self.lines).map(|index| self.line(index)).collect();
        let depth = if lines[0].proof == Proof::Estimate { self.depth } else { self.empties };
        self.worker.counter.flush();
        Report::new(lines, depth as u32, self.control)
    }

    fn line(&mut self, index: usize) -> Line {
        let root = &self.moves[index];
        // A line's score is proven only if no later move could still turn out better.
        let lower = root.proven.lower;
        let upper = self.moves[index..].iter().fold(lower, |upper, later| upper.max(later.proven.upper));
        let estimate = root.estimate.clamp(lower * DISC, upper * DISC);
        let (proof, discs) = if lower == upper && self.goal != Goal::Outcome {
            (Proof::Exact, f64::from(upper))
        } else if lower.signum() == upper.signum() {
            (Proof::Outcome, f64::from(upper.signum()))
        } else {
            let confidence = root.confidence.filter(|_| estimate == root.estimate);
            let proof =
                confidence.map_or(Proof::Estimate, |selectivity| Proof::Selective(selectivity.percent()));
            (proof, f64::from(estimate) / f64::from(DISC))
        };
        let replies = if proof == Proof::Exact {
            // A stop leaves the line short, and no less true.
            let _ = self.complete_continuation(index);
            self.moves[index].continuation.clone()
        } else {
            self.expected_replies(root.child.board)
        };
        Line { score: Evaluation::Discs(discs), proof, pv: [vec![self.moves[index].mv], replies].concat() }
    }

    /// Plays an exactly solved move out to the end. The table has most of the answers already.
    fn complete_continuation(&mut self, index: usize) -> Result<(), Stopped> {
        let (mut board, mut score) = (self.moves[index].child.board, -self.moves[index].proven.lower);
        for ply in 0.. {
            if ply == self.moves[index].continuation.len() {
                let Some(mv) = self.move_that_scores(board, score)? else { break };
                self.moves[index].continuation.push(mv);
            }
            (board, score) = (play(self.worker.field, board, self.moves[index].continuation[ply]), -score);
        }
        Ok(())
    }

    /// A move that keeps `score`, the exact margin of `board`; none if the game is over.
    fn move_that_scores(&mut self, board: Board<F::Set>, score: i32) -> Result<Option<Move>, Stopped> {
        let field = self.worker.field;
        let moves = field.moves(board);
        let likely = self.worker.table.probe(board).map_or(F::Set::NONE, |entry| entry.moves()[0]);
        let test = Test { alpha: -score, selectivity: Selectivity::EXACT };
        for square in likely.squares().chain((moves & !likely).squares()) {
            if -self.worker.solve(field.play(board, square), test)? >= score {
                return Ok(Some(Move::Place(F::Set::point(square))));
            }
        }
        Ok(field.moves(board.passed()).any().then_some(Move::Pass))
    }

    /// The replies that the table expects after a move.
    fn expected_replies(&self, mut board: Board<F::Set>) -> Vec<Move> {
        let field = self.worker.field;
        let mut replies = Vec::new();
        loop {
            let must_pass = field.moves(board).is_empty() && field.moves(board.passed()).any();
            let mv = match self.worker.table.probe(board).map_or(F::Set::NONE, |entry| entry.moves()[0]) {
                _ if must_pass => Move::Pass,
                bit if bit.is_empty() => return replies,
                bit => Move::Place(F::Set::point(bit.first())),
            };
            replies.push(mv);
            board = play(field, board, mv);
        }
    }
}
