//! The NEON kernel of the network. Moves and flips stay scalar: Arm shifts an operand for free, and a vector
//! holds only two of their eight directions.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::Kernel;
use crate::cpu::{Neon, Portable};
use crate::othello::bitboard::Square;
use crate::othello::board::Board;
use crate::othello::eval::network::{HALF, Head, Rows, second_side};
use crate::othello::eval::patterns::{Inputs, SIDES};

impl Kernel for Neon {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        Portable.moves(board)
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        Portable.flips(board, square)
    }

    #[inline(always)]
    fn infer<const MIRRORED: bool>(self, rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
        // SAFETY: every 64-bit Arm processor has NEON.
        unsafe { infer::<MIRRORED>(rows, inputs, head) }
    }
}

/// The 16 activations of half a row.
type Sum = [int16x8_t; 2];

#[inline]
#[target_feature(enable = "neon")]
fn add_half(sum: Sum, rows: &Rows, row: u16, half: usize) -> Sum {
    let (halves, _) = rows[usize::from(row)].0.as_chunks::<HALF>();
    // SAFETY: each half is 16 initialised bytes.
    let values = unsafe { vld1q_s8(halves[half].as_ptr()) };
    [vaddw_s8(sum[0], vget_low_s8(values)), vaddw_high_s8(sum[1], values)]
}

#[inline]
#[target_feature(enable = "neon")]
fn infer<const MIRRORED: bool>(rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
    let zero = vdupq_n_s16(0);
    let mut shared = [[zero; 2]; 2];
    for row in inputs.counts {
        shared = [add_half(shared[0], rows, row, 0), add_half(shared[1], rows, row, 1)];
    }
    let mut sums = [shared; SIDES];
    for (shape, selected) in inputs.patterns.rows().iter().enumerate() {
        for (side, &row) in selected.iter().enumerate() {
            let other = second_side(MIRRORED, shape, side);
            sums[side][0] = add_half(sums[side][0], rows, row, 0);
            sums[other][1] = add_half(sums[other][1], rows, row, 1);
        }
    }
    let mut output = vdupq_n_s32(0);
    for quarter in 0..4 {
        let (mut each, mut all) = (zero, zero);
        for sum in &sums {
            let sum = sum.as_flattened()[quarter];
            each = vaddq_s16(each, vmaxq_s16(sum, zero));
            all = vaddq_s16(all, sum);
        }
        for (pooled, weights) in [each, vmaxq_s16(all, zero)].into_iter().zip(&head.weights) {
            // SAFETY: each quarter is 8 initialised numbers.
            let weights = unsafe { vld1q_s16(weights.as_chunks::<8>().0[quarter].as_ptr()) };
            output = vmlal_s16(output, vget_low_s16(pooled), vget_low_s16(weights));
            output = vmlal_high_s16(output, pooled, weights);
        }
    }
    vaddvq_s32(output).wrapping_add(head.bias)
}
