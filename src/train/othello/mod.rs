//! The rounds of an Othello run: play, fit, calibrate.

mod calibrate;
mod learner;
mod model;
mod pattern_table;
mod sample_board;
mod samples;
mod selfplay;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Error, Round, Run, Trainer};
use crate::base::{ArchiveError, Random};
use crate::cpu::{Backend, with_token};
use crate::game::Game;
use crate::othello::eval::Weights;
use crate::othello::eval::patterns::Layout;
use crate::othello::{Board, DISC, Evaluator, Family, Position, SearchParams, Selectivity};
use crate::search::with_own_tables;
use learner::Learner;
use sample_board::SampleBoard;
use samples::Sample;
use selfplay::TABLE_BYTES;

const PEAK_RATE: f32 = 0.012;

/// How well a round's weights fit. Errors are root mean squares in discs.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub round: usize,
    /// The positions fitted. A common one counts several times.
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

pub struct Othello {
    pub family: Family,
    pub backend: Backend,
}

impl Trainer for Othello {
    const GAME: Game = Game::Othello;
    type Weights = Weights;
    type Summary = Summary;

    fn name(&self) -> &str {
        self.family.name()
    }

    fn rounds(&self) -> &[&str] {
        match self.family {
            Family::Plain => &[
                "games=20000,depth=1,exact=6,hindsight=100,epochs=2,window=1",
                "games=20000,depth=1,exact=8,hindsight=100,epochs=2,window=1",
                "games=30000,depth=2,exact=9,hindsight=95,epochs=2,window=1",
                "games=40000,depth=2,exact=10,hindsight=90,epochs=2,window=1",
                "games=100000,depth=2,exact=10,hindsight=85,epochs=2,window=1",
                "games=200000,depth=4,exact=11,hindsight=85,epochs=2,window=1",
                "games=300000,depth=6,exact=13,hindsight=75,epochs=3,window=2",
                "games=466000,depth=6,exact=14,hindsight=80,epochs=4,window=1,stages=3,mirrored=1",
                "games=642000,depth=6,exact=14,hindsight=90,blunders=25,epochs=3,window=1",
                "games=366000,depth=6,exact=14,hindsight=90,blunders=25,epochs=3,window=2",
            ],
            Family::Four => &["games=20000,depth=1,exact=12,epochs=200,window=1"],
            Family::Six => &[
                "games=30000,depth=1,exact=9,hindsight=100,epochs=4,window=1",
                "games=50000,depth=2,exact=10,hindsight=90,epochs=3,window=1",
                "games=150000,depth=4,exact=12,hindsight=80,epochs=4,window=1",
            ],
            Family::Blocked | Family::Ten => &[
                "games=10000,depth=1,exact=6,hindsight=100,epochs=3,window=1",
                "games=10000,depth=1,exact=8,hindsight=95,epochs=3,window=1",
                "games=20000,depth=2,exact=9,hindsight=90,epochs=2,window=1",
                "games=50000,depth=2,exact=10,hindsight=85,epochs=3,window=1",
                "games=200000,depth=2,exact=10,hindsight=85,epochs=2,window=1",
            ],
        }
    }

    fn weights(&self, path: Option<&Path>) -> Result<Weights, ArchiveError> {
        path.map_or_else(
            || Ok(Weights::untrained(self.family)),
            |path| Weights::from_bytes(self.family, &std::fs::read(path)?),
        )
    }

    fn built_in(&self, _: Round) -> Vec<u8> {
        Weights::built_in(self.family).to_bytes()
    }

    fn play(
        &self,
        weights: &Weights,
        round: Round,
        games: impl Iterator<Item = Random>,
    ) -> Result<Vec<u8>, Error> {
        match self.family {
            Family::Plain => self.play_as::<Board>(weights, round, games),
            _ => self.play_as::<Position>(weights, round, games),
        }
    }

    fn learn(&self, run: &Run, number: usize, weights: Weights) -> Result<(Vec<u8>, Summary), Error> {
        match self.family {
            Family::Plain => self.learn_as::<Board>(run, number, weights),
            _ => self.learn_as::<Position>(run, number, weights),
        }
    }
}

