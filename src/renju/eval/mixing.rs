//! The policy's blend of a point with its neighbours, and with the points along its lines.

use super::filter::Filter;
use super::inputs::{RAY_REACH, ray, rings};
use super::kernel::Kernel;
use super::kernel::row::{ACTIVATION_BITS, Row};
use crate::renju::cell::{Cell, Direction, GRID, REACH};
use crate::renju::pattern::Shape;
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

/// A row for each pair of shapes that a line can have.
pub struct ByShapes(Box<[[Row; 1 << u8::BITS]; 2]>);

impl ByShapes {
    /// `row` gets a direction, and the shapes by colour.
    pub fn new(row: impl Fn(Direction, [Shape; 2]) -> Row) -> ByShapes {
        let mut tables = Box::new([[Row::ZERO; _]; 2]);
        for (table, direction) in tables.iter_mut().zip([Direction::Row, Direction::Rising]) {
            for (both, entry) in (0..).zip(table) {
                *entry = row(direction, [both, both >> 4].map(Shape::from_nibble));
            }
        }
        ByShapes(tables)
    }

    #[inline(always)]
    pub fn get(&self, shapes: Shapes, direction: Direction) -> &Row {
        &self.0[usize::from(direction.is_diagonal())][usize::from(shapes.along(direction))]
    }
}

/// A window of activations around a point, within which each neighbour has a constant index.
#[derive(Clone, Copy)]
pub struct Surroundings<'a>(&'a [Row]);

impl Surroundings<'_> {
    #[inline(always)]
    pub fn of(activations: &Activations, cell: Cell) -> Surroundings<'_> {
        Surroundings(&activations[place(cell) - MARGIN..][..=2 * MARGIN])
    }

    #[inline(always)]
    pub fn own(self) -> Row {
        self.0[MARGIN]
    }

    /// `blend` plus each ray, weighted by the shapes along it.
    #[inline(always)]
    pub fn add_rays(self, kernel: impl Kernel, mut blend: Row, factors: &ByShapes, shapes: Shapes) -> Row {
        Direction::for_each(
            #[inline(always)]
            |direction| {
                let [first, others @ ..] = ray::<STRIDE>(MARGIN, direction);
                let mut sum = self.0[first];
                for index in others {
                    sum = sum.saturating_plus(&self.0[index]);
                }
                blend = kernel.add_weighted(blend, sum, factors.get(shapes, direction));
            },
        );
        blend
    }
}

pub struct Mixing {
    pub filter: Filter,
    pub rays: Option<ByShapes>,
}

impl Mixing {
    #[inline(always)]
    pub fn at(&self, kernel: impl Kernel, activations: &Activations, cell: Cell, shapes: Shapes) -> Row {
        let points = Surroundings::of(activations, cell);
        let [own, sides, corners] = rings::<_, STRIDE>(points.0, MARGIN, Row::saturating_plus);
        let mut blend = kernel.add_weighted(self.filter.bias, own, &self.filter.factors[0]);
        blend = kernel.add_weighted(blend, sides, &self.filter.factors[1]);
        blend = kernel.add_weighted(blend, corners, &self.filter.factors[2]);
        if let Some(rays) = &self.rays {
            blend = points.add_rays(kernel, blend, rays, shapes);
        }
        blend.rectified()
    }
}

/// A point's rectified blend times the partner lanes of its `own` activation.
#[inline(always)]
pub fn linked(blend: Row, own: Row) -> Row {
    const BLEND_SHIFT: u32 = 5;
    blend.shifted_left(BLEND_SHIFT).scaled(&own.partners().shifted_left(16 - ACTIVATION_BITS - BLEND_SHIFT))
}
