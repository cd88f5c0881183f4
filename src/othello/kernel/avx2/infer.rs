//! The network, 16 activations to a vector.

use std::arch::x86_64::*;

use crate::othello::eval::network::{Head, Rows};
use crate::othello::eval::patterns::{COUNTS, Patterns, SIDES};

/// The 32 activations of a row.
type Sum = [__m256i; 2];

#[inline]
#[target_feature(enable = "avx2")]
fn add_row(sum: Sum, rows: &Rows, row: u16) -> Sum {
    let (halves, _) = rows[usize::from(row)].0.as_chunks::<16>();
    // SAFETY: each half is 16 initialised bytes, and this load needs no alignment.
    let widen = |half: usize| _mm256_cvtepi8_epi16(unsafe { _mm_loadu_si128(halves[half].as_ptr().cast()) });
    [_mm256_add_epi16(sum[0], widen(0)), _mm256_add_epi16(sum[1], widen(1))]
}

#[inline]
#[target_feature(enable = "avx2")]
fn pool(rows: &Rows, patterns: &Patterns, counts: [u16; COUNTS]) -> [__m256i; 4] {
    let zero = _mm256_setzero_si256();
    // The counts come last, since they wait for the move generator.
    let mut sums = [[zero; 2]; SIDES];
    for shape in patterns.rows() {
        for side in 0..SIDES {
            sums[side] = add_row(sums[side], rows, shape[side]);
        }
    }
    let mut shared = [zero; 2];
    for row in counts {
        shared = add_row(shared, rows, row);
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
pub fn infer(rows: &Rows, patterns: &Patterns, counts: [u16; COUNTS], head: &Head) -> i32 {
    let (weights, _) = head.weights.as_flattened().as_chunks::<16>();
    let mut output = _mm256_setzero_si256();
    for (inputs, weights) in pool(rows, patterns, counts).into_iter().zip(weights) {
        // SAFETY: `weights` is 32 initialised bytes, and this load needs no alignment.
        let weights = unsafe { _mm256_loadu_si256(weights.as_ptr().cast()) };
        output = _mm256_add_epi32(output, _mm256_madd_epi16(inputs, weights));
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(output), _mm256_extracti128_si256::<1>(output));
    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two))).wrapping_add(head.bias)
}
