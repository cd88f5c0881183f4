//! The network, 16 activations to a vector.

use std::arch::x86_64::*;

use crate::othello::eval::network::{HALF, Head, Rows, second_side};
use crate::othello::eval::patterns::{Inputs, SIDES};

/// The two halves of a row.
#[inline]
#[target_feature(enable = "avx2")]
fn widened(rows: &Rows, row: u16) -> [__m256i; 2] {
    let (halves, _) = rows[usize::from(row)].0.as_chunks::<HALF>();
    // SAFETY: each half is 16 initialised bytes, and this load needs no alignment.
    let widen = |half: usize| _mm256_cvtepi8_epi16(unsafe { _mm_loadu_si128(halves[half].as_ptr().cast()) });
    [widen(0), widen(1)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn pool<const MIRRORED: bool>(rows: &Rows, inputs: &Inputs) -> [__m256i; 4] {
    let zero = _mm256_setzero_si256();
    let mut sums = [[zero; 2]; SIDES];
    // One loop for each number of turns, so that every sum can stay in a register.
    for turns in [0, 1, 3] {
        for (shape, selected) in inputs.patterns.rows().iter().enumerate() {
            if second_side(MIRRORED, shape, 0) != turns {
                continue;
            }
            for side in 0..SIDES {
                let [first, second] = widened(rows, selected[side]);
                let other = (side + turns) % SIDES;
                sums[side][0] = _mm256_add_epi16(sums[side][0], first);
                sums[other][1] = _mm256_add_epi16(sums[other][1], second);
            }
        }
    }
    // The counts come last, since they wait for the move generator.
    let mut shared = [zero; 2];
    for row in inputs.counts {
        let [first, second] = widened(rows, row);
        shared = [_mm256_add_epi16(shared[0], first), _mm256_add_epi16(shared[1], second)];
    }
    let (mut each, mut all) = ([zero; 2], [zero; 2]);
    for sum in sums {
        for half in 0..2 {
            let sum = _mm256_add_epi16(sum[half], shared[half]);
            each[half] = _mm256_add_epi16(each[half], _mm256_max_epi16(sum, zero));
            all[half] = _mm256_add_epi16(all[half], sum);
        }
    }
    [each[0], each[1], _mm256_max_epi16(all[0], zero), _mm256_max_epi16(all[1], zero)]
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn infer<const MIRRORED: bool>(rows: &Rows, inputs: &Inputs, head: &Head) -> i32 {
    let (weights, _) = head.weights.as_flattened().as_chunks::<16>();
    let mut output = _mm256_setzero_si256();
    for (pooled, weights) in pool::<MIRRORED>(rows, inputs).into_iter().zip(weights) {
        // SAFETY: `weights` is 32 initialised bytes, and this load needs no alignment.
        let weights = unsafe { _mm256_loadu_si256(weights.as_ptr().cast()) };
        output = _mm256_add_epi32(output, _mm256_madd_epi16(pooled, weights));
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(output), _mm256_extracti128_si256::<1>(output));
    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two))).wrapping_add(head.bias)
}
