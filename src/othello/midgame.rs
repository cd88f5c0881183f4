//! The depth-limited search: principal variation search with ProbCut (Buro 1995).
//!
//! Scores are in hundredths of a disc, fail soft, and are estimates. A pass costs no depth.

use super::board::{Board, MAX_MARGIN, squares};
use super::eval::{DISC, evaluate};
use super::kernel::Kernel;
use super::ordering::{self, MoveList, TABLE_MOVE_PRIORITY};
use super::table::{Entry, SOLVED};
use super::worker::{Best, Worker};
use crate::search::Stopped;

pub const INFINITE: i32 = MAX_MARGIN * DISC + 1;

/// Up to this depth a node is cheaper to search than to look up or sort.
const SHALLOW_DEPTH: i32 = 2;
const PROBCUT_DEPTH: i32 = 4;
const SPLIT_DEPTH: i32 = 6;

impl<K: Kernel> Worker<'_, K> {
    /// The score of `board` within the window `(alpha, beta)`.
    pub fn midgame(&mut self, board: Board, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        if depth <= SHALLOW_DEPTH {
            return Ok(self.shallow(board, depth, alpha, beta));
        }
        self.kernel.enter(
            #[inline(always)]
            || self.midgame_node(board, depth, alpha, beta),
        )
    }

    #[inline(always)]
    fn midgame_node(&mut self, board: Board, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        self.meter.count(1);
        self.check()?;
        let moves = self.kernel.moves(board);
        if moves == 0 {
            return match self.kernel.moves(board.passed()) {
                0 => Ok(board.final_margin() * DISC),
                _ => Ok(-self.midgame(board.passed(), depth, -beta, -alpha)?),
            };
        }

        let entry = self.table.probe(board);
        let null_window = alpha + 1 == beta;
        if null_window {
            if let Some(score) = entry.and_then(|entry| table_cutoff(entry, depth, alpha)) {
                return Ok(score);
            }
            if let Some(score) = self.probcut(board, depth, alpha)? {
                return Ok(score);
            }
        }

        let mut list = MoveList::new();
        ordering::list_moves(self.kernel, board, moves, &mut list);
        let [first, second] = entry.map_or([0; 2], Entry::moves);
        for candidate in &mut list {
            self.table.prefetch(candidate.child);
            candidate.priority += match candidate.square.bit() {
                bit if bit == first => 2 * TABLE_MOVE_PRIORITY,
                bit if bit == second => TABLE_MOVE_PRIORITY,
                _ => -self.shallow(candidate.child, (depth - 4).clamp(0, 6) / 3, -INFINITE, INFINITE),
            };
        }
        ordering::sort(&mut list);

        let best = if null_window {
            self.try_moves(&list, alpha, Best::NONE, depth >= SPLIT_DEPTH, |worker, candidate| {
                Ok(-worker.midgame(candidate.child, depth - 1, -beta, -alpha)?)
            })?
        } else {
            let mut best = Best::NONE;
            for candidate in &list {
                let floor = alpha.max(best.score());
                let score = self.score_move(candidate.child, depth, floor, beta, best == Best::NONE)?;
                if score > best.score() {
                    best = Best::new(score, candidate.square);
                }
                if score >= beta {
                    break;
                }
            }
            best
        };
        self.table.store(board, Entry::new(depth, alpha, beta, best.score(), best.square()));
        Ok(best.score())
    }

    /// The mover's score for the move to `child`. Unless it is `expected_best`, a null window goes first.
    pub fn score_move(
        &mut self,
        child: Board,
        depth: i32,
        alpha: i32,
        beta: i32,
        expected_best: bool,
    ) -> Result<i32, Stopped> {
        if !expected_best {
            let score = -self.midgame(child, depth - 1, -alpha - 1, -alpha)?;
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        Ok(-self.midgame(child, depth - 1, -beta, -alpha)?)
    }

    /// Cuts when a search of about half the depth lands far outside the window.
    #[inline(always)]
    fn probcut(&mut self, board: Board, depth: i32, alpha: i32) -> Result<Option<i32>, Stopped> {
        if depth < PROBCUT_DEPTH {
            return Ok(None);
        }
        // Same parity as `depth`: the evaluation swings with who moved last.
        let probe_depth = depth / 4 * 2 + depth % 2;
        let margin = 2 * DISC + (depth - probe_depth) * DISC / 4 + (60 - board.empties()) * DISC / 16;
        let estimate = evaluate(self.kernel, board);
        let (high, low) = (alpha + margin, alpha - margin);
        if estimate > alpha {
            if high < INFINITE && self.midgame(board, probe_depth, high, high + 1)? > high {
                return Ok(Some(alpha + 1));
            }
        } else if low > -INFINITE && self.midgame(board, probe_depth, low, low + 1)? <= low {
            return Ok(Some(alpha));
        }
        Ok(None)
    }

    /// Plain alpha-beta for the last plies: no table, no ordering, and too short to need stopping.
    pub fn shallow(&mut self, board: Board, depth: i32, alpha: i32, beta: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            || self.shallow_node(board, depth, alpha, beta),
        )
    }

    #[inline(always)]
    fn shallow_node(&mut self, board: Board, depth: i32, alpha: i32, beta: i32) -> i32 {
        self.meter.count(1);
        if depth == 0 {
            return evaluate(self.kernel, board);
        }
        let moves = self.kernel.moves(board);
        if moves == 0 {
            return match self.kernel.moves(board.passed()) {
                0 => board.final_margin() * DISC,
                _ => -self.shallow(board.passed(), depth, -beta, -alpha),
            };
        }
        let mut best = -INFINITE;
        for square in squares(moves) {
            let child = self.kernel.play(board, square);
            best = best.max(if depth == 1 {
                self.meter.count(1);
                -evaluate(self.kernel, child)
            } else {
                -self.shallow(child, depth - 1, -beta, -alpha.max(best))
            });
            if best >= beta {
                break;
            }
        }
        best
    }
}

#[inline(always)]
fn table_cutoff(entry: Entry, depth: i32, alpha: i32) -> Option<i32> {
    if entry.depth() == SOLVED {
        return entry.cutoff(alpha.div_euclid(DISC)).map(|discs| discs * DISC);
    }
    entry.cutoff(alpha).filter(|_| entry.depth() >= depth)
}
