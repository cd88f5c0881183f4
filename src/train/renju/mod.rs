//! A round of five in a row: a network learns one rule, or all of them from a mix of their games.

mod choice;
mod dense;
mod games;
mod gradient;
mod learner;
mod links;
mod math;
mod measure;
mod mixing;
mod model;
mod planes;
mod points;
mod relabel;
mod selfplay;
mod sites;
mod start;
#[cfg(test)]
mod tests;
mod tiles;
mod uncertainty;

use std::fmt;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::round::RuleGroup;
use super::{Error, Round, Run, Trainer, folder};
use crate::base::{ArchiveError, Random};
use crate::cpu::{Backend, with_widest_token};
use crate::game::Game;
use crate::renju::eval::layout::Layout;
use crate::renju::eval::{Evaluator, Weights};
use crate::renju::{Nnue, Rule};
use crate::search::with_own_tables;
use choice::samples_to_fit;
use games::Sample;
use learner::Learner;
use measure::{calibration_error, quality};

/// Made afresh for each game, since games differ in their rules.
const TABLE_BYTES: usize = 1 << 19;

/// On this round's held-out games.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    round: usize,
    /// Fitted.
    positions: usize,
    /// By the weights before the round. The rest are as in [`measure`].
    error_before: f64,
    error: f64,
    policy_accuracy: f64,
    policy_bits: f64,
    calibration_error: f64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Summary { round, positions, error_before, error, policy_accuracy, .. } = self;
        let percent = 100.0 * policy_accuracy;
        write!(
            f,
            "round {round}: {positions} positions, held-out error {error_before:.3} -> {error:.3}, {percent:.1}% of moves foreseen"
        )
    }
}

/// Each file's games of the rules that `round` is for.
fn read_parts(paths: &[PathBuf], round: Round) -> Result<Vec<Vec<games::Game>>, Error> {
    let read = |path: &PathBuf| {
        let mut games = games::read(path)?;
        games.retain(|game| round.includes(game.rule));
        Ok(games)
    };
    paths.par_iter().map(read).collect()
}

pub struct Renju(pub Backend);

impl Renju {
    pub fn write_planes(&self, file: &Path, output: &mut impl Write) -> Result<(), Error> {
        planes::write(&planes::blocks(&games::read(file)?)?, output).map_err(Error::Teacher)
    }

    /// Saves the games of one file in another with a teacher's labels, and with walks from `percent` of their open
    /// positions.
    pub fn relabel(
        &self,
        [from, to]: [&Path; 2],
        percent: usize,
        seed: u64,
        questions: &mut impl Write,
        teacher: &mut impl Read,
    ) -> Result<(), Error> {
        let nnue = Nnue { evaluator: Evaluator::built_in(), backend: self.0 };
        let walks = (nnue, percent, &mut Random::at(&[seed]));
        let games =
            relabel::relabel(games::read(from)?, walks, questions, teacher).map_err(Error::Teacher)?;
        folder::write(to, &games::to_bytes(&games))
    }
}

impl Trainer for Renju {
    const GAME: Game = Game::RENJU;
    type Weights = Weights;
    type Summary = Summary;

    fn name(&self) -> &str {
        Game::RENJU.name()
    }

    fn rounds(&self) -> &[&str] {
        &[
            "games=1500,nodes=200,hindsight=90,epochs=6,window=1",
            "games=2000,nodes=300,hindsight=80,epochs=6,window=1",
            "games=4000,nodes=500,hindsight=70,epochs=5,window=1",
            "games=6000,nodes=800,hindsight=60,epochs=6,window=2",
            "games=12000,nodes=1200,hindsight=60,epochs=6,window=2",
            "games=12000,nodes=1500,hindsight=70,epochs=10,window=2",
            "games=24000,nodes=1500,hindsight=70,epochs=8,window=3",
            "games=70000,nodes=3000,hindsight=70,epochs=3,window=1,regions=1,mixing=1",
            "games=29000,nodes=3000,hindsight=70,epochs=3,window=2",
            "games=55000,nodes=3000,hindsight=60,epochs=3,rate=60,window=1,tiles=2",
            "games=57000,nodes=3000,hindsight=60,epochs=4,rate=50,window=2",
            "games=155500,nodes=1500,hindsight=70,epochs=3,rate=50,window=3",
            "games=26000,nodes=1500,hindsight=92,epochs=1,rate=50,window=4",
            "games=30000,nodes=1500,hindsight=93,epochs=1,rate=60,window=5",
            "games=82500,nodes=1500,hindsight=93,epochs=2,rate=40,window=1",
        ]
    }

