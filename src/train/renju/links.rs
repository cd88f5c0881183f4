//! The value's links in floating point, and their gradients.

use super::gradient::Gradient;
use super::math::{back_through_clamp, clamped, factor, floored, product, rounded, scaled};
use super::points::{Points, by_shapes};
use super::sites::Sites;
use crate::renju::eval::layout::{
    LARGEST_ACTIVATION, LARGEST_BLEND, LINK_SCALE, LINK_SPARE_BITS, Layout, partners,
};
use crate::train::adam::Vector;

const SPARE: f32 = (1 << LINK_SPARE_BITS) as f32;
/// Where the search's integers saturate.
const LARGEST_TOTAL: f32 = 256.0 / SPARE;

/// At one threat's point, rectified.
struct Link {
    support: Vector,
    kind: Vector,
}

#[derive(Default)]
pub struct Links {
    by_threat: Vec<Link>,
    pub total: [Vector; 1],
}

impl Links {
    #[inline(always)]
    pub fn forward(&mut self, (layout, parameters): (&Layout, &[Vector]), sites: &Sites, points: &Points) {
        let own_factors = factor(parameters[layout.link_gains.row(sites.side, 0)]);
        let ray_weights = &parameters[layout.link_ray_weights.table(sites.side)];
        let kinds = &parameters[layout.link_kinds.table(sites.side)];
        self.by_threat.clear();
        let mut total = Vector::ZERO;
        for &index in &sites.threats {
            let site = &sites.sites[index];
            let own = points.activations[site.cell];
            let support = points.add_rays(floored(product(own_factors, &own)), ray_weights, site);
            let mut kind = Vector(partners(own.0));
            for rows in site.shape_rows {
                kind.add(&rounded(by_shapes(kinds, rows)));
            }
            let (support, kind) =
                (clamped(support, 0.0, LARGEST_BLEND), clamped(kind, 0.0, LARGEST_ACTIVATION));
            total.add_scaled(1.0 / SPARE, &floored(scaled(product(support, &kind), SPARE / LINK_SCALE)));
            self.by_threat.push(Link { support, kind });
        }
        self.total = [floored(clamped(total, 0.0, LARGEST_TOTAL))];
    }

    /// From the gradient of the total, adds to those of the parameters and of the points.
    #[inline(always)]
    pub fn backward(
        &self,
        (layout, parameters, gradients): (&Layout, &[Vector], &mut [Gradient]),
        sites: &Sites,
        points: &mut Points,
        of_total: Vector,
    ) {
        let gains = layout.link_gains.row(sites.side, 0);
        let (rays, kinds) = (layout.link_ray_weights.table(sites.side), layout.link_kinds.table(sites.side));
        let of_link = scaled(back_through_clamp(of_total, &self.total[0], LARGEST_TOTAL), 1.0 / LINK_SCALE);
        for (&index, Link { support, kind }) in sites.threats.iter().zip(&self.by_threat) {
            let site = &sites.sites[index];
            let of_support = back_through_clamp(product(of_link, kind), support, LARGEST_BLEND);
            gradients[gains].add_scaled(1.0, &product(of_support, &points.activations[site.cell]));
            points.of_activations[site.cell].add(&product(of_support, &factor(parameters[gains])));
            let weights = (&parameters[rays.clone()], &mut gradients[rays.clone()]);
            points.back_through_rays(weights, site, of_support);

            let of_kind = back_through_clamp(product(of_link, support), kind, LARGEST_ACTIVATION);
            points.of_activations[site.cell].add(&Vector(partners(of_kind.0)));
            let of_kind = Gradient::of(&of_kind);
            for &row in site.shape_rows.as_flattened() {
                gradients[kinds.start + usize::from(row)].add(&of_kind);
            }
        }
    }
}
