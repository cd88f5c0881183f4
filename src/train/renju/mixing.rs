//! The policy's filter over each point and its neighbours in floating point, and its gradients.

use super::gradient::Gradient;
use super::math::{back_through_clamp, blended, clamped, filtered, product, scaled, sum};
use super::sites::Sites;
use crate::renju::eval::inputs::rings;
use crate::renju::eval::layout::{FILTER_ROWS, LARGEST_ACTIVATION};
use crate::renju::{CELLS, Cell, GRID};
use crate::train::adam::Vector;

const BIAS: usize = FILTER_ROWS - 1;

pub struct Mixing {
    /// By cell, and zero between passes.
    grid: Vec<Vector>,
    /// By candidate: its three rings, and their rectified blend.
    inputs: Vec<[Vector; 3]>,
    pub outputs: Vec<Vector>,
}

impl Mixing {
    pub fn new() -> Mixing {
        Mixing { grid: vec![Vector::ZERO; CELLS], inputs: Vec::new(), outputs: Vec::new() }
    }

    #[inline(always)]
    fn around(&self, cell: Cell) -> [Vector; 3] {
        rings::<_, GRID>(&self.grid, cell.index(), std::convert::identity, sum)
    }

    #[inline(always)]
    fn clear(&mut self, sites: &Sites) {
        for site in &sites.sites {
            self.grid[site.cell.index()] = Vector::ZERO;
        }
    }

    /// `activations` are by site.
    #[inline(always)]
    pub fn forward<'a>(
        &mut self,
        filter: &[Vector],
        sites: &Sites,
        activations: impl Iterator<Item = &'a Vector>,
    ) {
        for (site, &activation) in sites.sites.iter().zip(activations) {
            self.grid[site.cell.index()] = activation;
        }
        self.inputs.clear();
        self.outputs.clear();
        for candidate in &sites.candidates {
            let inputs = self.around(sites.sites[candidate.site].cell);
            self.outputs.push(clamped(blended(filter, &inputs), 0.0, LARGEST_ACTIVATION));
            self.inputs.push(inputs);
        }
        self.clear(sites);
    }

    /// The gradient of each output is its candidate's error times `weights`. Adds to the gradients of the
    /// filter, and to those of the activations by site.
    #[inline(always)]
    pub fn backward<'a>(
        &mut self,
        (filter, gradients): (&[Vector], &mut [Gradient]),
        sites: &Sites,
        (errors, weights): (&[f32], Vector),
        of_activations: impl Iterator<Item = &'a mut Vector>,
    ) {
        let mut of_filter = [Vector::ZERO; FILTER_ROWS];
        for (index, candidate) in sites.candidates.iter().enumerate() {
            let of_blend =
                back_through_clamp(scaled(weights, errors[index]), &self.outputs[index], LARGEST_ACTIVATION);
            of_filter[BIAS].add(&of_blend);
            for (gradient, input) in of_filter.iter_mut().zip(&self.inputs[index]) {
                gradient.add(&product(of_blend, input));
            }
            self.grid[sites.sites[candidate.site].cell.index()] = of_blend;
        }
        for (total, gradient) in gradients.iter_mut().zip(&of_filter) {
            total.add_scaled(1.0, gradient);
        }
        // A filter is symmetric, so it also carries the gradients back.
        for (site, gradient) in sites.sites.iter().zip(of_activations) {
            gradient.add(&filtered(filter, &self.around(site.cell)));
        }
        self.clear(sites);
    }
}
