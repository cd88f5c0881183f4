//! The policy's blend of each candidate with its neighbours and its rays in floating point, and its gradients.

use super::gradient::Gradient;
use super::math::{back_through_clamp, blended, clamped, filtered, floored, product, scaled};
use super::points::{Grid, Points};
use super::sites::Sites;
use crate::renju::eval::layout::{FILTER_ROWS, LARGEST_ACTIVATION, Layout, partners};
use crate::train::adam::Vector;

const BIAS: usize = FILTER_ROWS - 1;
/// Most candidates are hopeless, and would cost as much time as the rest.
const NEGLIGIBLE_ERROR: f32 = 1e-4;

pub struct Mixing {
    /// Zero between passes.
    of_blends: Grid,
    /// By candidate, its rectified blend and, with links, that times the point's own partner lanes.
    pub outputs: Vec<[Vector; 2]>,
}

impl Mixing {
    pub fn new() -> Mixing {
        Mixing { of_blends: Grid::new(), outputs: Vec::new() }
    }

    #[inline(always)]
    pub fn forward(&mut self, (layout, parameters): (&Layout, &[Vector]), sites: &Sites, points: &Points) {
        let filter = &parameters[layout.mixing_weights.table(sites.side)];
        self.outputs.clear();
        for candidate in &sites.candidates {
            let site = &sites.sites[candidate.site];
            let mut blend = blended(filter, &points.activations.around(site.cell), layout.mixing_products());
            if layout.dimensions.rays {
                blend = points.add_rays(blend, &parameters[layout.ray_weights.table(sites.side)], site);
            }
            let blend = clamped(blend, 0.0, LARGEST_ACTIVATION);
            let linked = floored(product(blend, &Vector(partners(points.activations[site.cell].0))));
            self.outputs.push([blend, linked]);
        }
    }

    /// The gradients of a candidate's outputs are its error times `weights`. Adds to the gradients of the
    /// parameters and of the points.
    #[inline(always)]
    pub fn backward(
        &mut self,
        (layout, parameters, gradients): (&Layout, &[Vector], &mut [Gradient]),
        sites: &Sites,
        points: &mut Points,
        (errors, weights): (&[f32], [Vector; 2]),
    ) {
        let rays = layout.ray_weights.table(sites.side);
        let mut of_filter = [Vector::ZERO; FILTER_ROWS];
        for (index, candidate) in sites.candidates.iter().enumerate() {
            if errors[index].abs() < NEGLIGIBLE_ERROR {
                continue;
            }
            let (site, [blend, _]) = (&sites.sites[candidate.site], &self.outputs[index]);
            let (mut of_blend, of_linked) =
                (scaled(weights[0], errors[index]), scaled(weights[1], errors[index]));
            of_blend.add(&product(of_linked, &Vector(partners(points.activations[site.cell].0))));
            points.of_activations[site.cell].add(&Vector(partners(product(of_linked, blend).0)));

            let of_blend = back_through_clamp(of_blend, blend, LARGEST_ACTIVATION);
            of_filter[BIAS].add(&of_blend);
            for (gradient, input) in of_filter.iter_mut().zip(&points.activations.around(site.cell)) {
                gradient.add(&product(of_blend, input));
            }
            self.of_blends[site.cell] = of_blend;
            if layout.dimensions.rays {
                let weights = (&parameters[rays.clone()], &mut gradients[rays.clone()]);
                points.back_through_rays(weights, site, of_blend);
            }
        }
        let filter = layout.mixing_weights.table(sites.side);
        for (total, gradient) in gradients[filter.clone()].iter_mut().zip(&of_filter) {
            total.add_scaled(1.0, gradient);
        }
        // A filter is symmetric, so it also carries the gradients back.
        for site in &sites.sites {
            let of_activation = filtered(&parameters[filter.clone()], &self.of_blends.around(site.cell));
            points.of_activations[site.cell].add(&of_activation);
        }
        for candidate in &sites.candidates {
            self.of_blends[sites.sites[candidate.site].cell] = Vector::ZERO;
        }
    }
}
