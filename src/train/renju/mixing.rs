//! The policy's blend of each candidate with its neighbours and its rays in floating point, and its gradients.

use super::gradient::Gradient;
use super::math::{back_through_clamp, blended, clamped, factor, filtered, floored, product, scaled, sum};
use super::sites::Sites;
use crate::renju::eval::inputs::{ray, rings};
use crate::renju::eval::layout::{FILTER_ROWS, LARGEST_ACTIVATION, Layout};
use crate::renju::{Cell, Direction, GRID};
use crate::train::adam::Vector;

const BIAS: usize = FILTER_ROWS - 1;
/// Most candidates are hopeless, and would cost as much time as the rest.
const NEGLIGIBLE_ERROR: f32 = 1e-4;

/// The rows of a grid are so far apart. With a power of two, a board's would all compete for the same sets of the cache.
const ROW: usize = GRID - 5;

/// By [`place`].
type Grid = Box<[Vector; ROW * GRID]>;

pub struct Mixing {
    /// Zero but for the cells in `filled`.
    activations: Grid,
    filled: Vec<Cell>,
    /// Zero between passes.
    of_blends: Grid,
    /// What the rays carry back. Only the sites' are read, so only theirs are cleared.
    of_activations: Grid,
    /// By candidate, its rectified blend.
    pub outputs: Vec<Vector>,
}

#[inline(always)]
fn place(cell: Cell) -> usize {
    cell.y() * ROW + cell.x()
}

#[inline(always)]
fn around(grid: &Grid, cell: Cell) -> [Vector; 3] {
    rings::<_, ROW>(&grid[..], place(cell), sum)
}

#[inline(always)]
fn along(grid: &Grid, cell: Cell, direction: Direction) -> Vector {
    let mut total = Vector::ZERO;
    for index in ray::<ROW>(place(cell), direction) {
        total.add(&grid[index]);
    }
    total
}

#[inline(always)]
fn ray_factors(parameters: &[Vector], [own, enemy]: [u32; 2]) -> Vector {
    factor(sum(parameters[own as usize], &parameters[enemy as usize]))
}

impl Mixing {
    pub fn new() -> Mixing {
        let grid = || Box::new([Vector::ZERO; ROW * GRID]);
        Mixing {
            activations: grid(),
            filled: Vec::new(),
            of_blends: grid(),
            of_activations: grid(),
            outputs: Vec::new(),
        }
    }

    /// `activations` are by site.
    #[inline(always)]
    pub fn forward<'a>(
        &mut self,
        (layout, parameters): (&Layout, &[Vector]),
        sites: &Sites,
        activations: impl Iterator<Item = &'a Vector>,
    ) {
        for cell in self.filled.drain(..) {
            self.activations[place(cell)] = Vector::ZERO;
        }
        for (site, &activation) in sites.sites.iter().zip(activations) {
            self.activations[place(site.cell)] = activation;
            self.filled.push(site.cell);
        }
        let filter = &parameters[layout.mixing_weights.table(sites.side)];
        self.outputs.clear();
        for candidate in &sites.candidates {
            let cell = sites.sites[candidate.site].cell;
            let mut blend = blended(filter, &around(&self.activations, cell), layout.mixing_products());
            if layout.dimensions.rays {
                for (direction, rows) in Direction::ALL.into_iter().zip(candidate.ray_rows) {
                    let factors = ray_factors(parameters, rows);
                    blend.add(&floored(product(factors, &along(&self.activations, cell, direction))));
                }
            }
            self.outputs.push(clamped(blend, 0.0, LARGEST_ACTIVATION));
        }
    }

    /// The gradient of each output is its candidate's error times `weights`. Adds to the gradients of the
    /// parameters, and to those of the activations by site.
    #[inline(always)]
    pub fn backward<'a>(
        &mut self,
        (layout, parameters, gradients): (&Layout, &[Vector], &mut [Gradient]),
        sites: &Sites,
        (errors, weights): (&[f32], Vector),
        of_activations: impl Iterator<Item = &'a mut Vector>,
    ) {
        for site in &sites.sites {
            self.of_activations[place(site.cell)] = Vector::ZERO;
        }
        let mut of_filter = [Vector::ZERO; FILTER_ROWS];
        for (index, candidate) in sites.candidates.iter().enumerate() {
            if errors[index].abs() < NEGLIGIBLE_ERROR {
                continue;
            }
            let cell = sites.sites[candidate.site].cell;
            let of_blend =
                back_through_clamp(scaled(weights, errors[index]), &self.outputs[index], LARGEST_ACTIVATION);
            of_filter[BIAS].add(&of_blend);
            for (gradient, input) in of_filter.iter_mut().zip(&around(&self.activations, cell)) {
                gradient.add(&product(of_blend, input));
            }
            self.of_blends[place(cell)] = of_blend;
            if layout.dimensions.rays {
                self.back_through_rays((parameters, gradients), cell, candidate.ray_rows, of_blend);
            }
        }
        let filter = layout.mixing_weights.table(sites.side);
        for (total, gradient) in gradients[filter.clone()].iter_mut().zip(&of_filter) {
            total.add_scaled(1.0, gradient);
        }
        // A filter is symmetric, so it also carries the gradients back.
        for (site, gradient) in sites.sites.iter().zip(of_activations) {
            gradient.add(&filtered(&parameters[filter.clone()], &around(&self.of_blends, site.cell)));
            gradient.add(&self.of_activations[place(site.cell)]);
        }
        for candidate in &sites.candidates {
            self.of_blends[place(sites.sites[candidate.site].cell)] = Vector::ZERO;
        }
    }

    #[inline(always)]
    fn back_through_rays(
        &mut self,
        (parameters, gradients): (&[Vector], &mut [Gradient]),
        cell: Cell,
        ray_rows: [[u32; 2]; 4],
        of_blend: Vector,
    ) {
        for (direction, rows) in Direction::ALL.into_iter().zip(ray_rows) {
            let of_factors = Gradient::of(&product(of_blend, &along(&self.activations, cell, direction)));
            for row in rows {
                gradients[row as usize].add(&of_factors);
            }
            let of_ray = product(of_blend, &ray_factors(parameters, rows));
            for index in ray::<ROW>(place(cell), direction) {
                self.of_activations[index].add(&of_ray);
            }
        }
    }
}
