//! The network's arithmetic, once for each instruction set. Sums wrap, so any weights give one answer on
//! every processor.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::array;

use super::layout::{WIDTH, swapped};
use crate::base::Color;
use crate::cpu::{Cpu, Portable};

/// Its methods compile to vector instructions as they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Row(pub [i16; WIDTH]);

impl Row {
    pub const ZERO: Row = Row([0; WIDTH]);

    #[inline(always)]
    pub fn add(&mut self, other: &Row) {
        for lane in 0..WIDTH {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Row) {
        for lane in 0..WIDTH {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
    }

    /// Turns a row from Black's side to `color`'s, or back.
    #[inline(always)]
    pub fn seen_by(self, color: Color) -> Row {
        if color == Color::Black { self } else { Row(swapped(self.0)) }
    }
}

/// For each pair of inputs and each output, the two weights side by side.
#[repr(align(64))]
pub struct Matrix([[[i16; 2]; WIDTH]; WIDTH / 2]);

impl Matrix {
    pub fn from_columns(columns: &[[i16; WIDTH]]) -> Matrix {
        Matrix(array::from_fn(|pair| {
            array::from_fn(|output| [columns[2 * pair][output], columns[2 * pair + 1][output]])
        }))
    }
}

pub trait Kernel: Cpu {
    fn dot(self, one: &Row, other: &Row) -> i32;

    fn multiply(self, matrix: &Matrix, input: &Row) -> [i32; WIDTH];
}

impl Kernel for Portable {
    #[inline(always)]
    fn dot(self, one: &Row, other: &Row) -> i32 {
        one.0
            .iter()
            .zip(other.0)
            .fold(0, |sum, (&one, other)| sum.wrapping_add(i32::from(one) * i32::from(other)))
    }

    #[inline(always)]
    fn multiply(self, matrix: &Matrix, input: &Row) -> [i32; WIDTH] {
        let mut sums = [0i32; WIDTH];
        for (index, &input) in input.0.iter().enumerate() {
            for (sum, weights) in sums.iter_mut().zip(&matrix.0[index / 2]) {
                *sum = sum.wrapping_add(i32::from(input) * i32::from(weights[index % 2]));
            }
        }
        sums
    }
}
