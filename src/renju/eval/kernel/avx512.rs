//! The AVX-512 kernels, 32 products to an instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::Kernel;
use super::row::{Matrix, Row, input_pair};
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
    fn multiply_add(self, sums: [i32; LANES], matrix: &Matrix, input: &Row) -> [i32; LANES] {
        // SAFETY: the token proves that AVX-512 is present, and each transmutation is between plain bytes.
        unsafe {
            let mut sums: [__m512i; 2] = transmute(sums);
            for (pair, &weights) in matrix.0.iter().enumerate() {
                let inputs = _mm512_set1_epi32(input_pair(input, pair));
                let weights: [__m512i; 2] = transmute(weights);
                for vector in 0..2 {
                    sums[vector] = _mm512_add_epi32(sums[vector], _mm512_madd_epi16(inputs, weights[vector]));
                }
            }
            transmute(sums)
        }
    }
}
