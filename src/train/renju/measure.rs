//! How well weights fit the games that were held out.

use super::games::{Game, Sample};
use super::math::win_rate;
use super::model::Pass;
use super::start::in_floats;
use crate::cpu::{Backend, Cpu, with_widest_token};
use crate::renju::eval::Weights;
use crate::renju::eval::layout::Layout;

pub struct Quality {
    /// The root mean square, in win rate.
    pub error: f64,
    /// How often the policy's first move is the search's, and its mean surprise at that move.
    pub policy_accuracy: f64,
    pub policy_bits: f64,
}

fn rounded_mean(total: f64, count: usize) -> f64 {
    rounded(total / count.max(1) as f64)
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

pub fn quality(backend: Backend, weights: &Weights, samples: &[Sample]) -> Quality {
    let parameters = in_floats(weights);
    let mut pass = Pass::new(Layout::new(weights.dimensions));
    let (mut squared_error, mut hits, mut bits, mut choices) = (0.0, 0.0, 0.0, 0);
    for sample in samples {
        with_widest_token!(backend, |cpu| cpu.enter(
            #[inline(always)]
            || pass.forward(&parameters, sample)
        ));
        squared_error += f64::from(win_rate(pass.bits) - sample.label).powi(2);
        if let Some((surprise, accuracy)) = pass.policy_result() {
            hits += f64::from(accuracy);
            bits += f64::from(surprise);
            choices += 1;
        }
    }
    Quality {
        error: rounded((squared_error / samples.len().max(1) as f64).sqrt()),
        policy_accuracy: rounded_mean(hits, choices),
        policy_bits: rounded_mean(bits, choices),
    }
}

/// The mean gap between the win rates that the searches gave and the results, by tenths of the range.
pub fn calibration_error(games: &[Game]) -> f64 {
    let (mut gaps, mut count) = ([0.0_f64; 10], 0);
    for (forecast, result) in games.iter().flat_map(Game::forecasts) {
        gaps[((forecast * 10.0) as usize).min(9)] += f64::from(forecast - result);
        count += 1;
    }
    rounded_mean(gaps.iter().map(|gap| gap.abs()).sum(), count)
}
