//! The sums over a match's games. They do not depend on the order in which the games finished.

use std::collections::BTreeMap;
use std::time::Duration;

use super::journal::Match;
use super::rating::{HeadToHead, ratings};
use super::result::Reason;
use super::stats::{Pentanomial, SprtState, elo_of};
use crate::base::{Color, Shard};

/// One engine's results against one opponent, or against all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Performance {
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub pairs: Pentanomial,
}

impl Performance {
    pub fn add_game(&mut self, half_points: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
    }

    pub fn games(&self) -> usize {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// From 0 to 1; not a number before the first game.
    pub fn score(&self) -> f64 {
        self.points() / self.games() as f64
    }

    /// From the complete pairs; infinite for a clean sweep.
    pub fn elo(&self) -> Option<f64> {
        self.pairs.mean().map(elo_of)
    }
}

#[derive(Clone, Default)]
pub struct Standing {
    pub name: String,
    pub total: Performance,
    /// By opponent.
    pub against: Vec<Performance>,
    /// On one scale with the others'; none before its first game.
    pub rating: Option<f64>,
    /// Othello: the sum of its margins in the games that were played out, and their number.
    margins: (i64, usize),
    pub cpu: Duration,
    /// The games lost by a fault of the program.
    pub faults: BTreeMap<Reason, usize>,
}

impl Standing {
    /// Othello: the mean margin in the games that were played out, if any was.
    pub fn discs(&self) -> Option<f64> {
        let (sum, games) = self.margins;
        (games > 0).then(|| sum as f64 / games as f64)
    }

    fn head_to_head(&self) -> Vec<HeadToHead> {
        self.against
            .iter()
            .map(|met| HeadToHead { points: met.points(), games: met.games() as f64 })
            .collect()
    }
}

pub struct Standings {
    /// In the order given on the command line.
    pub engines: Vec<Standing>,
    pub endings: BTreeMap<Reason, usize>,
    pub played: usize,
    /// Planned and not played.
    pub missing: usize,
    /// `None` in a shard, which sees only some of the pairs.
    pub sprt: Option<SprtState>,
}

impl Standings {
    pub fn of(games: &Match) -> Standings {
        let setup = &games.plan.setup;
        let against = vec![Performance::default(); setup.engines.len()];
        let blank =
            |name: &String| Standing { name: name.clone(), against: against.clone(), ..Standing::default() };
        let mut engines: Vec<Standing> = setup.engines.iter().map(|engine| blank(&engine.name)).collect();
        let mut endings = BTreeMap::new();

        for result in games.results.values() {
            *endings.entry(result.reason).or_default() += 1;
            let seats = result.engines(setup);
            // A pair is counted at its first game.
            let pair = games.half_points_of_pair(result.game / 2).filter(|_| result.game.is_multiple_of(2));
            for color in Color::BOTH {
                let standing = &mut engines[seats[color.index()]];
                standing.cpu += Duration::from_micros(result.cpu_micros[color.index()]);
                if result.reason.is_fault() && result.winner == Some(!color) {
                    *standing.faults.entry(result.reason).or_default() += 1;
                }
                if let Some(margin) = result.margin {
                    standing.margins.0 +=
                        i64::from(if result.winner == Some(color) { margin } else { -margin });
                    standing.margins.1 += 1;
                }
                let is_first_engine = color == result.first_engines_color();
                let own_pair = pair.map(|of_first| if is_first_engine { of_first } else { 4 - of_first });
                let opponent = seats[(!color).index()];
                for performance in [&mut standing.total, &mut standing.against[opponent]] {
                    performance.add_game(result.half_points(color));
                    if let Some(half_points) = own_pair {
                        performance.pairs.0[half_points] += 1;
                    }
                }
            }
        }
        let head_to_head: Vec<_> = engines.iter().map(Standing::head_to_head).collect();
        for (engine, rating) in engines.iter_mut().zip(ratings(&head_to_head)) {
            engine.rating = rating;
        }
        Standings {
            engines,
            endings,
            played: games.results.len(),
            missing: games.pending().len(),
            sprt: sprt_of(games),
        }
    }
}

pub fn sprt_of(games: &Match) -> Option<SprtState> {
    let mut state = SprtState::new(games.plan.sprt.filter(|_| games.plan.shard == Shard::WHOLE)?);
    state.advance(|pair| games.half_points_of_pair(pair));
    Some(state)
}
