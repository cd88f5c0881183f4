//! The evaluation and the move policy: a small quantised network over line patterns, made by `monoku train`.

mod accumulator;
mod kernel;
pub mod layout;
#[cfg(test)]
mod tests;
pub mod view;
mod weights;

pub use accumulator::{Accumulator, BIT};
pub use weights::{WEIGHT_BITS, Weights};

use std::array;
use std::sync::{LazyLock, OnceLock};

use super::cell::Direction;
use super::pattern::Patterns;
use super::rule::Rule;
use crate::base::Color;
use kernel::{Matrix, Row};
use layout::{FLAGS, WIDTH};
use view::{ORDERED_VIEWS, View};

/// Rows, and all that is computed from them, are in units of 2^-7.
const ACTIVATION_BITS: u32 = 7;

struct Head {
    hidden: Matrix,
    hidden_bias: Row,
    flags: [Row; FLAGS],
    policy: Matrix,
    policy_bias: Row,
    value: Row,
}

/// The weights laid out for one rule set.
pub struct Network {
    /// By whether the line is diagonal, colour and view. The first half of each is as Black sees it.
    rows: Box<[Row; 4 * ORDERED_VIEWS]>,
    /// By the colour to move.
    heads: [Head; 2],
    /// For the policy's single terms.
    parameters: Vec<i16>,
}

impl Network {
    fn new(weights: &Weights, rule: Rule) -> Network {
        let mut rows = vec![Row::ZERO; 4 * ORDERED_VIEWS];
        let tables = [Direction::Row, Direction::Rising]
            .into_iter()
            .flat_map(|line| Color::BOTH.map(|color| (line, color)));
        for ((direction, color), rows) in tables.zip(rows.chunks_mut(ORDERED_VIEWS)) {
            for view in View::all() {
                let shape = Patterns::of(rule).shape(view.window(color), color);
                let Some(parts) = layout::row(rule, color, direction, view, shape) else { continue };
                let sum =
                    |lane: usize| parts.iter().map(|&part| i32::from(weights.0[part][lane])).sum::<i32>();
                let shift = WEIGHT_BITS - ACTIVATION_BITS;
                rows[view.ordered()] =
                    Row(array::from_fn(|lane| ((sum(lane) + (1 << (shift - 1))) >> shift) as i16))
                        .seen_by(color);
            }
        }
        let head = |mover| {
            let vectors = &weights.0[layout::head(rule, mover)..];
            Head {
                hidden: Matrix::from_columns(&vectors[layout::HIDDEN_COLUMNS..][..WIDTH]),
                hidden_bias: Row(vectors[layout::HIDDEN_BIAS]),
                flags: array::from_fn(|flag| Row(vectors[layout::FLAG_ROWS + flag])),
                policy: Matrix::from_columns(&vectors[layout::POLICY_COLUMNS..][..WIDTH]),
                policy_bias: Row(vectors[layout::POLICY_BIAS]),
                value: Row(vectors[layout::VALUE_WEIGHTS]),
            }
        };
        let rows = rows.try_into().expect("the length is that of the array");
        Network { rows, heads: Color::BOTH.map(head), parameters: weights.0.as_flattened().to_vec() }
    }
}

/// Weights made ready for searching, for each rule set when it is first played.
pub struct Evaluator {
    weights: Weights,
    networks: [OnceLock<Network>; Rule::ALL.len()],
}

impl Evaluator {
    pub fn new(weights: Weights) -> Evaluator {
        Evaluator { weights, networks: Default::default() }
    }

    /// Unpacked at the first call.
    pub fn built_in() -> &'static Evaluator {
        static BUILT_IN: LazyLock<Evaluator> = LazyLock::new(|| Evaluator::new(Weights::built_in()));
        &BUILT_IN
    }

    fn network(&self, rule: Rule) -> &Network {
        self.networks[rule as usize].get_or_init(|| Network::new(&self.weights, rule))
    }
}
