//! The kernels in plain Rust, which the others must equal.

use super::Kernel;
use super::row::{Matrix, Row};
use crate::cpu::Portable;
use crate::renju::eval::dimensions::LANES;

impl Kernel for Portable {
    type Products = i32;

    #[inline(always)]
    fn no_products(self) -> i32 {
        0
    }

    #[inline(always)]
    fn add_products(self, mut products: i32, one: &Row, other: &Row) -> i32 {
        for lane in 0..LANES {
            products = products.wrapping_add(i32::from(one.0[lane]) * i32::from(other.0[lane]));
        }
        products
    }

    #[inline(always)]
    fn total(self, products: i32) -> i32 {
        products
    }

    #[inline(always)]
    fn multiply_add(self, mut sums: [i32; LANES], matrix: &Matrix, input: &Row) -> [i32; LANES] {
        for (index, &input) in input.0.iter().enumerate() {
            for (sum, weights) in sums.iter_mut().zip(&matrix.0[index / 2]) {
                *sum = sum.wrapping_add(i32::from(input) * i32::from(weights[index % 2]));
            }
        }
        sums
    }
}
