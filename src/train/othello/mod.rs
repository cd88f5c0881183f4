//! The rounds of an Othello run: play, fit, calibrate.

mod calibrate;
mod learner;
mod model;
mod samples;
mod selfplay;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Course, Error, Round, Run};
use crate::base::{ArchiveError, Random};
use crate::game::Game;
use crate::othello::eval::network::Network;
use crate::othello::eval::{DISC, Weights};
use crate::othello::{Evaluator, Kernel, Selectivity, Team};
use crate::search::with_own_tables;
use learner::Learner;
use samples::Sample;

/// Small enough to stay in the cache.
const TABLE_BYTES: usize = 1 << 20;
const PEAK_RATE: f32 = 0.012;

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

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Summary { round, positions, error_before, error, exact_error } = self;
        write!(
            f,
            "round {round}: {positions} positions, held-out error {error_before:.2} -> {error:.2} discs ({exact_error:.2} on exact labels)"
        )
    }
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

pub struct Othello<K>(pub K);

impl<K: Kernel> Course for Othello<K> {
    const GAME: Game = Game::Othello;
    const ROUNDS: &'static [&'static str] = &[
        "games=20000,depth=1,exact=6,hindsight=100,epochs=2,window=1",
        "games=20000,depth=1,exact=8,hindsight=100,epochs=2,window=1",
        "games=30000,depth=2,exact=9,hindsight=95,epochs=2,window=1",
        "games=40000,depth=2,exact=10,hindsight=90,epochs=2,window=1",
        "games=100000,depth=2,exact=10,hindsight=85,epochs=2,window=1",
        "games=200000,depth=4,exact=11,hindsight=85,epochs=2,window=1",
        "games=300000,depth=6,exact=13,hindsight=75,epochs=3,window=2",
    ];
    type Weights = Weights;
    type Summary = Summary;

    fn weights(path: Option<&Path>) -> Result<Weights, ArchiveError> {
        path.map_or_else(|| Ok(Weights::untrained()), Weights::read)
    }

    fn play(
        &self,
        weights: &Weights,
        round: Round,
        games: impl Iterator<Item = Random>,
    ) -> Result<Vec<u8>, Error> {
        let mut samples = Vec::new();
        with_team(self.0, &Evaluator::new(weights.clone()), Selectivity::BOLDEST, |team| {
            games.for_each(|mut random| selfplay::play_game(team, round, &mut random, &mut samples));
        })?;
        Ok(samples::to_bytes(&samples))
    }

    fn learn(&self, run: &Run, number: usize, mut weights: Weights) -> Result<(Vec<u8>, Summary), Error> {
        let (round, paths) = (run.round(number), run.sample_files(number));
        let held_out = samples::read(&run.held_out_file(number))?;
        let error_before = self.error(&weights.network, held_out.iter());
        run.observer.begin(&format!("round {number}: merging"), paths.len());
        let mut samples = samples::merge(&paths, &held_out, run.observer)?;
        let step = |learner: &mut Learner, batch: &[Sample], share: f32, epoch| {
            learner.step(self.0, batch, PEAK_RATE * share, epoch as u32)
        };
        weights.network = run.fit(number, &mut samples, step)?.network;
        calibrate::calibrate(self.0, &mut weights, round, &held_out, run.observer)?;
        log::debug!("midgame {:?}, endgame {:?}", weights.midgame_spread, weights.endgame_spread);

        let exact = held_out.iter().filter(|sample| sample.board.empties() <= round.exact as i32);
        let (error, exact_error) =
            (self.error(&weights.network, held_out.iter()), self.error(&weights.network, exact));
        Ok((
            weights.to_bytes(),
            Summary { round: number, positions: samples.len(), error_before, error, exact_error },
        ))
    }
}

impl<K: Kernel> Othello<K> {
    fn error<'s>(&self, network: &Network, samples: impl Iterator<Item = &'s Sample>) -> f64 {
        let (mut sum, mut count) = (0.0, 0);
        for sample in samples {
            let estimate = self.0.enter(
                #[inline(always)]
                || network.node(self.0, sample.board).estimate,
            );
            sum += f64::from(estimate - i32::from(sample.score)).powi(2);
            count += 1;
        }
        (sum / f64::from(count.max(1))).sqrt().round() / f64::from(DISC)
    }
}
