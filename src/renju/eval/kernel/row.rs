//! The network's integer vectors. Their methods compile to vector instructions as they stand, but for
//! WebAssembly, which has its own in `simd128.rs`.

use std::array;

use crate::base::Color;
use crate::renju::eval::dimensions::LANES;
use crate::renju::eval::layout::{LARGEST_ACTIVATION, partners, swapped};

/// Rows, and all that is computed from them, are in units of 2^-7.
pub const ACTIVATION_BITS: u32 = 7;

pub const fn activation(value: f32) -> i16 {
    (value * (1 << ACTIVATION_BITS) as f32) as i16
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Row(pub [i16; LANES]);

impl Row {
    pub const ZERO: Row = Row([0; LANES]);

    #[inline(always)]
    pub fn doubled(self) -> Row {
        self.saturating_plus(&self)
    }

    /// A point's activation, from its sum.
    #[inline(always)]
    pub fn rectified(self) -> Row {
        self.clamped(activation(LARGEST_ACTIVATION))
    }

    #[inline(always)]
    pub fn partners(self) -> Row {
        Row(partners(self.0))
    }

    /// Turns a row from Black's side to `color`'s, or back.
    pub fn seen_by(self, color: Color) -> Row {
        if color == Color::Black { self } else { Row(swapped(self.0)) }
    }
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
impl Row {
    #[inline(always)]
    fn combine(mut self, other: &Row, operation: impl Fn(i16, i16) -> i16) -> Row {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn plus(self, other: &Row) -> Row {
        self.combine(other, i16::wrapping_add)
    }

    /// For a short run of sums that cannot overflow. With [`Row::plus`] the compiler would vectorise along the
    /// run and not along the lanes, at many times the cost.
    #[inline(always)]
    pub fn saturating_plus(self, other: &Row) -> Row {
        self.combine(other, i16::saturating_add)
    }

    #[inline(always)]
    pub fn minus(self, other: &Row) -> Row {
        self.combine(other, i16::wrapping_sub)
    }

    /// Each lane times its factor, which is in units of 2^-16.
    #[inline(always)]
    pub fn scaled(self, factors: &Row) -> Row {
        self.combine(factors, |value, factor| ((i32::from(value) * i32::from(factor)) >> 16) as i16)
    }

    #[inline(always)]
    pub fn shifted_left(self, bits: u32) -> Row {
        self.combine(&self, |value, _| value << bits)
    }

    /// Shifted right, to the nearest.
    #[inline(always)]
    pub fn rounded_right(self, bits: u32) -> Row {
        self.combine(&self, |value, _| value.wrapping_add(1 << (bits - 1)) >> bits)
    }

    #[inline(always)]
    pub fn clamped(self, most: i16) -> Row {
        self.combine(&self, |value, _| value.max(0).min(most))
    }
}

/// One block of inputs to one block of outputs. For each pair of inputs and each output, the two weights are
/// side by side.
#[repr(align(64))]
pub struct Matrix(pub [[[i16; 2]; LANES]; LANES / 2]);

impl Matrix {
    /// `column` gives the weights from one input to every output.
    pub fn from_columns(column: impl Fn(usize) -> Row) -> Matrix {
        Matrix(array::from_fn(|pair| {
            let (even, odd) = (column(2 * pair), column(2 * pair + 1));
            array::from_fn(|output| [even.0[output], odd.0[output]])
        }))
    }
}
