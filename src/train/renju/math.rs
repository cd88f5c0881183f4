//! The floating-point steps of the network, which give the same bits on every platform.

use super::gradient::Gradient;
use crate::renju::eval::layout::LARGEST_FACTOR;
use crate::renju::eval::{ACTIVATION_BITS, LANES};
use crate::train::adam::Vector;

const UNIT: f32 = 1.0 / (1 << ACTIVATION_BITS) as f32;

/// Good to 0.02%.
#[inline(always)]
pub fn exp2(power: f32) -> f32 {
    let power = power.clamp(-60.0, 60.0);
    let (whole, part) = (power.floor(), power - power.floor());
    f32::from_bits(((whole as i32 + 127) as u32) << 23)
        * (1.0 + part * (0.695_9 + part * (0.224_9 + part * 0.079_2)))
}

#[inline(always)]
pub fn win_rate(bits: f32) -> f32 {
    1.0 / (1.0 + exp2(-bits))
}

#[inline(always)]
pub fn sum(mut one: Vector, other: &Vector) -> Vector {
    one.add(other);
    one
}

#[inline(always)]
pub fn product(mut one: Vector, other: &Vector) -> Vector {
    for (one, other) in one.0.iter_mut().zip(other.0) {
        *one *= other;
    }
    one
}

#[inline(always)]
pub fn scaled(vector: Vector, factor: f32) -> Vector {
    product(vector, &Vector([factor; LANES]))
}

#[inline(always)]
pub fn clamped(mut vector: Vector, least: f32, most: f32) -> Vector {
    for lane in &mut vector.0 {
        *lane = lane.clamp(least, most);
    }
    vector
}

/// A gain or a filter's weight, as far as it has an effect.
#[inline(always)]
pub fn factor(vector: Vector) -> Vector {
    clamped(vector, -LARGEST_FACTOR, LARGEST_FACTOR)
}

/// Rounded down to the unit of the search's activations. Errors of one sign add up over the tiles and regions,
/// so a forward pass rounds where the search does. Gradients pass through as if it did not.
#[inline(always)]
pub fn floored(mut vector: Vector) -> Vector {
    for lane in &mut vector.0 {
        *lane = (*lane / UNIT).floor() * UNIT;
    }
    vector
}

/// To the nearest unit.
#[inline(always)]
pub fn rounded(vector: Vector) -> Vector {
    floored(sum(vector, &Vector([UNIT / 2.0; LANES])))
}

/// The search's bias for a sum of so many floored `products`. It gives back half a unit for each.
#[inline(always)]
pub fn rounded_bias(bias: Vector, products: usize) -> Vector {
    rounded(sum(bias, &Vector([products as f32 * UNIT / 2.0; LANES])))
}

/// A filter's blend of a place's three rings as the search rounds it, with its bias for so many `products` in all.
#[inline(always)]
pub fn blended(filter: &[Vector], rings: &[Vector; 3], products: usize) -> Vector {
    let mut blend = rounded_bias(filter[rings.len()], products);
    for (&weights, ring) in filter.iter().zip(rings) {
        blend.add(&floored(product(factor(weights), ring)));
    }
    blend
}

/// The same without rounding, and before its bias.
#[inline(always)]
pub fn filtered(filter: &[Vector], [own, sides, corners]: &[Vector; 3]) -> Vector {
    let blend = sum(product(factor(filter[0]), own), &product(factor(filter[1]), sides));
    sum(blend, &product(factor(filter[2]), corners))
}

/// The gradient before a clamp from zero to `most`, given the one after it. A saturated lane may still be
/// pulled down.
#[inline(always)]
pub fn back_through_clamp(mut gradient: Vector, output: &Vector, most: f32) -> Vector {
    for (gradient, output) in gradient.0.iter_mut().zip(output.0) {
        let passes = (output > 0.0) & ((output < most) | (*gradient > 0.0));
        *gradient = if passes { *gradient } else { 0.0 };
    }
    gradient
}

/// Adds a layer's products to `outputs`. `columns` has a row of the outputs' length for each input.
#[inline(always)]
pub fn through_layer(columns: &[Vector], inputs: &[Vector], outputs: &mut [Vector]) {
    let blocks = outputs.len();
    for (block, output) in outputs.iter_mut().enumerate() {
        let mut sum = *output;
        for (input, columns) in inputs.iter().zip(columns.chunks_exact(LANES * blocks)) {
            for (lane, factor) in input.0.into_iter().enumerate() {
                sum.add_scaled(factor, &columns[lane * blocks + block]);
            }
        }
        *output = sum;
    }
}

/// From the gradient of a layer's outputs, adds to those of its columns and of its inputs.
#[inline(always)]
pub fn back_through_layer(
    (columns, column_gradients): (&[Vector], &mut [Gradient]),
    (inputs, input_gradients): (&[Vector], &mut [Vector]),
    output_gradients: &[Vector],
) {
    let blocks = output_gradients.len();
    for input in 0..columns.len() / blocks {
        let (block, lane) = (input / LANES, input % LANES);
        let value = inputs[block].0[lane];
        // Every input is rectified, so one that is zero passes nothing back.
        if value == 0.0 {
            continue;
        }
        let mut products = Vector::ZERO;
        for (index, gradient) in (input * blocks..).zip(output_gradients) {
            column_gradients[index].add_scaled(value, gradient);
            products.add(&product(columns[index], gradient));
        }
        input_gradients[block].0[lane] += products.sum();
    }
}
