//! Gradients in fixed point. Integer sums are the same in any order, so a batch can be shared among any
//! number of threads and give the same step.

use crate::renju::eval::LANES;
use crate::renju::eval::layout::swapped;
use crate::train::adam::Vector;

const ONE: f32 = (1 << 14) as f32;
/// Adding this leaves the nearest integer in the low bits, in a way that vectorises.
const ROUNDER: f32 = (3 << 22) as f32;
/// What one sample may add to one gradient at a time: the most that `ROUNDER` can take.
const LARGEST: f32 = 255.0;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Gradient([i32; LANES]);

#[inline(always)]
fn fixed(value: f32) -> i32 {
    (value.clamp(-LARGEST, LARGEST) * ONE + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed()
}

impl Gradient {
    #[inline(always)]
    pub fn of(vector: &Vector) -> Gradient {
        let mut gradient = Gradient::default();
        gradient.add_scaled(1.0, vector);
        gradient
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Gradient) {
        for (sum, other) in self.0.iter_mut().zip(other.0) {
            *sum = sum.wrapping_add(other);
        }
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f32, vector: &Vector) {
        for (sum, value) in self.0.iter_mut().zip(vector.0) {
            *sum = sum.wrapping_add(fixed(factor * value));
        }
    }

    #[inline(always)]
    pub fn add_to_lane(&mut self, lane: usize, value: f32) {
        self.0[lane] = self.0[lane].wrapping_add(fixed(value));
    }

    /// As the other colour sees it.
    #[inline(always)]
    pub fn swapped(self) -> Gradient {
        Gradient(swapped(self.0))
    }

    #[inline(always)]
    pub fn to_vector(self) -> Vector {
        let mut vector = Vector::ZERO;
        for (value, sum) in vector.0.iter_mut().zip(self.0) {
            *value = sum as f32 / ONE;
        }
        vector
    }
}