impl Othello {
    fn play_as<B: SampleBoard>(
        &self,
        weights: &Weights,
        round: Round,
        games: impl Iterator<Item = Random>,
    ) -> Result<Vec<u8>, Error> {
        let evaluator = &Evaluator::new(weights.clone());
        let params = SearchParams { evaluator, backend: self.backend, selectivity: Selectivity::MIDGAME };
        let with_geometry = |mut random| (selfplay::choose_geometry(self.family, &mut random), random);
        let (mut games, mut samples) = (games.map(with_geometry).peekable(), Vec::<Sample<B>>::new());
        // The tables know nothing of blocks, so each geometry needs fresh ones.
        while let Some(&(geometry, _)) = games.peek() {
            let table_bytes = if self.family == Family::Plain { TABLE_BYTES } else { 0 };
            with_own_tables(table_bytes, |shared| {
                while let Some((_, mut random)) = games.next_if(|game| game.0 == geometry) {
                    selfplay::play_game(shared, params, geometry, round, &mut random, &mut samples);
                }
            })?;
        }
        Ok(samples::to_bytes(&samples))
    }

    fn learn_as<B: SampleBoard>(
        &self,
        run: &Run,
        number: usize,
        mut weights: Weights,
    ) -> Result<(Vec<u8>, Summary), Error> {
        let (round, paths) = (run.round(number), run.sample_files(number));
        let mut held_out_games = Vec::new();
        for path in run.held_out_files(number) {
            held_out_games.extend(samples::read::<B>(&path, self.family)?);
        }
        let mut held_out = held_out_games.clone();
        run.observer.begin(&format!("round {number}: merging"), paths.len());
        let mut samples = samples::merge(&paths, self.family, &mut held_out, run.observer)?;
        let error_before = error(&weights, held_out.iter());
        let peak_rate = PEAK_RATE * round.rate.unwrap_or(100) as f32 / 100.0;
        let step = |learner: &mut Learner, batch: &[Sample<B>], share: f32, epoch| {
            with_token!(self.backend, |kernel| learner.step(kernel, batch, peak_rate * share, epoch as u32))
        };
        let mut architecture = round.resize.architecture(weights.network.architecture);
        architecture.mirrored &= self.family == Family::Plain;
        let new = |random: &mut Random| Learner::new(Layout::of(self.family), architecture, random);
        let learner = if architecture != weights.network.architecture {
            run.fit_from(number, new(&mut Random::at(&[run.seed])), &mut samples, step)?
        } else if run.fits_from_weights(number) {
            run.fit(number, |random| new(random).adopting(&weights.network), &mut samples, step)?
        } else {
            run.fit(number, new, &mut samples, step)?
        };
        weights.network = learner.network;
        calibrate::calibrate(self.backend, &mut weights, round, &held_out_games, run.observer)?;
        log::debug!("midgame {:?}, endgame {:?}", weights.midgame_error, weights.endgame_error);

        let exact =
            held_out.iter().filter(|sample| sample.board.position().empties() as usize <= round.exact);
        let (error, exact_error) = (error(&weights, held_out.iter()), error(&weights, exact));
        Ok((
            weights.to_bytes(),
            Summary { round: number, positions: samples.len(), error_before, error, exact_error },
        ))
    }
}

fn error<'s, B: SampleBoard + 's>(weights: &Weights, samples: impl Iterator<Item = &'s Sample<B>>) -> f64 {
    let (evaluator, mut sum, mut count) = (Evaluator::new(weights.clone()), 0.0, 0);
    for sample in samples {
        sum += f64::from(evaluator.evaluate(&sample.board.position()).points() - i32::from(sample.score))
            .powi(2);
        count += 1;
    }
    (sum / f64::from(count.max(1))).sqrt().round() / f64::from(DISC)
}

#[cfg(any(fuzzing, test))]
pub fn count_samples(path: &Path) -> usize {
    fn count<B: SampleBoard>(path: &Path, family: Family) -> usize {
        let samples = samples::read::<B>(path, family).unwrap_or_default();
        samples
            .iter()
            .map(|sample| sample.board.canonical().inputs(crate::cpu::Portable, 0))
            .collect::<Vec<_>>()
            .len()
    }
    let others = Family::ALL.into_iter().filter(|&family| family != Family::Plain);
    count::<Board>(path, Family::Plain) + others.map(|family| count::<Position>(path, family)).sum::<usize>()
}
