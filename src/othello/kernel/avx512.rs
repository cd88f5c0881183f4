//! The AVX-512 kernels. Moves are found as with AVX2, whose logic the compiler fuses in threes here.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::avx2::{lanes, union};
use super::{Kernel, RAYS};
use crate::cpu::Avx512;
use crate::othello::bitboard::Square;
use crate::othello::board::Board;
use crate::othello::eval::network::{Head, Rows, second_side};
use crate::othello::eval::patterns::{Inputs, SIDES};

impl Kernel for Avx512 {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        self.avx2().moves(board)
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: the token proves that these instructions are present.
        unsafe { flips(board, square) }
    }

    #[inline(always)]
    fn infer<const MIRRORED: bool>(self, rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
        // SAFETY: the token proves that these instructions are present.
        unsafe { infer::<MIRRORED>(rows, inputs, head) }
    }
}

/// A ray's reach ends on the nearest square that is not the opponent's. It turns discs if that is the mover's.
#[inline]
#[target_feature(enable = "avx2,avx512f,avx512vl,avx512cd")]
fn flips(board: Board, square: Square) -> u64 {
    let rays = &RAYS[square.index() % 64];
    let player = _mm256_set1_epi64x(board.player as i64);
    let opponent = _mm256_set1_epi64x(board.opponent as i64);

    let ray = lanes(rays.up);
    let stops = _mm256_andnot_si256(opponent, ray);
    let up_to_lowest = _mm256_xor_si256(stops, _mm256_add_epi64(stops, _mm256_set1_epi64x(-1)));
    let reach = _mm256_and_si256(ray, up_to_lowest);
    let up = _mm256_maskz_and_epi64(_mm256_test_epi64_mask(reach, player), reach, opponent);

    let ray = lanes(rays.down);
    let stops = _mm256_andnot_si256(opponent, ray);
    let down_to_highest = _mm256_srav_epi64(_mm256_set1_epi64x(i64::MIN), _mm256_lzcnt_epi64(stops));
    let reach = _mm256_and_si256(ray, down_to_highest);
    let down = _mm256_maskz_and_epi64(_mm256_test_epi64_mask(reach, player), reach, opponent);

    union(_mm256_or_si256(up, down))
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn widened(rows: &Rows, row: u16) -> __m512i {
    // SAFETY: a row is 32 initialised bytes, and this load needs no alignment.
    _mm512_cvtepi8_epi16(unsafe { _mm256_loadu_si256(rows[usize::from(row)].0.as_ptr().cast()) })
}

/// A whole row to a vector.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn infer<const MIRRORED: bool>(rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
    const SECOND_HALF: __mmask8 = 0xf0;
    let zero = _mm512_setzero_si512();
    let mut sums = [zero; SIDES];
    // Shapes with the same number of turns are summed first, so that their halves part only once.
    for turns in [0, 1, 3] {
        let mut group = [zero; SIDES];
        for (shape, selected) in inputs.patterns.rows().iter().enumerate() {
            if second_side(MIRRORED, shape, 0) == turns {
                for side in 0..SIDES {
                    group[side] = _mm512_add_epi16(group[side], widened(rows, selected[side]));
                }
            }
        }
        for side in 0..SIDES {
            let giver = (side + SIDES - turns) % SIDES;
            let joined = _mm512_mask_blend_epi64(SECOND_HALF, group[side], group[giver]);
            sums[side] = _mm512_add_epi16(sums[side], joined);
        }
    }
    let mut shared = zero;
    for row in inputs.counts {
        shared = _mm512_add_epi16(shared, widened(rows, row));
    }
    let (mut each, mut all) = (zero, zero);
    for sum in sums {
        let sum = _mm512_add_epi16(sum, shared);
        each = _mm512_add_epi16(each, _mm512_max_epi16(sum, zero));
        all = _mm512_add_epi16(all, sum);
    }
    let mut output = zero;
    for (pooled, weights) in [each, _mm512_max_epi16(all, zero)].into_iter().zip(&head.weights) {
        // SAFETY: `weights` is 64 initialised bytes, and this load needs no alignment.
        let weights = unsafe { _mm512_loadu_si512(weights.as_ptr().cast()) };
        output = _mm512_add_epi32(output, _mm512_madd_epi16(pooled, weights));
    }
    _mm512_reduce_add_epi32(output).wrapping_add(head.bias)
}
