//! Playing below full strength: a shallower search, and a choice among its moves blurred by noise.

use std::fmt;
use std::str::FromStr;

use super::{Engine, Manner, ResourceError, Settings};
use crate::base::{Evaluation, Random};
use crate::game::Position;
use crate::search::{Limits, Line, Progress, Query, Report, StopSignal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u8);

struct Handicap {
    depth: u32,
    /// The most that a move's score is misjudged by, in discs or points.
    noise: f64,
}

const fn handicap(depth: u32, noise: f64) -> Handicap {
    Handicap { depth, noise }
}

const OTHELLO: [Handicap; 9] = [
    handicap(1, 60.0),
    handicap(1, 24.0),
    handicap(1, 12.0),
    handicap(2, 8.0),
    handicap(3, 5.0),
    handicap(4, 3.0),
    handicap(6, 2.0),
    handicap(8, 1.0),
    handicap(11, 0.4),
];
const FIVE_IN_A_ROW: [Handicap; 9] = [
    handicap(1, 2400.0),
    handicap(1, 1100.0),
    handicap(1, 600.0),
    handicap(2, 380.0),
    handicap(3, 240.0),
    handicap(4, 150.0),
    handicap(5, 90.0),
    handicap(7, 50.0),
    handicap(9, 20.0),
];
/// A five further away than the level sees counts as so many points.
const DISTANT_FIVE: f64 = 700.0;
/// Enough for these depths, and quick for the system to supply.
const TABLE_BYTES: usize = 2 << 20;

impl Level {
    pub const FULL: Level = Level(10);

    /// The nearest level to any number.
    pub fn nearest(number: i64) -> Level {
        Level(number.clamp(1, Level::FULL.0.into()) as u8)
    }

    fn handicap(self, position: &Position) -> Option<&'static Handicap> {
        let table = if matches!(position, Position::Othello(_)) { &OTHELLO } else { &FIVE_IN_A_ROW };
        table.get(usize::from(self.0) - 1)
    }

    pub(super) fn cap(self, position: &Position, limits: Limits) -> Limits {
        let depth =
            self.handicap(position).map(|handicap| handicap.depth).into_iter().chain(limits.depth).min();
        Limits { depth, ..limits }
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Level, Self::Err> {
        let level = text.parse().ok().map(Level).filter(|level| (1..=Level::FULL.0).contains(&level.0));
        level.ok_or("expected a level from 1 to 10")
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Engine {
    /// Like [`Engine::analyze`], at the manner's level if one move is asked for.
    pub fn choose(
        &mut self,
        position: &Position,
        query: &Query,
        manner: Manner,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        let level = manner.level;
        let Some(handicap) = level.handicap(position).filter(|_| query.lines == 1) else {
            return self.analyze(position, query, stop, progress);
        };
        // What deeper searches have left in a table would raise the level, so each move gets a new one.
        self.forget();
        let settings = Settings { hash_bytes: self.settings.hash_bytes.min(TABLE_BYTES), ..self.settings };
        let mut engine = Engine::new(settings, self.evaluators.clone());
        let lines = 12 - usize::from(level.0);
        let query = Query { lines, limits: level.cap(position, query.limits), ..query.clone() };
        let mut report = engine.analyze(position, &query, stop, &mut |_| {})?;
        let key = position.to_string().into_bytes().into_iter().map(u64::from);
        let mut random = Random::at(&key.chain([manner.seed]).collect::<Vec<_>>());
        let mut appeal = |line: &Line| {
            let score = match line.score {
                Evaluation::WinIn(plies) | Evaluation::LossIn(plies) if plies > 2 * u32::from(level.0) => {
                    DISTANT_FIVE.copysign(line.score.number())
                }
                Evaluation::Points(points) => f64::from(points).clamp(-DISTANT_FIVE, DISTANT_FIVE),
                // Noise must not put off a win that is in sight.
                Evaluation::WinIn(_) | Evaluation::LossIn(_) => return line.score.number(),
                Evaluation::Discs(discs) => discs,
            };
            score + handicap.noise * f64::from(random.within(0.5) + random.within(0.5))
        };
        let appeals: Vec<f64> = report.lines.iter().map(&mut appeal).collect();
        let chosen = (0..appeals.len()).max_by(|&one, &other| appeals[one].total_cmp(&appeals[other]));
        report.lines = vec![report.lines.swap_remove(chosen.unwrap_or(0))];
        Ok(report)
    }
}
