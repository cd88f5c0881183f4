//! Reporting the root's moves: how far each score is proven, and the play that is expected after it.

use super::state::{Root, SolveMode, play};
use crate::base::{Evaluation, Move};
use crate::othello::bitboard::Bitboard;
use crate::othello::board::Board;
use crate::othello::kind::BoardKind;
use crate::othello::score::{DISC, Discs};
use crate::othello::selectivity::{NullWindow, Selectivity};
use crate::search::{Certainty, Line, Report, Stopped};

impl<K: BoardKind> Root<'_, K> {
    pub fn report(&mut self) -> Report {
        let lines: Vec<Line> = (0..self.lines).map(|index| self.line(index)).collect();
        let plies = if lines[0].proof == Certainty::Estimate { self.depth.plies() } else { self.empties };
        self.worker.counter.flush();
        Report::new(lines, plies as u32, self.control)
    }

    fn line(&mut self, index: usize) -> Line {
        let (proof, discs) = self.proof_and_discs(index);
        let mut pv = vec![self.moves[index].mv];
        if proof == Certainty::Exact {
            // A stop leaves the line short, and no less true.
            let _ = self.complete_continuation(index);
            pv.extend(&self.moves[index].continuation);
        } else {
            pv.extend(self.expected_replies(self.moves[index].child.board));
        }
        Line { score: Evaluation::Discs(discs), proof, pv }
    }

    fn proof_and_discs(&self, index: usize) -> (Certainty, f64) {
        // A line's score is proven only if no later move could still turn out better.
        let proven = self.line_bounds(index, |root_move| root_move.proven);
        let (lower, upper) = (proven.lower.count(), proven.upper.count());
        if lower == upper && self.mode != SolveMode::Outcome {
            return (Certainty::Exact, upper.into());
        }
        if lower.signum() == upper.signum() {
            return (Certainty::Outcome, upper.signum().into());
        }
        let root_move = &self.moves[index];
        let score = proven.clamp(root_move.score);
        let proof = match root_move.selectivity {
            Some(selectivity) if score == root_move.score => Certainty::Selective(selectivity.confidence()),
            _ => Certainty::Estimate,
        };
        (proof, f64::from(score.points()) / f64::from(DISC))
    }

    /// Plays an exactly solved move out to the end. The table has most of the answers already.
    fn complete_continuation(&mut self, index: usize) -> Result<(), Stopped> {
        let mut board = self.moves[index].child.board;
        let mut margin = -self.moves[index].proven.lower;
        for ply in 0.. {
            if ply == self.moves[index].continuation.len() {
                let Some(mv) = self.move_that_keeps(board, margin)? else { break };
                self.moves[index].continuation.push(mv);
            }
            board = play(self.worker.kind, board, self.moves[index].continuation[ply]);
            margin = -margin;
        }
        Ok(())
    }

    /// A move that keeps `margin`, which is exact for `board`; none if the game is over.
    fn move_that_keeps(&mut self, board: Board<K::Bitboard>, margin: Discs) -> Result<Option<Move>, Stopped> {
        let kind = self.worker.kind;
        let table_move = self.table_move(board);
        let other_moves = kind.moves(board) & !table_move;
        let window = NullWindow { alpha: -margin, selectivity: Selectivity::Exact };
        for square in table_move.squares().chain(other_moves.squares()) {
            if -self.worker.solve(kind.play(board, square), window)? >= margin {
                return Ok(Some(Move::Place(K::Bitboard::point(square))));
            }
        }
        Ok(kind.moves(board.passed()).any().then_some(Move::Pass))
    }

    /// The replies that the table expects after a move.
    fn expected_replies(&self, mut board: Board<K::Bitboard>) -> Vec<Move> {
        let kind = self.worker.kind;
        let mut replies = Vec::new();
        loop {
            let must_pass = kind.moves(board).is_empty() && kind.moves(board.passed()).any();
            let mv = match self.table_move(board).points().next() {
                _ if must_pass => Move::Pass,
                Some(point) => Move::Place(point),
                None => return replies,
            };
            replies.push(mv);
            board = play(kind, board, mv);
        }
    }

    /// At most one square.
    fn table_move(&self, board: Board<K::Bitboard>) -> K::Bitboard {
        self.worker.table.probe(board).map_or(K::Bitboard::EMPTY, |entry| entry.moves()[0])
    }
}
