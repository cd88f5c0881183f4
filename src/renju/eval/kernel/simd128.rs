//! WebAssembly's kernels, eight products to an instruction.
#![allow(unsafe_code)]

use std::arch::wasm32::*;
use std::mem::transmute;

use super::Kernel;
use super::row::{Matrix, Row};
use crate::cpu::Simd128;
use crate::renju::eval::dimensions::LANES;

/// The twins of the methods in `row.rs`, of which the compiler would widen or scatter several.
impl Row {
    #[inline(always)]
    fn combine(self, other: &Row, operation: impl Fn(v128, v128) -> v128) -> Row {
        // SAFETY: a row is four vectors of plain bytes.
        let ([a, b, c, d], other) =
            unsafe { (transmute::<Row, [v128; 4]>(self), transmute::<Row, [v128; 4]>(*other)) };
        let vectors =
            [operation(a, other[0]), operation(b, other[1]), operation(c, other[2]), operation(d, other[3])];
        // SAFETY: likewise.
        unsafe { transmute(vectors) }
    }

    #[inline(always)]
    pub fn plus(self, other: &Row) -> Row {
        self.combine(other, |value, other| i16x8_add(value, other))
    }

    #[inline(always)]
    pub fn saturating_plus(self, other: &Row) -> Row {
        self.combine(other, |value, other| i16x8_add_sat(value, other))
    }

    #[inline(always)]
    pub fn minus(self, other: &Row) -> Row {
        self.combine(other, |value, other| i16x8_sub(value, other))
    }

    /// No instruction gives a product's high half. A dot product with one factor masked gives the whole product.
    #[inline(always)]
    pub fn scaled(self, factors: &Row) -> Row {
        let odd_lanes = u32x4_splat(0xffff_0000);
        self.combine(factors, |values, factors| {
            let even = i32x4_dot_i16x8(values, v128_andnot(factors, odd_lanes));
            let odd = i32x4_dot_i16x8(values, v128_and(factors, odd_lanes));
            i16x8_shuffle::<0, 9, 2, 11, 4, 13, 6, 15>(u32x4_shr(even, 16), odd)
        })
    }

    #[inline(always)]
    pub fn shifted_left(self, bits: u32) -> Row {
        self.combine(&self, |value, _| i16x8_shl(value, bits))
    }

    #[inline(always)]
    pub fn rounded_right(self, bits: u32) -> Row {
        self.combine(&self, |value, _| i16x8_shr(i16x8_add(value, i16x8_splat(1 << (bits - 1))), bits))
    }

    #[inline(always)]
    pub fn clamped(self, most: i16) -> Row {
        self.combine(&self, |value, _| i16x8_min(i16x8_max(value, i16x8_splat(0)), i16x8_splat(most)))
    }
}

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
