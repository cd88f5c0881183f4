//! The network's gradient for one sample.
//!
//! The forward pass reads the rounded rows that the engine will use, so the fit makes up for their
//! rounding. Sums are taken in a fixed order, so it gives the same bits on every processor.

use crate::othello::eval::network::{
    ACTIVATION_BITS, Head, Network, OUTPUT_DISCS, Row, WEIGHT_BITS, WIDTH, pool, side_sums,
};
use crate::othello::eval::patterns::{Inputs, SIDES};
use crate::train::adam::Vector;

/// The weights of each pooling, and then a vector that starts with the bias.
pub type FloatHead = [Vector; 3];

const ACTIVATION_ONE: f32 = (1 << ACTIVATION_BITS) as f32;
/// Errors beyond this many discs count only linearly (Huber's loss).
const OUTLIER_DISCS: f32 = 10.0;

/// One sample's share of the rows' gradient.
#[derive(Clone, Copy)]
pub struct SampleGradient {
    /// The gradient of each side's sum.
    pub sides: [Vector; SIDES],
    pub inputs: Inputs,
    /// In discs.
    pub error: f32,
}

/// Adds the head's share of the gradient to `head_gradient`, and returns the rest.
#[inline(always)]
pub fn sample_gradient(
    network: &Network,
    (head, head_gradient): (&FloatHead, &mut FloatHead),
    inputs: Inputs,
    discs: f32,
) -> SampleGradient {
    let sums = side_sums(network.rows_for(&inputs), &inputs, network.architecture.mirrored);
    let pooled = pool(&sums);
    let (mut activations, mut terms) = ([Vector::ZERO; 2], Vector::ZERO);
    for half in 0..2 {
        for (unit, activation) in pooled[half].into_iter().enumerate() {
            activations[half].0[unit] = f32::from(activation) / ACTIVATION_ONE;
            terms.0[unit] += activations[half].0[unit] * head[half].0[unit];
        }
    }
    let error = (terms.sum() + head[2].0[0]) * OUTPUT_DISCS as f32 - discs;

    let slope = error.clamp(-OUTLIER_DISCS, OUTLIER_DISCS) / OUTPUT_DISCS as f32;
    head_gradient[0].add_scaled(slope, &activations[0]);
    head_gradient[1].add_scaled(slope, &activations[1]);
    head_gradient[2].0[0] += slope;
    let mut sides = [Vector::ZERO; SIDES];
    for (side, sum) in sides.iter_mut().zip(&sums) {
        for unit in 0..WIDTH {
            let (each, all) = (head[0].0[unit], head[1].0[unit]);
            side.0[unit] = slope
                * (if sum[unit] > 0 { each } else { 0.0 } + if pooled[1][unit] > 0 { all } else { 0.0 });
        }
    }
    SampleGradient { sides, inputs, error }
}

#[inline(always)]
pub fn round_row(values: &Vector) -> Row {
    // Adding this leaves the nearest integer in the low bits, in a way that vectorises.
    const ROUNDER: f32 = (3 << 22) as f32;
    let mut row = Row([0; WIDTH]);
    for (rounded, value) in row.0.iter_mut().zip(values.0) {
        *rounded = ((value * ACTIVATION_ONE).clamp(-127.0, 127.0) + ROUNDER).to_bits() as i8;
    }
    row
}

pub fn round_head(head: &FloatHead) -> Head {
    let scaled = |value: f32, bits: i32| (value * (1 << bits) as f32).round();
    Head {
        weights: [0, 1].map(|half| head[half].0.map(|weight| scaled(weight, WEIGHT_BITS) as i16)),
        bias: scaled(head[2].0[0], WEIGHT_BITS + ACTIVATION_BITS) as i32,
    }
}

pub fn unround_row(row: &Row) -> Vector {
    Vector(row.0.map(|weight| f32::from(weight) / ACTIVATION_ONE))
}

pub fn unround_head(head: &Head) -> FloatHead {
    let one = (1 << WEIGHT_BITS) as f32;
    let [each, all] = head.weights.map(|half| Vector(half.map(|weight| f32::from(weight) / one)));
    let mut bias = Vector::ZERO;
    bias.0[0] = head.bias as f32 / one / ACTIVATION_ONE;
    [each, all, bias]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::othello::eval::Weights;
    use crate::othello::eval::network::Architecture;
    use crate::othello::{Board, DISC, Evaluator, Family, Geometry, Position};

    fn position() -> Position {
        Position::from_board::<u64>(
            Geometry::PLAIN,
            Board { player: 0x0000_2438_1c0a_0100, opponent: 0x0010_1844_2034_0c04 },
        )
    }

    fn parameters() -> (Network, FloatHead) {
        let mut random = Random(1);
        let mut vector = || Vector(std::array::from_fn(|_| random.within(0.2)));
        let (mut network, head) = (Network::zeroed(Architecture::SIMPLEST), [vector(), vector(), vector()]);
        network.rows[0].fill_with(|| round_row(&vector()));
        network.heads.fill(round_head(&head));
        (network, head)
    }

    fn error(network: &Network, head: &FloatHead, discs: f32) -> f32 {
        sample_gradient(network, (head, &mut [Vector::ZERO; 3]), Inputs::of(&position()), discs).error
    }

    #[test]
    fn the_engine_agrees_with_the_trainer() {
        let (network, head) = parameters();
        let static_eval =
            Evaluator::new(Weights { network: network.clone(), ..Weights::untrained(Family::Plain) })
                .evaluate(&position())
                .points();
        assert!(static_eval.abs() > DISC);
        assert!(error(&network, &head, static_eval as f32 / DISC as f32).abs() < 0.05);
    }

    #[test]
    fn gradients_match_finite_differences() {
        let (mut network, mut head) = parameters();
        let (discs, mut gradient) = (error(&network, &head, 0.0) - 4.0, [Vector::ZERO; 3]);
        let sample = sample_gradient(&network, (&head, &mut gradient), Inputs::of(&position()), discs);
        let slope =
            |after: f32, step: f32| (after - sample.error) / step * sample.error / OUTPUT_DISCS.pow(2) as f32;
        let row = usize::from(sample.inputs.patterns.rows()[2][1]);
        for unit in 0..WIDTH {
            for part in 0..3 {
                head[part].0[unit] += 0.01;
                assert!((slope(error(&network, &head, discs), 0.01) - gradient[part].0[unit]).abs() < 1e-3);
                head[part].0[unit] -= 0.01;
            }
            // Downwards, since a sum of exactly zero counts as switched off.
            network.rows[0][row].0[unit] -= 1;
            assert!(
                (slope(error(&network, &head, discs), -1.0 / ACTIVATION_ONE) - sample.sides[1].0[unit]).abs()
                    < 1e-3
            );
            network.rows[0][row].0[unit] += 1;
        }
    }
}
