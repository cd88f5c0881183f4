//! The kernels in plain integer arithmetic.

use super::{FLIPPABLE, Kernel, RAYS, SHIFTS};
use crate::cpu::Portable;
use crate::othello::bitboard::Square;
use crate::othello::board::Board;
use crate::othello::eval::network::{Head, Rows, pool, side_sums};
use crate::othello::eval::patterns::Inputs;

impl Kernel for Portable {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        let mut moves = 0;
        for (shift, flippable) in SHIFTS.into_iter().zip(FLIPPABLE) {
            let inner = board.opponent & flippable;
            let pairs = inner & inner << shift;
            // Runs of opponent discs that start at one of the mover's: up to two, four, then six long.
            let mut up = inner & board.player << shift;
            let mut down = inner & board.player >> shift;
            up |= inner & up << shift;
            down |= inner & down >> shift;
            for _ in 0..2 {
                up |= pairs & up << (2 * shift);
                down |= pairs >> shift & down >> (2 * shift);
            }
            moves |= up << shift | down >> shift;
        }
        moves & !(board.player | board.opponent)
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let rays = &RAYS[square.index() % 64];
        let mut flips = 0;
        for (up, down) in rays.up.into_iter().zip(rays.down) {
            let stops = up & !board.opponent;
            let anchor = stops & stops.wrapping_neg() & board.player;
            flips |= up & anchor.saturating_sub(1);

            // Bit 0 stands in when the ray has no stop; the ray mask then rejects it.
            let stops = down & !board.opponent;
            let anchor = 1 << (stops | 1).ilog2() & down & board.player;
            flips |= down & (anchor.wrapping_neg() << 1);
        }
        flips
    }

    #[inline(always)]
    fn infer<const MIRRORED: bool>(self, rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
        let pooled = pool(&side_sums(rows, inputs, MIRRORED));
        let terms = pooled.as_flattened().iter().zip(head.weights.as_flattened());
        terms.fold(head.bias, |sum, (&input, &weight)| sum.wrapping_add(i32::from(input) * i32::from(weight)))
    }
}
