//! How far a search is likely to land from the network's value. It is a linear function of the hidden layer.

use super::dimensions::{Dimensions, LANES};
use super::kernel::Kernel;
use super::kernel::row::{ACTIVATION_BITS, Row};
use super::layout::SIDES;

/// The weights are in 128ths of a percentage point.
const WEIGHT_BITS: u32 = 7;
/// No position is taken to be more certain than this.
const LEAST_PERCENT: i32 = 16;

/// The mean rise and the mean fall from the value to a search's score, each as a percentage of the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uncertainty {
    pub upside: u8,
    pub downside: u8,
}

/// Gives the percentage points above the usual. Zeros make every position usual.
#[derive(Clone, PartialEq)]
pub struct Predictor {
    /// In whole percentage points.
    pub bias: i16,
    /// By block of the hidden layer.
    pub weights: Vec<Row>,
}

/// For each side that may be to move, the predictors of the upside and the downside.
pub type Predictors = [[Predictor; 2]; SIDES];

impl Predictor {
    pub fn zeroed(dimensions: Dimensions) -> Predictor {
        Predictor { bias: 0, weights: vec![Row::ZERO; dimensions.hidden_blocks()] }
    }

    /// From a bias and a weight for each hidden unit, all in percentage points.
    pub fn rounded(bias: f32, weights: &[f32]) -> Predictor {
        let round = |weight: f32| (weight * (1 << WEIGHT_BITS) as f32).round() as i16;
        let rows = weights.as_chunks::<LANES>().0.iter().map(|block| Row(block.map(round)));
        Predictor { bias: bias.round() as i16, weights: rows.collect() }
    }

    #[inline(always)]
    pub fn percent(&self, kernel: impl Kernel, hidden: &[Row]) -> u8 {
        let excess = kernel.dot(hidden, &self.weights) >> (ACTIVATION_BITS + WEIGHT_BITS);
        (100 + i32::from(self.bias) + excess).clamp(LEAST_PERCENT, u8::MAX.into()) as u8
    }
}
