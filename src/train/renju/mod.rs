//! A round of five in a row: one network learns all the rule sets from a mix of their games.

mod games;
mod learner;
mod model;
mod selfplay;

use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::Vector;
use super::{Error, Round, Run, Trainer};
use crate::base::{ArchiveError, Random};
use crate::cpu::{Backend, with_token};
use crate::game::Game;
use crate::renju::Player;
use crate::renju::eval::{Evaluator, WEIGHT_BITS, Weights};
use crate::search::with_own_tables;
use games::Sample;
use learner::Learner;
use model::{Pass, win_rate};

/// Made afresh for each game, since games differ in their rules.
const TABLE_BYTES: usize = 1 << 19;

/// On this round's held-out games.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    round: usize,
    /// Fitted.
    positions: usize,
    /// Root mean squares in win rate, by the weights before and after the round.
    error_before: f64,
    error: f64,
    /// How often the policy's first move is the search's, and its mean surprise at that move.
    policy_accuracy: f64,
    policy_bits: f64,
    /// The mean gap between the win rates that the searches gave and the results, by tenths of the range.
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

pub struct Renju(pub Backend);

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
        ]
    }

    fn weights(&self, path: Option<&Path>) -> Result<Weights, ArchiveError> {
        path.map_or_else(|| Ok(Weights::untrained()), Weights::read)
    }

    fn built_in(&self) -> Vec<u8> {
        Weights::built_in().to_bytes()
    }

    fn play(
        &self,
        weights: &Weights,
        round: Round,
        games: impl Iterator<Item = Random>,
    ) -> Result<Vec<u8>, Error> {
        let player = Player { evaluator: &Evaluator::new(weights.clone()), backend: self.0 };
        let play = |mut random| {
            with_own_tables(TABLE_BYTES, |shared| selfplay::play_game(shared, player, round, &mut random))
        };
        Ok(games::to_bytes(&games.map(play).collect::<Result<Vec<_>, _>>()?))
    }

    fn learn(&self, run: &Run, number: usize, earlier: Weights) -> Result<(Vec<u8>, Summary), Error> {
        let hindsight = run.round(number).hindsight;
        let parts = run
            .sample_files(number)
            .par_iter()
            .map(|path| games::read(path))
            .collect::<Result<Vec<_>, _>>()?;
        let mut samples: Vec<Sample> =
            parts.iter().flatten().flat_map(|game| game.samples(hindsight)).collect();
        let step = |learner: &mut Learner, batch: &[Sample], share, _| {
            with_token!(self.0, |cpu| learner.step(cpu, batch, share))
        };
        let new = |random: &mut Random| {
            let mut learner = Learner::new(random);
            if run.fits_from_weights(number) {
                learner.adopt(&in_floats(&earlier));
            }
            learner
        };
        let weights = run.fit(number, new, &mut samples, step)?.weights();

        let games = games::read(&run.held_out_file(number))?;
        let held_out: Vec<Sample> = games.iter().flat_map(|game| game.samples(hindsight)).collect();
        let ([error_before, ..], [error, policy_accuracy, policy_bits]) =
            rayon::join(|| measure(&earlier, &held_out), || measure(&weights, &held_out));
        let calibration_error = calibration_error(&games);
        let summary = Summary {
            round: number,
            positions: samples.len(),
            error_before,
            error,
            policy_accuracy,
            policy_bits,
            calibration_error,
        };
        Ok((weights.to_bytes(), summary))
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

fn in_floats(weights: &Weights) -> Vec<Vector> {
    weights
        .0
        .iter()
        .map(|vector| Vector(vector.map(|weight| f32::from(weight) / (1 << WEIGHT_BITS) as f32)))
        .collect()
}

/// The value's error, and the policy's accuracy and surprise.
fn measure(weights: &Weights, samples: &[Sample]) -> [f64; 3] {
    let (parameters, mut pass) = (in_floats(weights), Pass::default());
    let (mut squares, mut hits, mut bits, mut choices) = (0.0, 0.0, 0.0, 0.0_f64);
    for sample in samples {
        pass.forward(&parameters, sample);
        squares += f64::from(win_rate(pass.bits) - sample.label).powi(2);
        if let Some((probability, is_first)) = pass.policy_result() {
            (hits, bits, choices) =
                (hits + f64::from(is_first), bits - f64::from(probability).log2(), choices + 1.0);
        }
    }
    [(squares / samples.len().max(1) as f64).sqrt(), hits / choices.max(1.0), bits / choices.max(1.0)]
        .map(rounded)
}

fn calibration_error(games: &[games::Game]) -> f64 {
    let (mut gaps, mut count) = ([0.0_f64; 10], 0);
    for (forecast, result) in games.iter().flat_map(games::Game::forecasts) {
        gaps[((forecast * 10.0) as usize).min(9)] += f64::from(forecast - result);
        count += 1;
    }
    rounded(gaps.iter().map(|gap| gap.abs()).sum::<f64>() / f64::from(count.max(1)))
}

#[cfg(any(fuzzing, test))]
pub fn count_samples(path: &Path) -> usize {
    let games = games::read(path).unwrap_or_default();
    let samples = games.iter().flat_map(|game| game.samples(50));
    samples.map(|sample| (sample.position(), sample.last_moves(), sample.best())).collect::<Vec<_>>().len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Score;
    use crate::renju::Board;
    use crate::renju::eval::Accumulator;

    fn some_games() -> Vec<games::Game> {
        let (player, round) = (Player::built_in(), Round::parse("nodes=100", Game::RENJU).unwrap());
        let play =
            |game| with_own_tables(0, |shared| selfplay::play_game(shared, player, round, &mut Random(game)));
        (0..12).map(|game| play(game).unwrap()).filter(|game| !game.rule.is_caro()).collect()
    }

    #[test]
    fn the_search_s_integers_give_the_trainer_s_values() {
        let (parameters, mut pass) = (in_floats(&Weights::built_in()), Pass::default());
        for sample in some_games().iter().flat_map(|game| game.samples(0)) {
            pass.forward(&parameters, &sample);
            let board = Board::new(&sample.position());
            let points = Accumulator::new(Evaluator::built_in(), Backend::PORTABLE, &board).evaluate(&board);
            let rounded = win_rate(points as f32 / Score::POINTS_PER_BIT as f32);
            assert!((rounded - win_rate(pass.bits)).abs() < 0.05, "{points} against {} bits", pass.bits);
        }
    }

    #[test]
    fn steps_on_one_batch_learn_its_values_and_moves() {
        let games = some_games();
        let samples: Vec<Sample> = games.iter().flat_map(|game| game.samples(0)).collect();
        let mut learner = Learner::new(&mut Random(1));
        let [error_before, ..] = measure(&Weights::untrained(), &samples);
        for step in 0..200 {
            with_token!(Backend::detect(), |cpu| learner.step(cpu, &samples, (step as f32 / 80.0).min(0.5)));
        }
        let [error, accuracy, _] = measure(&learner.weights(), &samples);
        assert!(error < error_before / 3.0 && accuracy > 0.8, "{error_before} {error} {accuracy}");
    }
}
