//! The exact solver. Every search has a null window: it returns a proven bound in discs, a lower bound
//! if that is above `alpha` and an upper bound if not.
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

use super::board::{Board, Square};
use super::eval::{DISC, evaluate};
use super::kernel::Kernel;
use super::midgame::INFINITE;
use super::ordering::{self, Candidate, MoveList, TABLE_MOVE_PRIORITY};
use super::stability::stability_cut;
use super::table::{Entry, SOLVED};
use super::worker::{Best, Worker};
use crate::search::Stopped;
use leaf::LeafSolver;

/// The fewest empty squares at which each technique is used.
const SHARED_TABLE_EMPTIES: i32 = 11;
const SPLIT_EMPTIES: i32 = 14;
const LOOKAHEAD_EMPTIES: i32 = 15;

impl<K: Kernel> Worker<'_, K> {
    /// A proven bound on the mover's final margin, on the side of `alpha` where the margin lies.
    pub fn solve(&mut self, board: Board, alpha: i32) -> Result<i32, Stopped> {
        self.kernel.enter(
            #[inline(always)]
            || self.solve_node(board, alpha),
        )
    }

    #[inline(always)]
    fn solve_node(&mut self, board: Board, alpha: i32) -> Result<i32, Stopped> {
        let empties = board.empties();
        let mut moves = self.kernel.moves(board);
        if empties < SHARED_TABLE_EMPTIES {
            let mut solver = LeafSolver::new(self.kernel, self.scratch);
            let score = solver.solve(board, moves, alpha);
            self.meter.count(solver.nodes);
            return Ok(score);
        }
        self.meter.count(1);
        self.check()?;
        if moves == 0 {
            return match self.kernel.moves(board.passed()) {
                0 => Ok(board.final_margin()),
                _ => Ok(-self.solve(board.passed(), -alpha - 1)?),
            };
        }
        if let Some(ceiling) = stability_cut(board, alpha) {
            return Ok(ceiling);
        }
        let entry = self.table.probe(board);
        if let Some(score) = proven_cutoff(entry, alpha) {
            return Ok(score);
        }

        // The table's move usually cuts, and then the others need no ranking.
        let [first, second] = entry.map_or([0; 2], Entry::moves);
        let mut best = Best::NONE;
        if first != 0 {
            let square = Square::first(first);
            best = Best::new(-self.solve(self.kernel.play(board, square), -alpha - 1)?, square);
            moves ^= first;
        }
        if best.score() <= alpha {
            let mut list = MoveList::new();
            ordering::list_moves(self.kernel, board, moves, &mut list);
            best = self.solve_moves(&mut list, empties, alpha, best, second)?;
        }
        self.table.store(board, Entry::new(SOLVED, alpha, alpha + 1, best.score(), best.square()));
        Ok(best.score())
    }

    #[inline(always)]
    fn solve_moves(
        &mut self,
        list: &mut [Candidate],
        empties: i32,
        alpha: i32,
        best: Best,
        favourite: u64,
    ) -> Result<Best, Stopped> {
        let children_in_table = empties > SHARED_TABLE_EMPTIES;
        if children_in_table {
            list.iter().for_each(|candidate| self.table.prefetch(candidate.child));
        }
        for candidate in list.iter_mut() {
            self.meter.count(1);
            candidate.priority -= evaluate(self.kernel, candidate.child) / 8;
            if candidate.square.bit() == favourite {
                candidate.priority += TABLE_MOVE_PRIORITY;
            }
        }
        // Enhanced transposition cut: a child that is already known to be good enough.
        if children_in_table {
            for candidate in list.iter_mut() {
                match proven_cutoff(self.table.probe(candidate.child), -alpha - 1) {
                    Some(score) if -score > alpha => return Ok(Best::new(-score, candidate.square)),
                    Some(_) => candidate.priority = -TABLE_MOVE_PRIORITY,
                    None => {}
                }
            }
        }
        if empties >= LOOKAHEAD_EMPTIES && list.len() > 1 {
            self.rank_by_lookahead(list, empties, alpha)?;
        }
        ordering::sort(list);
        self.try_moves(list, alpha, best, empties >= SPLIT_EMPTIES, |worker, candidate| {
            Ok(-worker.solve(candidate.child, -alpha - 1)?)
        })
    }

    #[inline(always)]
    fn rank_by_lookahead(&mut self, list: &mut [Candidate], empties: i32, alpha: i32) -> Result<(), Stopped> {
        let depth = 1 + (empties - LOOKAHEAD_EMPTIES) * 2 / 3;
        // Moves far below the bound need no exact rank.
        let hopeless = ((alpha - 16) * DISC).max(-INFINITE);
        for candidate in list.iter_mut().filter(|candidate| candidate.priority > -TABLE_MOVE_PRIORITY) {
            candidate.priority -= self.midgame(candidate.child, depth, -INFINITE, -hopeless)? / 2;
        }
        Ok(())
    }
}

#[inline(always)]
fn proven_cutoff(entry: Option<Entry>, alpha: i32) -> Option<i32> {
    entry.filter(|entry| entry.depth() == SOLVED)?.cutoff(alpha)
}
