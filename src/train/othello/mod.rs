//! The rounds of an Othello run: play, fit, calibrate.

mod calibrate;
mod learner;
mod model;
mod samples;
mod selfplay;

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::folder::{self, Folder};
use super::{Error, Observer, Round, fault};
use crate::base::{Random, Shard};
use crate::game::Game;
use crate::othello::eval::network::Network;
use crate::othello::eval::{DISC, Weights};
use crate::othello::{Evaluator, Kernel, Selectivity, Team};
use crate::search::with_own_tables;
use learner::{BATCH, Learner};
use samples::Sample;

/// The rounds that made the built-in weights.
pub const DEFAULT_ROUNDS: &[&str] = &[
    "games=20000,depth=1,exact=6,hindsight=100,epochs=2,window=1",
    "games=20000,depth=1,exact=8,hindsight=100,epochs=2,window=1",
    "games=30000,depth=2,exact=9,hindsight=95,epochs=2,window=1",
    "games=40000,depth=2,exact=10,hindsight=90,epochs=2,window=1",
    "games=100000,depth=2,exact=10,hindsight=85,epochs=2,window=1",
    "games=200000,depth=4,exact=11,hindsight=85,epochs=2,window=1",
    "games=300000,depth=6,exact=13,hindsight=75,epochs=3,window=2",
];

const WEIGHTS: &str = "weights";
const CHECKPOINT: &str = "checkpoint";
const SUMMARY: &str = "summary.json";
/// Small enough to stay in the cache.
const TABLE_BYTES: usize = 1 << 20;
const PEAK_RATE: f32 = 0.012;
const WARM_UP_STEPS: f32 = 40.0;

/// How well a round's weights fit. Errors are root mean squares in discs.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub round: usize,
    /// Distinct positions fitted.
    pub positions: usize,
    /// On this round's held-out games, by the weights before and after it.
    pub error_before: f64,
    pub error: f64,
    /// Likewise, on those of their positions whose labels are exact.
    pub exact_error: f64,
}

pub struct Trainer<'a, K> {
    pub kernel: K,
    pub folder: Folder,
    pub seed: u64,
    pub rounds: &'a [Round],
    pub observer: &'a dyn Observer,
}

/// Runs `work` with an empty table, on the calling thread alone.
fn with_team<K: Kernel, R>(
    kernel: K,
    evaluator: &Evaluator,
    selectivity: Selectivity,
    work: impl FnOnce(Team<K>) -> R,
) -> Result<R, Error> {
    Ok(with_own_tables(TABLE_BYTES, |shared| work(Team { kernel, shared, evaluator, selectivity }))?)
}

