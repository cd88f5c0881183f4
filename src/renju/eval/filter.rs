//! Filters that blend a place with its eight neighbours: points for the policy, and tiles for the value.

use super::kernel::row::{ACTIVATION_BITS, Row, activation};
use super::layout::{LARGEST_BLEND, SQUARE_SCALE, TILE_SCALE, TOTAL_SCALE};
use super::tiling::{TILE_SLOTS, Tiling, around};

/// A square is found with so many more bits and then rounded, since errors of one sign add up over the tiles.
const SPARE_BITS: u32 = 2;
/// The [`Row::scaled`] of two blends that are shifted by so much is their product over `SQUARE_SCALE`, with those bits.
const SQUARE_SHIFT: u32 = (16 + SPARE_BITS - ACTIVATION_BITS - (SQUARE_SCALE as u32).ilog2()) / 2;
const _: () = assert!(TOTAL_SCALE == 2 * TILE_SCALE as i32);

/// The first block of the points' activations, summed over each tile.
pub type TileSums = [Row; TILE_SLOTS];

pub struct Filter {
    /// For the place itself, the sum of those at its sides, and the sum of those at its corners.
    pub factors: [Row; 3],
    pub bias: Row,
}

impl Filter {
    #[inline(always)]
    fn blend(&self, [own, sides, corners]: &[Row; 3]) -> Row {
        let blend = self.bias.plus(&own.scaled(&self.factors[0]));
        blend.plus(&sides.scaled(&self.factors[1])).plus(&corners.scaled(&self.factors[2]))
    }

    /// The square of a tile's rectified blend.
    #[inline(always)]
    fn at_tile(&self, inputs: &[Row; 3]) -> Row {
        let blend = self.blend(inputs).clamped(activation(LARGEST_BLEND) - 1).shifted_left(SQUARE_SHIFT);
        blend.scaled(&blend).rounded_right(SPARE_BITS)
    }
}

/// Each filter's sum over the tiles. Two go together, since summing a tile's neighbours is much of the work.
#[inline(always)]
pub fn over_tiles([first, second]: [&Filter; 2], sums: &TileSums, tiling: Tiling) -> [Row; 2] {
    let mut totals = [Row::ZERO; 2];
    for slot in tiling.slots() {
        let [own, sides, corners] = around(sums, slot, Row::saturating_plus);
        let inputs = [own.doubled(), sides.doubled(), corners.doubled()];
        totals[0] = totals[0].saturating_plus(&first.at_tile(&inputs));
        totals[1] = totals[1].saturating_plus(&second.at_tile(&inputs));
    }
    totals
}
