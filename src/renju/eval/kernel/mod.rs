//! The network's products, once for each instruction set. Sums wrap, so any weights give one answer on
//! every processor.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
pub mod row;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

use super::dimensions::LANES;
use super::layout::TOTAL_SCALE;
use crate::cpu::Cpu;
use row::{Matrix, Row};

/// A product with a factor is divided by `TOTAL_SCALE`. Values are shifted by so much to undo that.
const VALUE_SHIFT: u32 = TOTAL_SCALE.ilog2();

pub trait Kernel: Cpu {
    /// A dot product under way, in as many pieces as suits the instructions.
    type Products: Copy;

    fn no_products(self) -> Self::Products;

    fn add_products(self, products: Self::Products, one: &Row, other: &Row) -> Self::Products;

    fn total(self, products: Self::Products) -> i32;

    /// The dot product of two lists of blocks.
    #[inline(always)]
    fn dot(self, one: &[Row], other: &[Row]) -> i32 {
        let mut products = self.no_products();
        for (one, other) in one.iter().zip(other) {
            products = self.add_products(products, one, other);
        }
        self.total(products)
    }

    /// `sum` plus each lane of `values` times its factor. The values are first shifted left by `VALUE_SHIFT`.
    #[inline(always)]
    fn add_weighted(self, sum: Row, values: Row, factors: &Row) -> Row {
        sum.plus(&values.shifted_left(VALUE_SHIFT).scaled(factors))
    }

    /// `sums` plus the matrix times `input`.
    fn multiply_add(self, sums: [i32; LANES], matrix: &Matrix, input: &Row) -> [i32; LANES];
}
