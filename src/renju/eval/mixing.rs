//! The policy's blend of a point with its neighbours, and with the points along its lines.

use super::filter::Filter;
use super::inputs::{RAY_REACH, ray, rings};
use super::kernel::Kernel;
use super::kernel::row::Row;
use crate::renju::cell::{Cell, Direction, GRID, REACH};
use crate::renju::shapes::Shapes;

/// The rows of [`Activations`] are just far enough apart for a ray. At a power of two, a column's points would all
/// compete for one place in the processor's cache.
const STRIDE: usize = GRID - 2 * REACH + RAY_REACH;
/// The farthest that a ray's point is from its centre.
const MARGIN: usize = RAY_REACH * (STRIDE + 1);

/// One block of each empty point's rectified sum of rows, at its [`place`]. It is zero elsewhere.
pub type Activations = [Row; GRID * STRIDE + GRID];

#[inline(always)]
pub fn place(cell: Cell) -> usize {
    cell.y() * STRIDE + cell.x()
}

/// For straight lines and for diagonals, by [`Shapes::along`].
pub type RayFactors = [[Row; 1 << u8::BITS]; 2];

pub struct Mixing {
    pub filter: Filter,
    pub rays: Option<Box<RayFactors>>,
}

impl Mixing {
    #[inline(always)]
    pub fn at(&self, kernel: impl Kernel, activations: &Activations, cell: Cell, shapes: Shapes) -> Row {
        // Within a window around the point, each neighbour has a constant index.
        let window = &activations[place(cell) - MARGIN..][..=2 * MARGIN];
        let [own, sides, corners] = rings::<_, STRIDE>(window, MARGIN, Row::saturating_plus);
        let mut blend = kernel.add_weighted(self.filter.bias, own, &self.filter.factors[0]);
        blend = kernel.add_weighted(blend, sides, &self.filter.factors[1]);
        blend = kernel.add_weighted(blend, corners, &self.filter.factors[2]);
        if let Some(rays) = &self.rays {
            Direction::for_each(
                #[inline(always)]
                |direction| {
                    let [first, others @ ..] = ray::<STRIDE>(MARGIN, direction);
                    let mut sum = window[first];
                    for index in others {
                        sum = sum.saturating_plus(&window[index]);
                    }
                    let factors =
                        &rays[usize::from(direction.is_diagonal())][usize::from(shapes.along(direction))];
                    blend = kernel.add_weighted(blend, sum, factors);
                },
            );
        }
        blend.rectified()
    }
}
