//! WebAssembly's kernel of the network. Moves and flips stay scalar: a vector holds only two of their eight
//! directions, and shifts both by the same count.
#![allow(unsafe_code)]

use std::arch::wasm32::*;

use super::Kernel;
use crate::cpu::{Portable, Simd128};
use crate::othello::bitboard::Square;
use crate::othello::board::Board;
use crate::othello::eval::network::{Head, Rows, WIDTH, second_side};
use crate::othello::eval::patterns::{Inputs, SIDES};

/// The activations in a vector.
const LANES: usize = 8;
const QUARTERS: usize = WIDTH / LANES;

impl Kernel for Simd128 {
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
        infer::<MIRRORED>(rows, inputs, head)
    }
}

#[inline(always)]
fn widened(rows: &Rows, row: u16, quarter: usize) -> v128 {
    let (quarters, _) = rows[usize::from(row)].0.as_chunks::<LANES>();
    // SAFETY: each quarter is 8 initialised bytes, and this load needs no alignment.
    unsafe { i16x8_load_extend_i8x8(quarters[quarter].as_ptr()) }
}

/// One side after another, so that few vectors are live and the host can keep them in registers.
#[inline(never)]
fn infer<const MIRRORED: bool>(rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
    let zero = i16x8_splat(0);
    let mut shared = [zero; QUARTERS];
    for row in inputs.counts {
        for (quarter, sum) in shared.iter_mut().enumerate() {
            *sum = i16x8_add(*sum, widened(rows, row, quarter));
        }
    }
    let (mut each, mut all) = ([zero; QUARTERS], [zero; QUARTERS]);
    for side in 0..SIDES {
        let mut sums = shared;
        for (shape, selected) in inputs.patterns.rows().iter().enumerate() {
            let giver = (side + SIDES - second_side(MIRRORED, shape, 0)) % SIDES;
            for (quarter, sum) in sums.iter_mut().enumerate() {
                let row = if quarter < QUARTERS / 2 { selected[side] } else { selected[giver] };
                *sum = i16x8_add(*sum, widened(rows, row, quarter));
            }
        }
        for quarter in 0..QUARTERS {
            each[quarter] = i16x8_add(each[quarter], i16x8_max(sums[quarter], zero));
            all[quarter] = i16x8_add(all[quarter], sums[quarter]);
        }
    }
    let mut output = zero;
    for quarter in 0..QUARTERS {
        for (pooled, weights) in [each[quarter], i16x8_max(all[quarter], zero)].into_iter().zip(&head.weights)
        {
            // SAFETY: each quarter is 8 initialised numbers, and this load needs no alignment.
            let weights = unsafe { v128_load(weights.as_chunks::<LANES>().0[quarter].as_ptr().cast()) };
            output = i32x4_add(output, i32x4_dot_i16x8(pooled, weights));
        }
    }
    let two = i32x4_add(output, i32x4_shuffle::<2, 3, 0, 1>(output, output));
    i32x4_extract_lane::<0>(two).wrapping_add(i32x4_extract_lane::<1>(two)).wrapping_add(head.bias)
}
