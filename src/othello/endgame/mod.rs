//! The solver. Every search has a null window: it returns a bound in discs, a lower bound if that is
//! above `alpha` and an upper bound if not. The bound is proven unless the search is selective.
//!
//! The fewer squares are empty, the less a node may spend on choosing its first move:
//!
//! | Layer | Table | Move order |
//! |---|---|---|
//! | this file | shared, with transposition cuts | evaluation or a shallow search; splits between threads |
//! | `leaf` | small, private to a thread | fewest replies |
//! | `last` | none | quadrant parity |

mod last;
mod leaf;

use super::board::Board;
use super::eval::patterns::Patterns;
use super::eval::{DISC, Node};
use super::field::Field;
use super::ordering::{self, Candidate, MoveList, TABLE_MOVE_PRIORITY};
use super::probcut::Selectivity;
use super::set::Set;
use super::stability::stability_cut;
use super::table::{Entry, TO_THE_END};
use super::worker::{Best, Worker};
use crate::search::Stopped;
use leaf::LeafSolver;

/// The fewest empty squares at which each technique is used.
const SHARED_TABLE_EMPTIES: i32 = 11;
const PROBCUT_EMPTIES: i32 = 12;
const SPLIT_EMPTIES: i32 = 14;
const LOOKAHEAD_EMPTIES: i32 = 18;

/// Move order: what the opponent's replies, and empty squares that may become replies, take from a score.
const REPLY_COST: i32 = 350;
const CORNER_REPLY_COST: i32 = 100;
const ROOM_COST: i32 = 50;
/// The plies of lookahead for each further hundred empty squares.
const LOOKAHEAD_PERCENT: i32 = 50;
/// The sixteenths of the evaluation and of the lookahead's score that count, where there is both.
const ESTIMATE_WEIGHT: i32 = 6;
const LOOKAHEAD_WEIGHT: i32 = 16;
const DOUBTFUL_DISCS: i32 = 3;
const HOPELESS_DISCS: i32 = 10;

/// The question that a search answers: whether the mover's margin is above `alpha`.
#[derive(Clone, Copy)]
pub struct Test {
    pub alpha: i32,
    pub selectivity: Selectivity,
}

impl Test {
    /// The same question for the opponent.
    #[inline(always)]
    pub fn reversed(self) -> Test {
        Test { alpha: -self.alpha - 1, ..self }
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        TO_THE_END + self.selectivity.rung()
    }

    /// The answer in `entry`, if it came from a search at least as careful.
    #[inline(always)]
    fn settled_by(self, entry: Option<Entry>) -> Option<i32> {
        entry.filter(|entry| entry.depth() >= self.depth())?.cutoff(self.alpha)
    }
}

