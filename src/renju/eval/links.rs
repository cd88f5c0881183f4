//! The value's links between each threat and the points along its lines.
//!
//! A three or a four is worth what it leads to. So at each point that would make one, lanes for the kind of
//! threat are multiplied by lanes for what its other lines have to go on with.

use super::kernel::Kernel;
use super::kernel::row::{ACTIVATION_BITS, Row, activation};
use super::layout::{LARGEST_BLEND, LINK_SCALE, LINK_SPARE_BITS};
use super::mixing::{Activations, ByShapes, Surroundings};
use crate::renju::board::Board;
use crate::renju::cell::Direction;

/// The [`Row::scaled`] of a support and a kind that are shifted by so much is their product over `LINK_SCALE`, with
/// the spare bits.
const SUPPORT_SHIFT: u32 = 3;
const KIND_SHIFT: u32 = 16 + LINK_SPARE_BITS - ACTIVATION_BITS - (LINK_SCALE as u32).ilog2() - SUPPORT_SHIFT;

pub struct Links {
    /// The factors for the point itself and for its rays, whose sum is the support.
    pub own_factors: Row,
    pub ray_factors: ByShapes,
    /// What each line adds to the kind of threat.
    pub kinds: ByShapes,
}

impl Links {
    #[inline(always)]
    pub fn total(&self, kernel: impl Kernel, activations: &Activations, board: &Board) -> Row {
        let mut total = Row::ZERO;
        for cell in board.threat_points().iter() {
            let (points, shapes) = (Surroundings::of(activations, cell), board.shapes(cell));
            let support = kernel.add_weighted(Row::ZERO, points.own(), &self.own_factors);
            let support = points.add_rays(kernel, support, &self.ray_factors, shapes);
            let mut kind = points.own().partners();
            Direction::for_each(
                #[inline(always)]
                |direction| kind = kind.saturating_plus(self.kinds.get(shapes, direction)),
            );
            let support = support.clamped(activation(LARGEST_BLEND)).shifted_left(SUPPORT_SHIFT);
            total = total.saturating_plus(&support.scaled(&kind.rectified().shifted_left(KIND_SHIFT)));
        }
        total.scaled(&Row([1 << (16 - LINK_SPARE_BITS); _]))
    }
}
