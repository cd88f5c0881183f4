//! Playing below full strength: a shallower search, and a choice among its moves blurred by noise.

use std::fmt;
use std::str::FromStr;

use crate::base::{Evaluation, Random};
use crate::game::Position;
use crate::search::{Limits, Line, RootQuery};

/// For levels 1 to 9: the depth, and the most that a move's score is misjudged by, in discs or points.
const OTHELLO: [(u32, f64); 9] =
    [(1, 60.0), (1, 24.0), (1, 12.0), (2, 8.0), (3, 5.0), (4, 3.0), (6, 2.0), (8, 1.0), (11, 0.4)];
const FIVE_IN_A_ROW: [(u32, f64); 9] = [
    (1, 2400.0),
    (1, 1100.0),
    (1, 600.0),
    (2, 380.0),
    (3, 240.0),
    (4, 150.0),
    (5, 90.0),
    (7, 50.0),
    (9, 20.0),
];
/// A five further away than the level sees counts as so many points.
const DISTANT_FIVE: f64 = 700.0;
/// A level chooses among so many moves, less its own number.
const CHOICES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u8);

#[derive(Debug, thiserror::Error)]
#[error("expected a level from 1 to {}", Level::FULL)]
pub struct BadLevel;

impl Level {
    pub const FULL: Level = Level(10);

    pub fn new(number: u8) -> Result<Level, BadLevel> {
        if (1..=Level::FULL.0).contains(&number) { Ok(Level(number)) } else { Err(BadLevel) }
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// The nearest level to any number.
    pub fn nearest(number: i64) -> Level {
        Level(number.clamp(1, Level::FULL.0.into()) as u8)
    }

    /// None at full strength.
    fn depth_and_noise(self, position: &Position) -> Option<(u32, f64)> {
        let levels = match position {
            Position::Othello(_) => &OTHELLO,
            Position::FiveInARow(_) => &FIVE_IN_A_ROW,
        };
        levels.get(usize::from(self.0) - 1).copied()
    }

    /// `limits`, with no more depth than this level has.
    pub(super) fn cap(self, position: &Position, limits: Limits) -> Limits {
        let Some((depth, _)) = self.depth_and_noise(position) else { return limits };
        Limits { depth: Some(depth.min(limits.depth.unwrap_or(depth))), ..limits }
    }
}

impl FromStr for Level {
    type Err = BadLevel;

    fn from_str(text: &str) -> Result<Level, BadLevel> {
        Level::new(text.parse().map_err(|_| BadLevel)?)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How well an engine plays, beyond the limits of its search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill {
    pub level: Level,
    /// Fixes every random choice.
    pub seed: u64,
    /// Whether an opening rule's decisions are left to chance.
    pub at_random: bool,
}

impl Skill {
    /// The same seed and the same text of a position always give the same choices.
    pub(super) fn random_at(self, position: &str) -> Random {
        let mut path: Vec<u64> = position.bytes().map(u64::from).collect();
        path.push(self.seed);
        Random::at(&path)
    }
}

/// What a level below full strength does to one move.
pub(super) struct Handicap<'a> {
    skill: Skill,
    position: &'a Position,
    noise: f64,
}

impl Handicap<'_> {
    /// None at full strength.
    pub fn new(skill: Skill, position: &Position) -> Option<Handicap<'_>> {
        let (_, noise) = skill.level.depth_and_noise(position)?;
        Some(Handicap { skill, position, noise })
    }

    /// A shallower search that scores several moves.
    pub fn weakened(&self, query: RootQuery) -> RootQuery {
        let level = self.skill.level;
        // The first stone belongs in the centre, which is the search's only line on an empty board.
        let is_first_stone =
            matches!(self.position, Position::FiveInARow(board) if board.stones().next().is_none());
        let lines = if is_first_stone { 1 } else { CHOICES - usize::from(level.0) };
        RootQuery { lines, limits: level.cap(self.position, query.limits), ..query }
    }

    /// The line that looks best through the noise. `lines` must not be empty.
    pub fn pick(&self, mut lines: Vec<Line>) -> Line {
        let mut random = self.skill.random_at(&self.position.to_string());
        let (mut chosen, mut best_score) = (0, f64::NEG_INFINITY);
        for (index, line) in lines.iter().enumerate() {
            let score = self.misjudged(line.score, &mut random);
            if score >= best_score {
                (chosen, best_score) = (index, score);
            }
        }
        lines.swap_remove(chosen)
    }

    fn misjudged(&self, score: Evaluation, random: &mut Random) -> f64 {
        let sight = 2 * u32::from(self.skill.level.0);
        let seen = match score {
            // Noise must not put off a win that is in sight.
            Evaluation::WinIn(plies) | Evaluation::LossIn(plies) if plies <= sight => return score.number(),
            Evaluation::Discs(discs) => discs,
            _ => score.number().clamp(-DISTANT_FIVE, DISTANT_FIVE),
        };
        seen + self.noise * f64::from(random.within(0.5) + random.within(0.5))
    }
}
