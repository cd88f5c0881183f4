//! What a match consists of, and which game has which number.
//!
//! Games `2p` and `2p + 1` are pair `p`: one opening, played by two engines with each colour. A round is
//! one pair for every pairing, all from the same opening.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::engine_config::EngineConfig;
use super::stats::Sprt;
use crate::base::{Random, Shard};
use crate::game::{Blocks, GameState, Variant};
use crate::renju::{OpeningRule, OpeningRuleError};

/// Everything that decides how a numbered game is played. Games with different set-ups must not be mixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchSetup {
    #[serde(flatten)]
    pub variant: Variant,
    pub engines: Vec<EngineConfig>,
    /// The first engine meets each of the others, and they do not meet.
    pub gauntlet: bool,
    /// Names the sequence of openings.
    pub openings: String,
    /// By how much a move may overstep its time.
    pub margin_millis: u64,
    pub draw_after: Option<usize>,
    /// The engines negotiate each opening under it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_rule: Option<OpeningRule>,
    /// Each round has blocked squares of its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub random_blocks: bool,
    /// For those two, and for games from the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

impl MatchSetup {
    /// The same for both games of a pair, and small enough for any engine to read.
    pub fn seed_of(&self, game: usize) -> Option<u64> {
        let mut random = Random::at(&[self.seed?, self.seating(game).round as u64]);
        Some(random.below(1 << 31) as u64)
    }

    pub fn variant_of(&self, game: usize) -> Variant {
        match self.seed_of(game) {
            Some(seed) if self.random_blocks => {
                self.variant.with_blocks(&Blocks::Random(seed)).unwrap_or(self.variant)
            }
            _ => self.variant,
        }
    }

    /// Game number `game` before its first move or decision.
    pub fn new_game(&self, game: usize) -> Result<GameState, OpeningRuleError> {
        GameState::at_start(self.variant_of(game), self.opening_rule)
    }

    pub fn margin(&self) -> Duration {
        Duration::from_millis(self.margin_millis)
    }

    /// What the first difference from `other` is about.
    pub fn difference(&self, other: &MatchSetup) -> Option<&'static str> {
        let aspects = [
            (self.variant != other.variant || self.random_blocks != other.random_blocks, "the game or board"),
            (self.engines != other.engines, "the engines or their limits"),
            (self.opening_rule != other.opening_rule, "the opening rule"),
            (self.openings != other.openings || self.seed != other.seed, "the openings or the seed"),
            (self != other, "the gauntlet, the margin or the limit on moves"),
        ];
        aspects.into_iter().find_map(|(differs, aspect)| differs.then_some(aspect))
    }

    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let firsts = if self.gauntlet { 1 } else { count };
        let mut pairings = Vec::new();
        for first in 0..firsts {
            for second in first + 1..count {
                pairings.push([first, second]);
            }
        }
        pairings
    }

    pub fn seating(&self, game: usize) -> Seating {
        let pairings = self.pairings();
        let pair = game / 2;
        let [first, second] = pairings[pair % pairings.len()];
        let engines = if game.is_multiple_of(2) { [first, second] } else { [second, first] };
        Seating { round: pair / pairings.len(), engines }
    }
}

pub struct Seating {
    pub round: usize,
    /// Black, then White, before any swap.
    pub engines: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchPlan {
    pub setup: MatchSetup,
    /// For each pairing. If it is odd, the last game has no partner.
    pub games: usize,
    pub shard: Shard,
    pub sprt: Option<Sprt>,
}

impl MatchPlan {
    pub const MAX_ENGINES: usize = 64;
    pub const MAX_GAMES: usize = 1_000_000;

    pub fn is_within_limits(&self) -> bool {
        (2..=MatchPlan::MAX_ENGINES).contains(&self.setup.engines.len())
            && self.games.saturating_mul(self.setup.pairings().len()) <= MatchPlan::MAX_GAMES
            && self.setup.new_game(0).is_ok()
            && self.shard.is_valid()
            && self.sprt.is_none_or(|sprt| sprt.is_valid() && self.setup.engines.len() == 2)
    }

    /// The games of this shard, in playing order.
    pub fn schedule(&self) -> Vec<usize> {
        let pairings = self.setup.pairings().len();
        let rounds = self.games.div_ceil(2);
        let mut schedule = Vec::new();
        for game in 0..2 * pairings * rounds {
            let pair = game / 2;
            let number_in_pairing = pair / pairings * 2 + game % 2;
            if number_in_pairing < self.games && self.shard.holds(pair) {
                schedule.push(game);
            }
        }
        schedule
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    fn plan(engines: usize, gauntlet: bool, games: usize, shard: Shard) -> MatchPlan {
        let setup = MatchSetup {
            variant: Variant::usual(Game::Othello),
            engines: vec![EngineConfig::blank(Game::Othello); engines],
            gauntlet,
            openings: String::new(),
            margin_millis: 0,
            draw_after: None,
            opening_rule: None,
            random_blocks: false,
            seed: None,
        };
        MatchPlan { setup, games, shard, sprt: None }
    }

    fn seats(plan: &MatchPlan) -> Vec<(usize, [usize; 2])> {
        plan.schedule()
            .into_iter()
            .map(|game| plan.setup.seating(game))
            .map(|seat| (seat.round, seat.engines))
            .collect()
    }

    #[test]
    fn each_opening_is_played_with_both_colours_by_every_pairing() {
        let round_robin = [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]].map(|engines| (0, engines));
        assert_eq!(seats(&plan(3, false, 2, Shard::WHOLE)), round_robin);
        let gauntlet = [(0, [0, 1]), (0, [1, 0]), (0, [0, 2]), (0, [2, 0]), (1, [0, 1]), (1, [0, 2])];
        assert_eq!(seats(&plan(3, true, 3, Shard::WHOLE)), gauntlet);
    }

    #[test]
    fn shards_split_the_pairs_without_gap_or_overlap() {
        for count in 1..9 {
            let shards = (1..=count)
                .map(|index| plan(4, false, 7, format!("{index}/{count}").parse().unwrap()).schedule());
            let mut games: Vec<usize> = shards.flatten().collect();
            games.sort();
            assert_eq!(games, plan(4, false, 7, Shard::WHOLE).schedule());
        }
    }
}
