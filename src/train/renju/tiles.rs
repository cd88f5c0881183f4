//! The network's tile layer in floating point, and its gradients.

use super::gradient::Gradient;
use super::math::{back_through_clamp, blended, clamped, filtered, product, rounded, scaled, sum};
use crate::renju::eval::layout::{FILTER_ROWS, LARGEST_BLEND, RINGS, SQUARE_SCALE, TILE_SCALE};
use crate::renju::eval::tiling::{TILE_SLOTS, Tiling, around};
use crate::train::adam::Vector;

const BIAS: usize = FILTER_ROWS - 1;

type Grid = [Vector; TILE_SLOTS];

pub struct Tiles {
    tiling: Tiling,
    /// Of the points' activations, over `TILE_SCALE`.
    sums: Box<Grid>,
    /// By filter, rectified.
    blends: Vec<Grid>,
    /// By filter, over the whole board.
    pub totals: Vec<Vector>,
}

impl Tiles {
    pub fn new(filters: usize) -> Tiles {
        Tiles {
            tiling: Tiling::new(0),
            sums: Box::new([Vector::ZERO; _]),
            blends: vec![[Vector::ZERO; _]; filters],
            totals: vec![Vector::ZERO; filters],
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, tiling: Tiling) {
        self.tiling = tiling;
        self.sums.fill(Vector::ZERO);
    }

    #[inline(always)]
    pub fn add(&mut self, slot: usize, activation: &Vector) {
        self.sums[slot].add_scaled(1.0 / TILE_SCALE, activation);
    }

    #[inline(always)]
    pub fn forward(&mut self, filters: &[Vector]) {
        self.totals.fill(Vector::ZERO);
        for slot in self.tiling.slots() {
            let inputs = around(&self.sums, slot, sum);
            for (index, filter) in filters.chunks_exact(FILTER_ROWS).enumerate() {
                let blend = clamped(blended(filter, &inputs, RINGS), 0.0, LARGEST_BLEND);
                self.totals[index].add(&rounded(scaled(product(blend, &blend), 1.0 / SQUARE_SCALE)));
                self.blends[index][slot] = blend;
            }
        }
    }

    /// From the gradients of the totals, adds to the filters', and gives that of an activation in each tile.
    #[inline(always)]
    pub fn backward(&self, filters: &[Vector], gradients: &mut [Gradient], of_totals: &[Vector]) -> Grid {
        let mut of_activations = [Vector::ZERO; _];
        for (index, filter) in filters.chunks_exact(FILTER_ROWS).enumerate() {
            let mut of_blends = [Vector::ZERO; _];
            let mut of_filter = [Vector::ZERO; FILTER_ROWS];
            for slot in self.tiling.slots() {
                let blend = &self.blends[index][slot];
                let slope = scaled(product(of_totals[index], blend), 2.0 / SQUARE_SCALE);
                of_blends[slot] = back_through_clamp(slope, blend, LARGEST_BLEND);
                of_filter[BIAS].add(&of_blends[slot]);
                for (gradient, input) in of_filter.iter_mut().zip(around(&self.sums, slot, sum)) {
                    gradient.add(&product(input, &of_blends[slot]));
                }
            }
            for (total, gradient) in gradients[index * FILTER_ROWS..].iter_mut().zip(&of_filter) {
                total.add_scaled(1.0, gradient);
            }
            // A filter is symmetric, so it also carries the gradients back.
            for slot in self.tiling.slots() {
                of_activations[slot]
                    .add_scaled(1.0 / TILE_SCALE, &filtered(filter, &around(&of_blends, slot, sum)));
            }
        }
        of_activations
    }
}
