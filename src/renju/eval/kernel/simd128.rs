//! WebAssembly's kernels, eight products to an instruction.
#![allow(unsafe_code)]

use std::arch::wasm32::*;
use std::mem::transmute;

use super::Kernel;
use super::row::{Matrix, Row};
use crate::cpu::Simd128;
use crate::renju::eval::dimensions::LANES;

impl Kernel for Simd128 {
    type Products = v128;

    #[inline(always)]
    fn no_products(self) -> v128 {
        i32x4_splat(0)
    }

    #[inline(always)]
    fn add_products(self, mut products: v128, one: &Row, other: &Row) -> v128 {
        // SAFETY: a row is four vectors of plain bytes.
        let [one, other] = unsafe { transmute::<[Row; 2], [[v128; 4]; 2]>([*one, *other]) };
        for vector in 0..4 {
            products = i32x4_add(products, i32x4_dot_i16x8(one[vector], other[vector]));
        }
        products
    }

    #[inline(always)]
    fn total(self, four: v128) -> i32 {
        let two = i32x4_add(four, i32x4_shuffle::<2, 3, 0, 1>(four, four));
        i32x4_extract_lane::<0>(two).wrapping_add(i32x4_extract_lane::<1>(two))
    }

    #[inline(always)]
    fn multiply_add(self, sums: [i32; LANES], matrix: &Matrix, input: &Row) -> [i32; LANES] {
        // SAFETY: each transmutation is between plain bytes, and to no stricter alignment.
        unsafe {
            let mut sums: [v128; 8] = transmute(sums);
            let pairs: &[i32; LANES / 2] = transmute(input);
            for (&pair, &weights) in pairs.iter().zip(&matrix.0) {
                let inputs = i32x4_splat(pair);
                let weights: [v128; 8] = transmute(weights);
                for vector in 0..8 {
                    sums[vector] = i32x4_add(sums[vector], i32x4_dot_i16x8(inputs, weights[vector]));
                }
            }
            transmute(sums)
        }
    }
}
