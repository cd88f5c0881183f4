//! The AVX2 kernels, 16 products to an instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{Kernel, Matrix, Row, WIDTH};
use crate::cpu::Avx2;

impl Kernel for Avx2 {
    #[inline(always)]
    fn dot(self, one: &Row, other: &Row) -> i32 {
        // SAFETY: the token proves that AVX2 is present.
        unsafe { dot(one, other) }
    }

    #[inline(always)]
    fn multiply(self, matrix: &Matrix, input: &Row) -> [i32; WIDTH] {
        // SAFETY: the token proves that AVX2 is present.
        unsafe { multiply(matrix, input) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(numbers: &[i16], vector: usize) -> __m256i {
    // SAFETY: the slice is 32 initialised bytes, and this load needs no alignment.
    unsafe { _mm256_loadu_si256(numbers[16 * vector..][..16].as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn dot(one: &Row, other: &Row) -> i32 {
    let mut eight = _mm256_setzero_si256();
    for vector in 0..WIDTH / 16 {
        eight = _mm256_add_epi32(eight, _mm256_madd_epi16(load(&one.0, vector), load(&other.0, vector)));
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn multiply(matrix: &Matrix, input: &Row) -> [i32; WIDTH] {
    let mut sums = [_mm256_setzero_si256(); WIDTH / 8];
    for (weights, &[low, high]) in matrix.0.iter().zip(input.0.as_chunks().0) {
        let pair = _mm256_set1_epi32(i32::from(low as u16) | i32::from(high) << 16);
        for (vector, sum) in sums.iter_mut().enumerate() {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, load(weights.as_flattened(), vector)));
        }
    }
    // SAFETY: both types are the same number of plain bytes.
    unsafe { std::mem::transmute(sums) }
}
