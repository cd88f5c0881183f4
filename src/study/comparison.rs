//! Scoring some moves of one position at the same depth.

use std::collections::HashMap;

use super::review::Choice;
use super::score::SearchScore;
use crate::base::{Evaluation, Move};
use crate::engine::{Engine, Goal, Query, ResourceError};
use crate::game::Position;
use crate::search::{Certainty, Limits, Report, StopSignal};

/// Divided by the depth, these give the loss that a search can be sure of. `scripts/review_noise.py`
/// checks them.
const NOISE_DISCS: f64 = 64.0;
const NOISE_PERCENT: f64 = 160.0;

pub struct Comparison {
    /// Best first, and never empty.
    pub choices: Vec<Choice>,
    pub depth: u32,
}

impl Comparison {
    /// The best `count` among the moves of `only`, or all if it is empty. The game must not be over.
    pub fn of(
        engine: &mut Engine,
        position: &Position,
        (count, only): (usize, &[Move]),
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Comparison, ResourceError> {
        let mut last_iteration = None;
        let mut margins = HashMap::new();
        let mut remember = |report: &Report| {
            for line in report.lines.iter().filter(|line| line.proof != Certainty::Outcome) {
                margins.insert(line.pv[0], line.score.number());
            }
            last_iteration = Some(report.clone());
        };
        let query = Query { goal: Goal::Solve(count), limits, only: only.to_vec() };
        let at_the_end = engine.search(position, &query, stop, &mut remember)?;
        // An unfinished iteration has searched some moves deeper than others.
        let has_proof = at_the_end.best().proof >= Certainty::Outcome;
        let report = last_iteration.filter(|_| !has_proof).unwrap_or(at_the_end);

        let mut choices = Vec::new();
        for mut line in report.lines {
            // A proven outcome is only a sign, so it takes the last margin if that agrees with it.
            if let (Evaluation::Discs(sign), Certainty::Outcome) = (line.score, line.proof)
                && let Some(&margin) = margins.get(&line.pv[0]).filter(|&margin| sign * margin > 1.0)
            {
                line.score = Evaluation::Discs(margin);
            }
            choices.push(Choice { score: SearchScore::of(&line), line: line.pv });
        }
        Ok(Comparison { choices, depth: report.depth })
    }

    pub fn find(&self, mv: Move) -> Option<&Choice> {
        self.choices.iter().find(|choice| choice.mv() == mv)
    }

    /// `limits`, changed so that a search of another move goes just as far as this one.
    pub fn as_far(&self, limits: Limits) -> Limits {
        const PATIENCE: u32 = 2;
        let best = self.choices[0].score;
        match best.proof {
            // A quick win says nothing about the depth that other moves need.
            _ if best.score.plies_to_end().is_some() => limits,
            Certainty::Selective(percent) => {
                Limits { confidence: Some(percent), ..limits.multiplied(PATIENCE) }
            }
            _ => Limits { depth: Some(self.depth), ..limits.multiplied(PATIENCE) },
        }
    }
}

/// How much of the gap between two scores may be the error of searches to `depth`.
pub fn noise([best, played]: [SearchScore; 2], depth: u32) -> f64 {
    let is_known = |score: SearchScore| match score.score {
        Evaluation::Discs(_) => score.proof == Certainty::Exact,
        _ => score.is_proven(),
    };
    match best.score {
        _ if is_known(best) && is_known(played) => 0.0,
        Evaluation::Discs(_) => NOISE_DISCS / f64::from(depth.max(4)),
        _ => NOISE_PERCENT / f64::from(depth.max(4)),
    }
}
