//! The parameters that a fit starts from: random ones, or those of a network of any dimensions.

use std::array;

use crate::base::Random;
use crate::renju::eval::layout::{FILTER_ROWS, Layout, Part};
use crate::renju::eval::{WEIGHT_BITS, Weights};
use crate::train::adam::Vector;

pub fn in_floats(weights: &Weights) -> Vec<Vector> {
    let to_float = |weight: i16| f32::from(weight) / (1 << WEIGHT_BITS) as f32;
    weights.vectors.iter().map(|vector| Vector(vector.map(to_float))).collect()
}

pub fn random_parameters(layout: &Layout, random: &mut Random) -> Vec<Vector> {
    let mut parameters = vec![Vector::ZERO; layout.vectors];
    // Every table of a part starts alike. `mean` is by row.
    let mut scatter = |part: Part, reach: f32, mean: &dyn Fn(usize) -> f32| {
        for (index, vector) in part.table(0).enumerate() {
            parameters[vector] = Vector(array::from_fn(|_| mean(index / part.blocks) + random.within(reach)));
        }
        for table in 1..part.tables {
            parameters.copy_within(part.table(0), part.row(table, 0));
        }
    };
    // Better shapes start stronger, so that every lane begins alive.
    scatter(layout.shape_rows, 0.2, &|shape| 0.04 * shape as f32);
    scatter(layout.hidden_columns, 0.1, &|_| 0.0);
    scatter(layout.hidden_bias, 0.0, &|_| 0.3);
    scatter(layout.region_gains, 0.0, &|_| 1.0);
    scatter(layout.region_biases, 0.4, &|_| -0.4);
    scatter(layout.mixing_weights, 0.4, &|row| if row == FILTER_ROWS - 1 { 0.0 } else { 0.2 });
    scatter(layout.tile_filters, 0.5, &|row| [0.4, 0.2, 0.2, -0.2][row % FILTER_ROWS]);
    scatter(layout.link_gains, 0.2, &|_| 0.8);
    scatter(layout.link_ray_weights, 0.05, &|_| 0.1);
    scatter(layout.link_kinds, 0.05, &|_| 0.05);
    let columns = [layout.flag_rows, layout.region_columns, layout.tile_columns, layout.link_columns];
    for part in columns.into_iter().chain(output_parts(layout)) {
        scatter(part, 0.03, &|_| 0.0);
    }
    parameters
}

/// The parts that lead straight to the value or the policy.
fn output_parts(layout: &Layout) -> [Part; 5] {
    [
        layout.policy_columns,
        layout.policy_bias,
        layout.value_weights,
        layout.mixing_columns,
        layout.mixing_bias,
    ]
}

fn all_parts(layout: &Layout) -> impl Iterator<Item = Part> {
    let inner = [
        layout.view_rows,
        layout.shape_rows,
        layout.code_rows,
        layout.ray_weights,
        layout.hidden_columns,
        layout.hidden_bias,
        layout.flag_rows,
        layout.region_columns,
        layout.region_gains,
        layout.region_biases,
        layout.mixing_weights,
        layout.tile_filters,
        layout.tile_columns,
        layout.link_gains,
        layout.link_ray_weights,
        layout.link_kinds,
        layout.link_columns,
        layout.own_codes,
        layout.enemy_codes,
        layout.nearness,
    ];
    inner.into_iter().chain(output_parts(layout))
}

/// The table, row and block of each of a part's vectors.
fn places(part: Part) -> impl Iterator<Item = (usize, usize, usize)> {
    (0..part.tables * part.rows * part.blocks).map(move |index| {
        (index / part.blocks / part.rows, index / part.blocks % part.rows, index % part.blocks)
    })
}

/// `weights` in another layout. What is added starts at random but has no say yet, so a larger network gives
/// the same answers until it is fitted. What the layout lacks is dropped.
pub fn resized_parameters(weights: &Weights, layout: &Layout, random: &mut Random) -> Vec<Vector> {
    let (old_layout, old_parameters) = (Layout::new(weights.dimensions), in_floats(weights));
    let mut parameters = random_parameters(layout, random);
    for part in output_parts(layout) {
        places(part).for_each(|(table, row, block)| parameters[part.row(table, row) + block] = Vector::ZERO);
    }
    for part in layout.hidden_parts() {
        let to_old_units = places(part).filter(|&(.., block)| block < weights.dimensions.hidden_blocks());
        to_old_units.for_each(|(table, row, block)| parameters[part.row(table, row) + block] = Vector::ZERO);
    }
    for (old, new) in all_parts(&old_layout).zip(all_parts(layout)) {
        for (table, row, block) in places(old).filter(|&(_, row, block)| row < new.rows && block < new.blocks)
        {
            parameters[new.row(table, row) + block] = old_parameters[old.row(table, row) + block];
        }
    }
    parameters
}
