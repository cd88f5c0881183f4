//! The points' activations on a grid in floating point, for the layers that read a point's surroundings.

use std::ops::{Index, IndexMut};

use super::gradient::Gradient;
use super::math::{factor, floored, product, sum};
use super::sites::{Site, Sites};
use crate::renju::eval::inputs::{ray, rings};
use crate::renju::{Cell, Direction, GRID};
use crate::train::adam::Vector;

/// The rows of a grid are so far apart. With a power of two, a board's would all compete for the same sets of the cache.
const ROW: usize = GRID - 5;

pub struct Grid(Box<[Vector; ROW * GRID]>);

#[inline(always)]
fn place(cell: Cell) -> usize {
    cell.y() * ROW + cell.x()
}

impl Grid {
    pub fn new() -> Grid {
        Grid(Box::new([Vector::ZERO; ROW * GRID]))
    }

    #[inline(always)]
    pub fn around(&self, cell: Cell) -> [Vector; 3] {
        rings::<_, ROW>(&self.0[..], place(cell), sum)
    }

    #[inline(always)]
    fn along(&self, cell: Cell, direction: Direction) -> Vector {
        let mut total = Vector::ZERO;
        for index in ray::<ROW>(place(cell), direction) {
            total.add(&self.0[index]);
        }
        total
    }
}

impl Index<Cell> for Grid {
    type Output = Vector;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &Vector {
        &self.0[place(cell)]
    }
}

impl IndexMut<Cell> for Grid {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut Vector {
        &mut self.0[place(cell)]
    }
}

/// The sum of a table's two rows for the shapes on one line.
#[inline(always)]
pub fn by_shapes(table: &[Vector], [own, enemy]: [u8; 2]) -> Vector {
    sum(table[usize::from(own)], &table[usize::from(enemy)])
}

pub struct Points {
    /// Their first block. It is zero but for the cells in `filled`.
    pub activations: Grid,
    filled: Vec<Cell>,
    /// Only the sites' are read, so only theirs are cleared.
    pub of_activations: Grid,
}

impl Points {
    pub fn new() -> Points {
        Points { activations: Grid::new(), filled: Vec::new(), of_activations: Grid::new() }
    }

    /// `activations` are by site.
    #[inline(always)]
    pub fn fill<'a>(&mut self, sites: &Sites, activations: impl Iterator<Item = &'a Vector>) {
        for cell in self.filled.drain(..) {
            self.activations[cell] = Vector::ZERO;
        }
        for (site, &activation) in sites.sites.iter().zip(activations) {
            self.activations[site.cell] = activation;
            self.of_activations[site.cell] = Vector::ZERO;
            self.filled.push(site.cell);
        }
    }

    /// `blend` plus each of a site's rays, weighted by the shapes along it.
    #[inline(always)]
    pub fn add_rays(&self, mut blend: Vector, weights: &[Vector], site: &Site) -> Vector {
        for (direction, rows) in Direction::ALL.into_iter().zip(site.shape_rows) {
            let factors = factor(by_shapes(weights, rows));
            blend.add(&floored(product(factors, &self.activations.along(site.cell, direction))));
        }
        blend
    }

    #[inline(always)]
    pub fn back_through_rays(
        &mut self,
        (weights, gradients): (&[Vector], &mut [Gradient]),
        site: &Site,
        of_blend: Vector,
    ) {
        for (direction, rows) in Direction::ALL.into_iter().zip(site.shape_rows) {
            let of_factors = Gradient::of(&product(of_blend, &self.activations.along(site.cell, direction)));
            for row in rows {
                gradients[usize::from(row)].add(&of_factors);
            }
            let of_ray = product(of_blend, &factor(by_shapes(weights, rows)));
            for index in ray::<ROW>(place(site.cell), direction) {
                self.of_activations.0[index].add(&of_ray);
            }
        }
    }
}
