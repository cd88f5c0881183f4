//! The policy's blend of a point with its neighbours, and with the points along its lines.

use super::filter::Filter;
use super::inputs::{ray, rings};
use super::kernel::row::Row;
use super::layout::TOTAL_SCALE;
use crate::renju::cell::{CELLS, Cell, Direction, GRID, REACH};
use crate::renju::shapes::Shapes;

/// A product with a factor is divided by `TOTAL_SCALE`. Inputs are shifted by so much to undo that.
const SHIFT: u32 = TOTAL_SCALE.ilog2();
const MARGIN: usize = REACH * (GRID + 1);

/// For straight lines and for diagonals, by [`Shapes::along`].
pub type RayFactors = [[Row; 1 << u8::BITS]; 2];

pub struct Mixing {
    pub filter: Filter,
    pub rays: Option<Box<RayFactors>>,
}

impl Mixing {
    /// `activations` are zero where there is no empty point.
    #[inline(always)]
    pub fn at(&self, activations: &[Row; CELLS], cell: Cell, shapes: Shapes) -> Row {
        // Every point is within the margin. Saying so spares a bounds check for each neighbour.
        let place = cell.index().clamp(MARGIN, CELLS - 1 - MARGIN);
        let [own, sides, corners] = rings::<_, GRID>(activations, place, Row::saturating_plus);
        let inputs = [own.shifted_left(SHIFT), sides.shifted_left(SHIFT), corners.shifted_left(SHIFT)];
        let mut blend = self.filter.blend(&inputs);
        if let Some(rays) = &self.rays {
            for direction in Direction::ALL {
                let mut sum = Row::ZERO;
                for index in ray::<GRID>(place, direction) {
                    sum = sum.saturating_plus(&activations[index]);
                }
                let factors =
                    &rays[usize::from(direction.is_diagonal())][usize::from(shapes.along(direction))];
                blend = blend.plus(&sum.shifted_left(SHIFT).scaled(factors));
            }
        }
        blend.rectified()
    }
}