impl<K: Kernel> Trainer<'_, K> {
    pub fn weights_file(&self, number: usize) -> PathBuf {
        self.folder.file(number, WEIGHTS)
    }

    /// Does what is left of round `number`, from 1, once the earlier ones are done. A shard only plays its
    /// share of the games, and gets no summary.
    pub fn run_round(&self, number: usize, shard: Option<Shard>) -> Result<Option<Summary>, Error> {
        self.folder.open_round(number, Game::Othello, self.seed, self.rounds[number - 1])?;
        let summary_file = self.folder.file(number, SUMMARY);
        if let Some(summary) = folder::read_json(&summary_file)? {
            return Ok(Some(summary));
        }
        let earlier = self.weights_file(number - 1);
        let mut weights = match number {
            1 => Weights::untrained(),
            _ => Weights::read(&earlier).map_err(|error| fault(&earlier, error))?,
        };
        self.play(number, &Evaluator::new(weights.clone()), shard.unwrap_or(Shard::WHOLE))?;
        if shard.is_some() {
            return Ok(None);
        }

        let round = self.rounds[number - 1];
        let held_out = samples::read(&self.folder.samples(number, 0))?;
        let error_before = self.error(&weights.network, held_out.iter());
        let mut samples = self.gather(number, &held_out)?;
        weights.network = self.fit(number, &mut samples, &held_out)?;
        calibrate::calibrate(self.kernel, &mut weights, round, &held_out, self.observer)?;
        log::debug!("midgame {:?}, endgame {:?}", weights.midgame_spread, weights.endgame_spread);
        folder::write(&self.weights_file(number), &weights.to_bytes())?;

        let exact = held_out.iter().filter(|sample| sample.board.empties() <= round.exact as i32);
        let (error, exact_error) =
            (self.error(&weights.network, held_out.iter()), self.error(&weights.network, exact));
        let summary = Summary { round: number, positions: samples.len(), error_before, error, exact_error };
        folder::write_json(&summary_file, &summary)?;
        Ok(Some(summary))
    }

    fn play(&self, number: usize, evaluator: &Evaluator, shard: Shard) -> Result<(), Error> {
        let round = self.rounds[number - 1];
        let games_of = |part: usize| {
            part * round.games_in_a_part()..((part + 1) * round.games_in_a_part()).min(round.games)
        };
        let is_pending = |part: usize| shard.holds(part) && !self.folder.samples(number, part).exists();
        let pending: Vec<usize> = (0..round.parts()).filter(|&part| is_pending(part)).collect();
        self.observer
            .begin(&format!("round {number}: games"), pending.iter().map(|&part| games_of(part).len()).sum());

        let cursor = AtomicUsize::new(0);
        let play_parts = |_: rayon::BroadcastContext| {
            while let Some(&part) = pending.get(cursor.fetch_add(1, Relaxed)) {
                let mut samples = Vec::new();
                let played = with_team(self.kernel, evaluator, Selectivity::BOLDEST, |team| {
                    for game in games_of(part) {
                        let mut random = Random::at(&[self.seed, number as u64, game as u64]);
                        selfplay::play_game(team, round, &mut random, &mut samples);
                        self.observer.advance(1);
                    }
                });
                let saved =
                    played.and_then(|()| samples::write(&self.folder.samples(number, part), &samples));
                saved.inspect_err(|_| cursor.store(pending.len(), Relaxed))?;
            }
            Ok(())
        };
        rayon::broadcast(play_parts).into_iter().collect()
    }

    fn gather(&self, number: usize, held_out: &[Sample]) -> Result<Vec<Sample>, Error> {
        let window = (1..=number).rev().take(self.rounds[number - 1].window);
        let parts =
            window.flat_map(|round| (1..self.rounds[round - 1].parts()).map(move |part| (round, part)));
        let paths: Vec<PathBuf> = parts.map(|(round, part)| self.folder.samples(round, part)).collect();
        self.observer.begin(&format!("round {number}: merging"), paths.len());
        samples::merge(&paths, held_out, self.observer)
    }

    /// Goes on from the last round's parameters, with a rate that falls to nothing.
    fn fit(&self, number: usize, samples: &mut [Sample], held_out: &[Sample]) -> Result<Network, Error> {
        let checkpoint = self.folder.file(number, CHECKPOINT);
        let mut learner = if checkpoint.exists() {
            Learner::load(&checkpoint)?
        } else if number == 1 {
            Learner::new(&mut Random::at(&[self.seed]))
        } else {
            let mut learner = Learner::load(&self.folder.file(number - 1, CHECKPOINT))?;
            learner.epochs_done = 0;
            learner
        };
        let (epochs, batches) = (self.rounds[number - 1].epochs, samples.len().div_ceil(BATCH));
        for epoch in 0..epochs {
            // Finished epochs are shuffled too, so that a resumed fit sees the same order.
            Random::at(&[self.seed, number as u64, 0, epoch as u64]).shuffle(samples);
            if epoch < learner.epochs_done as usize {
                continue;
            }
            self.observer.begin(&format!("round {number}: epoch {} of {epochs}", epoch + 1), batches);
            let mut squared_error = 0.0;
            for (step, batch) in (epoch * batches..).zip(samples.chunks(BATCH)) {
                let share =
                    ((step + 1) as f32 / WARM_UP_STEPS).min(1.0 - step as f32 / (epochs * batches) as f32);
                squared_error += learner.step(self.kernel, batch, PEAK_RATE * share, epoch as u32);
                self.observer.advance(1);
            }
            learner.epochs_done += 1;
            learner.save(&checkpoint)?;
            let fitted = (squared_error / samples.len() as f64).sqrt();
            log::info!(
                "error {fitted:.3} fitted, {:.3} held out",
                self.error(&learner.network, held_out.iter())
            );
        }
        Ok(learner.network)
    }

    fn error<'s>(&self, network: &Network, samples: impl Iterator<Item = &'s Sample>) -> f64 {
        let (mut sum, mut count) = (0.0, 0);
        for sample in samples {
            let estimate = self.kernel.enter(
                #[inline(always)]
                || network.node(self.kernel, sample.board).estimate,
            );
            sum += f64::from(estimate - i32::from(sample.score)).powi(2);
            count += 1;
        }
        (sum / f64::from(count.max(1))).sqrt().round() / f64::from(DISC)
    }
}
