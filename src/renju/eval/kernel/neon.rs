//! The NEON kernels, four products to an instruction.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::mem::transmute;

use super::Kernel;
use super::row::{Matrix, Row};
use crate::cpu::Neon;
use crate::renju::eval::dimensions::LANES;

impl Kernel for Neon {
    type Products = [int32x4_t; 2];

    #[inline(always)]
    fn no_products(self) -> Self::Products {
        // SAFETY: the token proves that NEON is present.
        unsafe { [vdupq_n_s32(0); 2] }
    }

    #[inline(always)]
    fn add_products(self, [mut low, mut high]: Self::Products, one: &Row, other: &Row) -> Self::Products {
        // SAFETY: the token proves that NEON is present, and a row is four vectors of plain bytes.
        unsafe {
            let [one, other] = transmute::<[Row; 2], [[int16x8_t; 4]; 2]>([*one, *other]);
            for vector in 0..4 {
                low = vmlal_s16(low, vget_low_s16(one[vector]), vget_low_s16(other[vector]));
                high = vmlal_high_s16(high, one[vector], other[vector]);
            }
            [low, high]
        }
    }

    #[inline(always)]
    fn total(self, [low, high]: Self::Products) -> i32 {
        // SAFETY: the token proves that NEON is present.
        unsafe { vaddvq_s32(vaddq_s32(low, high)) }
    }

    #[inline(always)]
    fn multiply_add(self, sums: [i32; LANES], matrix: &Matrix, input: &Row) -> [i32; LANES] {
        // SAFETY: the token proves that NEON is present, each load reads one chunk of 16 numbers, and each
        // transmutation is between plain bytes.
        unsafe {
            let mut sums: [[int32x4_t; 2]; 4] = transmute(sums);
            for (weights, inputs) in matrix.0.iter().zip(input.0.as_chunks::<2>().0) {
                for ([low, high], weights) in sums.iter_mut().zip(weights.as_chunks::<8>().0) {
                    // This load parts the even input's weights from the odd one's.
                    let int16x8x2_t(even, odd) = vld2q_s16(weights.as_flattened().as_ptr());
                    for (weights, input) in [(even, inputs[0]), (odd, inputs[1])] {
                        *low = vmlal_n_s16(*low, vget_low_s16(weights), input);
                        *high = vmlal_high_n_s16(*high, weights, input);
                    }
                }
            }
            transmute(sums)
        }
    }
}
