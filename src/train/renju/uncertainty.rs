//! Fitting the predictors of how far a search lands from the network's value.

use rayon::prelude::*;

use super::games::Sample;
use super::model::Pass;
use super::start::in_floats;
use crate::base::Score;
use crate::cpu::{Backend, Cpu, with_widest_token};
use crate::renju::eval::layout::Layout;
use crate::renju::eval::{Dimensions, Predictor, Weights};
use crate::train::least_squares::least_squares;

/// For each side. More would add time and no accuracy.
const MAX_SAMPLES: usize = 100_000;
/// A side with fewer keeps no predictors.
const MIN_SAMPLES: usize = 1000;
/// A game that is more lopsided than this, in points, is hardly worth searching well.
const MAX_LEAD: f32 = 450.0;
/// A win that the search has found counts as a rise of so many points.
const MAX_ERROR: f32 = 600.0;
/// The bias, and the most hidden units.
const TERMS: usize = 1 + Dimensions::LARGEST.hidden;

struct Observation {
    terms: [f32; TERMS],
    /// The search's score less the network's value.
    error: f32,
}

/// Replaces the predictors of `weights` with ones that suit its hidden layer.
pub fn fit_predictors(backend: Backend, weights: &mut Weights, samples: &[Sample]) {
    let fit_side = |side| {
        let samples: Vec<&Sample> = samples.iter().filter(|sample| sample.side() == side).collect();
        let spread = samples.iter().copied().step_by(samples.len() / MAX_SAMPLES + 1);
        let observations = observe(backend, weights, spread);
        [1.0, -1.0].map(|sign| predictor(weights.dimensions, &observations, sign))
    };
    let fitted: Vec<_> = (0..weights.predictors.len()).into_par_iter().map(fit_side).collect();
    weights.predictors.clone_from_slice(&fitted);
}

fn observe<'a>(
    backend: Backend,
    weights: &Weights,
    samples: impl Iterator<Item = &'a Sample<'a>>,
) -> Vec<Observation> {
    let parameters = in_floats(weights);
    let mut pass = Pass::new(Layout::new(weights.dimensions));
    let mut observations = Vec::new();
    for sample in samples {
        with_widest_token!(backend, |cpu| cpu.enter(
            #[inline(always)]
            || pass.forward(&parameters, sample)
        ));
        let value = pass.bits * Score::POINTS_PER_BIT as f32;
        let Some(score) = sample.score().filter(|_| value.abs() < MAX_LEAD) else { continue };
        let mut terms = [0.0; TERMS];
        terms[0] = 1.0;
        for (term, unit) in terms[1..].iter_mut().zip(pass.hidden.iter().flat_map(|block| block.0)) {
            *term = unit;
        }
        observations
            .push(Observation { terms, error: (f32::from(score) - value).clamp(-MAX_ERROR, MAX_ERROR) });
    }
    observations
}

/// Of the errors that have this `sign`.
fn predictor(dimensions: Dimensions, observations: &[Observation], sign: f32) -> Predictor {
    if observations.len() < MIN_SAMPLES {
        return Predictor::zeroed(dimensions);
    }
    let size = |observation: &Observation| (sign * observation.error).max(0.0);
    let mean = (observations.iter().map(size).sum::<f32>() / observations.len() as f32).max(1.0);
    let rows =
        observations.iter().map(|observation| (observation.terms, 100.0 * (size(observation) / mean - 1.0)));
    let fitted = least_squares(rows);
    Predictor::rounded(fitted[0], &fitted[1..=dimensions.hidden])
}
