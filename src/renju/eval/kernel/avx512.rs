//! The AVX-512 kernels, 32 products to an instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::row::{Matrix, Row};
use super::{Kernel, VALUE_SHIFT};
use crate::cpu::Avx512;
use crate::renju::eval::dimensions::LANES;

impl Kernel for Avx512 {
    type Products = __m512i;

    #[inline(always)]
    fn no_products(self) -> __m512i {
        // SAFETY: the token proves that AVX-512 is present.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn add_products(self, products: __m512i, one: &Row, other: &Row) -> __m512i {
        // SAFETY: the token proves that AVX-512 is present, and a row is one vector of plain bytes.
        unsafe {
            let [one, other] = transmute::<[Row; 2], [__m512i; 2]>([*one, *other]);
            _mm512_add_epi32(products, _mm512_madd_epi16(one, other))
        }
    }

    #[inline(always)]
    fn total(self, products: __m512i) -> i32 {
        // SAFETY: the token proves that AVX-512 is present.
        unsafe { _mm512_reduce_add_epi32(products) }
    }

    #[inline(always)]
    fn add_weighted(self, sum: Row, values: Row, factors: &Row) -> Row {
        // SAFETY: the token proves that AVX-512 is present, and a row is one vector of plain bytes.
        unsafe {
            let [sum, values, factors] = transmute::<[Row; 3], [__m512i; 3]>([sum, values, *factors]);
            transmute(_mm512_add_epi16(
                sum,
                _mm512_mulhi_epi16(_mm512_slli_epi16::<VALUE_SHIFT>(values), factors),
            ))
        }
    }

    #[inline(always)]
    fn multiply_add(self, sums: [i32; LANES], matrix: &Matrix, input: &Row) -> [i32; LANES] {
        // SAFETY: the token proves that AVX-512 is present, and each transmutation is between plain bytes.
        unsafe {
            let pairs: &[i32; LANES / 2] = transmute(input);
            // Two pairs at a time, so that an addition need not wait for the one before.
            let mut halves: [__m512i; 4] = transmute([sums, [0; LANES]]);
            for (pairs, &weights) in pairs.as_chunks::<2>().0.iter().zip(matrix.0.as_chunks::<2>().0) {
                let weights: [__m512i; 4] = transmute(weights);
                for vector in 0..4 {
                    let products = _mm512_madd_epi16(_mm512_set1_epi32(pairs[vector / 2]), weights[vector]);
                    halves[vector] = _mm512_add_epi32(halves[vector], products);
                }
            }
            transmute([_mm512_add_epi32(halves[0], halves[2]), _mm512_add_epi32(halves[1], halves[3])])
        }
    }
}