    fn weights(&self, path: Option<&Path>) -> Result<Weights, ArchiveError> {
        path.map_or_else(|| Ok(Weights::untrained()), |path| Weights::from_bytes(&std::fs::read(path)?))
    }

    fn built_in(&self, round: Round) -> Vec<u8> {
        Weights::built_in(round.rule.map_or(Rule::Renju, RuleGroup::usual_rule)).to_bytes()
    }

    fn play(
        &self,
        weights: &Weights,
        round: Round,
        games: impl Iterator<Item = Random>,
    ) -> Result<Vec<u8>, Error> {
        let nnue = Nnue { evaluator: &Evaluator::new(weights.clone()), backend: self.0 };
        let play = |mut random| {
            with_own_tables(TABLE_BYTES, |shared| {
                selfplay::play_with_branches(shared, nnue, round, &mut random)
            })
        };
        Ok(games::to_bytes(&games.map(play).collect::<Result<Vec<_>, _>>()?.concat()))
    }

    fn learn(&self, run: &Run, number: usize, earlier: Weights) -> Result<(Vec<u8>, Summary), Error> {
        let hindsight = run.round(number).hindsight;
        let parts = read_parts(&run.sample_files(number), run.round(number))?;
        let by_part = parts.par_iter().map(|games| samples_to_fit(games, hindsight));
        let mut samples = by_part.collect::<Result<Vec<_>, _>>()?.concat();

        let rate = run.round(number).rate.unwrap_or(100) as f32 / 100.0;
        let step = |learner: &mut Learner, batch: &[Sample], share: f32, _| {
            with_widest_token!(self.0, |cpu| learner.step(cpu, batch, rate * share))
        };
        let layout = Layout::new(run.round(number).resize.applied_to(earlier.dimensions));
        // A checkpoint suits only a network of its own dimensions.
        let learner = if run.fits_from_weights(number)
            || (number > 1 && layout.dimensions != earlier.dimensions)
        {
            let parameters =
                start::resized_parameters(&earlier, &layout, &mut Random::at(&[run.seed, number as u64]));
            run.fit_from(number, Learner::new(layout, parameters), &mut samples, step)?
        } else {
            let new =
                |random: &mut Random| Learner::new(layout.clone(), start::random_parameters(&layout, random));
            run.fit(number, new, &mut samples, step)?
        };
        let mut weights = learner.weights();
        uncertainty::fit_predictors(self.0, &mut weights, &samples);

        let games = read_parts(&run.held_out_files(number), run.round(number))?.concat();
        let held_out = samples_to_fit(&games, hindsight)?;
        let (before, after) =
            rayon::join(|| quality(self.0, &earlier, &held_out), || quality(self.0, &weights, &held_out));
        let summary = Summary {
            round: number,
            positions: samples.len(),
            error_before: before.error,
            error: after.error,
            policy_accuracy: after.policy_accuracy,
            policy_bits: after.policy_bits,
            calibration_error: calibration_error(&games),
        };
        Ok((weights.to_bytes(), summary))
    }
}

#[cfg(any(fuzzing, test))]
pub fn count_samples(path: &Path) -> usize {
    let games = games::read(path).unwrap_or_default();
    let samples = games.iter().flat_map(|game| game.samples(50));
    samples.map(|sample| (sample.position(), sample.last_moves(), sample.best())).collect::<Vec<_>>().len()
}
