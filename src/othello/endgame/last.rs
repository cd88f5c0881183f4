//! The solver's last squares: no table and no move list.
//!
//! `odd` is the union of the quadrants that have an odd number of empty squares. Moves there come first,
//! since they tend to win the last move of their region.

use std::hint::select_unpredictable;

use super::leaf::LeafSolver;
use crate::othello::board::{Board, CORNERS, MAX_MARGIN, Square, count, dilate};
use crate::othello::kernel::{Kernel, last_flip_count};
use crate::othello::stability::stability_cut;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
/// Below every margin: no move has been tried.
const NO_MOVE: i32 = -MAX_MARGIN - 1;

/// The quadrant that holds the single square of `bit`.
#[inline(always)]
pub fn quadrant_of(bit: u64) -> u64 {
    QUADRANTS[0] << (bit.trailing_zeros() & 0b100_100)
}

#[inline(always)]
pub fn odd_quadrants(empty: u64) -> u64 {
    QUADRANTS.into_iter().map(|quadrant| quadrant * u64::from((empty & quadrant).count_ones() % 2)).sum()
}

/// Takes the next square to try out of `moves`.
#[inline(always)]
fn take_next(moves: &mut u64, odd: u64) -> Square {
    let pool = select_unpredictable(*moves & odd != 0, *moves & odd, *moves);
    let pool = select_unpredictable(pool & CORNERS != 0, pool & CORNERS, pool);
    let square = Square::first(pool);
    *moves ^= square.bit();
    square
}

impl<K: Kernel> LeafSolver<'_, K> {
    /// A bound on the margin of `board`, whose legal moves are `moves`.
    #[inline(always)]
    pub(super) fn unsorted(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || self.unsorted_node(board, moves, alpha, odd),
        )
    }

    #[inline(always)]
    fn unsorted_node(&mut self, board: Board, mut moves: u64, alpha: i32, odd: u64) -> i32 {
        self.nodes += 1;
        if moves == 0 {
            return match self.kernel.moves(board.passed()) {
                0 => board.final_margin(),
                replies => -self.unsorted(board.passed(), replies, -alpha - 1, odd),
            };
        }
        if let Some(ceiling) = stability_cut(board, alpha) {
            return ceiling;
        }
        let four_follow = board.empties() == 5;
        let mut best = NO_MOVE;
        while moves != 0 && best <= alpha {
            let square = take_next(&mut moves, odd);
            let child = self.kernel.play(board, square);
            let odd = odd ^ quadrant_of(square.bit());
            best = best.max(-if four_follow {
                self.last_four(child, -alpha - 1, odd)
            } else {
                self.unsorted(child, self.kernel.moves(child), -alpha - 1, odd)
            });
        }
        best
    }

    #[inline(always)]
    fn last_four(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        if let Some(ceiling) = stability_cut(board, alpha) {
            self.nodes += 1;
            return ceiling;
        }
        self.kernel.enter(
            #[inline(always)]
            move || self.by_trial::<4>(board, alpha, odd),
        )
    }

    /// With three or four squares left, trying each is quicker than generating the moves.
    #[inline(always)]
    fn by_trial<const EMPTIES: u32>(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        self.with_pass(
            board,
            alpha,
            #[inline(always)]
            |solver, board, alpha| {
                let mut best = NO_MOVE;
                let mut candidates = board.empty() & dilate(board.opponent);
                while candidates != 0 && best <= alpha {
                    let square = take_next(&mut candidates, odd);
                    let flips = solver.kernel.flips(board, square);
                    if flips != 0 {
                        let child = board.after(square, flips);
                        best = best.max(-if EMPTIES == 4 {
                            solver.by_trial::<3>(child, -alpha - 1, odd ^ quadrant_of(square.bit()))
                        } else {
                            solver.last_two(child, -alpha - 1)
                        });
                    }
                }
                best
            },
        )
    }

    #[inline(always)]
    fn last_two(&mut self, board: Board, alpha: i32) -> i32 {
        let empty = board.empty();
        let (first, second) = (Square::first(empty), Square::first(empty & (empty - 1)));
        self.with_pass(
            board,
            alpha,
            #[inline(always)]
            |solver, board, alpha| {
                let mut best = NO_MOVE;
                for (square, last) in [(first, second), (second, first)] {
                    let flips = solver.kernel.flips(board, square);
                    if flips != 0 {
                        best = best.max(-last_one(board.opponent ^ flips, last));
                        if best > alpha {
                            break;
                        }
                    }
                }
                best
            },
        )
    }

    /// Runs `try_moves` for the mover and, if it finds no move, for the opponent.
    #[inline(always)]
    fn with_pass(
        &mut self,
        board: Board,
        alpha: i32,
        try_moves: impl Fn(&mut Self, Board, i32) -> i32,
    ) -> i32 {
        self.nodes += 1;
        match try_moves(self, board, alpha) {
            NO_MOVE => match try_moves(self, board.passed(), -alpha - 1) {
                NO_MOVE => board.final_margin(),
                score => -score,
            },
            score => score,
        }
    }
}

/// The final margin of the mover, who owns `player`, when only `square` is empty.
#[inline(always)]
fn last_one(player: u64, square: Square) -> i32 {
    let lead = 2 * count(player) - 63;
    let (won, lost) = (last_flip_count(player, square), last_flip_count(!player ^ square.bit(), square));
    let after_pass = select_unpredictable(lost > 0, lead - 2 * lost - 1, lead + lead.signum());
    select_unpredictable(won > 0, lead + 2 * won + 1, after_pass)
}
