//! The AVX2 kernels, 16 products to an instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::row::{Matrix, Row};
use super::{Kernel, VALUE_SHIFT};
use crate::cpu::Avx2;
use crate::renju::eval::dimensions::LANES;

impl Kernel for Avx2 {
    type Products = __m256i;

    #[inline(always)]
    fn no_products(self) -> __m256i {
        // SAFETY: the token proves that AVX2 is present.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn add_products(self, products: __m256i, one: &Row, other: &Row) -> __m256i {
        // SAFETY: the token proves that AVX2 is present, and a row is two vectors of plain bytes.
        unsafe {
            let [one, other] = transmute::<[Row; 2], [[__m256i; 2]; 2]>([*one, *other]);
            let both =
                _mm256_add_epi32(_mm256_madd_epi16(one[0], other[0]), _mm256_madd_epi16(one[1], other[1]));
            _mm256_add_epi32(products, both)
        }
    }

    #[inline(always)]
    fn total(self, eight: __m256i) -> i32 {
        // SAFETY: the token proves that AVX2 is present.
        unsafe {
            let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }

    #[inline(always)]
    fn add_weighted(self, sum: Row, values: Row, factors: &Row) -> Row {
        // SAFETY: the token proves that AVX2 is present, and a row is two vectors of plain bytes.
        unsafe {
            let [mut sum, values, factors] =
                transmute::<[Row; 3], [[__m256i; 2]; 3]>([sum, values, *factors]);
            for half in 0..2 {
                let shifted = _mm256_slli_epi16::<{ VALUE_SHIFT as i32 }>(values[half]);
                sum[half] = _mm256_add_epi16(sum[half], _mm256_mulhi_epi16(shifted, factors[half]));
            }
            transmute(sum)
        }
    }

    #[inline(always)]
    fn multiply_add(self, sums: [i32; LANES], matrix: &Matrix, input: &Row) -> [i32; LANES] {
        // SAFETY: the token proves that AVX2 is present, and each transmutation is between plain bytes.
        unsafe {
            let mut sums: [__m256i; 4] = transmute(sums);
            let pairs: &[i32; LANES / 2] = transmute(input);
            for (&pair, &weights) in pairs.iter().zip(&matrix.0) {
                let inputs = _mm256_set1_epi32(pair);
                let weights: [__m256i; 4] = transmute(weights);
                for vector in 0..4 {
                    sums[vector] = _mm256_add_epi32(sums[vector], _mm256_madd_epi16(inputs, weights[vector]));
                }
            }
            transmute(sums)
        }
    }
}