impl<F: Field> Worker<'_, F> {
    /// A bound on the mover's final margin, on the side of `alpha` where the margin lies.
    #[inline(always)]
    pub fn solve(&mut self, board: Board<F::Set>, test: Test) -> Result<i32, Stopped> {
        let moves = self.field.moves(board);
        let field = self.field;
        self.solve_with(board, moves, || field.terrain().reader.read(board), test)
    }

    #[inline(always)]
    fn solve_move(
        &mut self,
        parent: &Node<F::Set>,
        candidate: &Candidate<F::Set>,
        test: Test,
    ) -> Result<i32, Stopped> {
        let field = self.field;
        let score = self.solve_with(
            candidate.child,
            candidate.replies,
            #[inline(always)]
            || candidate.node(&field.terrain().reader, parent).patterns,
            test.reversed(),
        );
        Ok(-score?)
    }

    /// The lower layers need no patterns.
    #[inline(always)]
    fn solve_with(
        &mut self,
        board: Board<F::Set>,
        moves: F::Set,
        patterns: impl FnOnce() -> Patterns,
        test: Test,
    ) -> Result<i32, Stopped> {
        if self.field.empties(board) < SHARED_TABLE_EMPTIES {
            let mut solver = LeafSolver::new(self.field, self.scratch);
            let score = solver.solve(board, moves, test.alpha);
            self.counter.count(solver.nodes);
            return Ok(score);
        }
        self.descend(&Node { patterns: patterns(), board, moves, estimate: 0 }, test)
    }

    #[inline(always)]
    fn descend(&mut self, node: &Node<F::Set>, test: Test) -> Result<i32, Stopped> {
        self.field.enter(
            #[inline(always)]
            || self.solve_node(node, test),
        )
    }

    /// `node` has no estimate.
    #[inline(always)]
    fn solve_node(&mut self, node: &Node<F::Set>, mut test: Test) -> Result<i32, Stopped> {
        let (board, moves) = (node.board, node.moves);
        let (empties, alpha) = (self.field.empties(board), test.alpha);
        self.counter.count(1);
        self.check()?;
        if moves.is_empty() {
            return match self.field.moves(board.passed()).any() {
                false => Ok(self.field.final_margin(board)),
                true => Ok(-self.solve(board.passed(), test.reversed())?),
            };
        }
        if let Some(ceiling) = stability_cut(self.field, board, alpha) {
            return Ok(ceiling);
        }
        if empties < PROBCUT_EMPTIES {
            test.selectivity = Selectivity::EXACT;
        }
        let entry = self.table.probe(board);
        if let Some(score) = test.settled_by(entry) {
            return Ok(score);
        }
        if test.selectivity != Selectivity::EXACT {
            // Margins come in steps of two, so the number between the two answers is the fair threshold.
            let low = alpha - ((alpha ^ self.field.squares()) & 1);
            let threshold = (low + 1) * DISC;
            let node = self.network.judge(self.field, board, moves, node.patterns);
            if let Some(high) = self.probcut(&node, empties, (threshold, threshold), test.selectivity)? {
                return Ok(if high { low + 2 } else { low });
            }
        }

        // The table's move usually cuts, and then the others need no ranking.
        let [first, second] = entry.map_or([F::Set::NONE; 2], Entry::moves);
        let mut best = Best::NONE;
        if first.any() {
            let square = first.first();
            let child = self.field.play(board, square);
            let candidate =
                Candidate { child, replies: self.field.moves(child), estimate: 0, priority: 0, square };
            best = Best::new(self.solve_move(node, &candidate, test)?, square);
        }
        if best.score() <= alpha {
            best = self.solve_moves(node, moves ^ first, second, test, best)?;
        }
        self.table.store(board, Entry::new(test.depth(), alpha, alpha + 1, best.score(), best.square()));
        Ok(best.score())
    }

    #[inline(always)]
    fn solve_moves(
        &mut self,
        node: &Node<F::Set>,
        moves: F::Set,
        favourite: F::Set,
        test: Test,
        mut best: Best,
    ) -> Result<Best, Stopped> {
        let (board, empties) = (node.board, self.field.empties(node.board));
        let children_in_table = empties > SHARED_TABLE_EMPTIES;
        let mut list = MoveList::new();
        for square in moves.squares() {
            let child = self.field.play(board, square);
            if children_in_table {
                self.table.prefetch(child);
            }
            let priority = if favourite.has(square) { TABLE_MOVE_PRIORITY } else { 0 };
            list.push(Candidate { child, replies: self.field.moves(child), estimate: 0, priority, square });
        }
        // Enhanced transposition cut: a child that is already known to be good enough.
        if children_in_table {
            for candidate in &mut list {
                match test.reversed().settled_by(self.table.probe(candidate.child)) {
                    Some(score) if -score > test.alpha => return Ok(Best::new(-score, candidate.square)),
                    Some(score) => {
                        best = best.max(Best::new(-score, candidate.square));
                        candidate.priority = -TABLE_MOVE_PRIORITY;
                    }
                    None => {}
                }
            }
            list.retain(|candidate| candidate.priority >= 0);
        }
        if list.len() > 1 {
            self.rank(node, &mut list, test.alpha)?;
        }
        self.try_moves(
            &list,
            test.alpha,
            best,
            empties >= SPLIT_EMPTIES,
            #[inline(always)]
            |worker, candidate| worker.solve_move(node, candidate, test),
        )
    }

    /// Sorts by a blend of how likely a move is to cut and how small its subtree is.
    #[inline(always)]
    fn rank(
        &mut self,
        node: &Node<F::Set>,
        list: &mut [Candidate<F::Set>],
        alpha: i32,
    ) -> Result<(), Stopped> {
        let empties = self.field.empties(node.board);
        let looks_ahead = empties >= LOOKAHEAD_EMPTIES;
        for candidate in list.iter_mut() {
            self.counter.count(1);
            let Node { patterns, board, moves, .. } = self.node_of(candidate, node);
            let estimate = self.network.judge(self.field, board, moves, patterns).estimate;
            candidate.estimate = estimate as i16;
            let room = (board.opponent.dilated() & self.field.empty(board)).count();
            candidate.priority += -estimate * if looks_ahead { ESTIMATE_WEIGHT } else { 16 } / 16
                - REPLY_COST * moves.count()
                - CORNER_REPLY_COST * (moves & self.field.terrain().corners).count()
                - ROOM_COST * room;
        }
        // Where every move is likely to fail, their order does not matter.
        let may_cut =
            |candidate: &Candidate<F::Set>| -i32::from(candidate.estimate) > (alpha - DOUBTFUL_DISCS) * DISC;
        if looks_ahead && list.iter().any(may_cut) {
            let depth = 1 + (empties - LOOKAHEAD_EMPTIES) * LOOKAHEAD_PERCENT / 100;
            self.rank_by_lookahead(node, list, depth, (alpha - HOPELESS_DISCS) * DISC, LOOKAHEAD_WEIGHT)?;
        }
        ordering::sort(list);
        Ok(())
    }
}
