//! Analysing a position: the question with its defaults, and the answer as every interface gives it.

use std::time::Duration;

use serde::Serialize;

use super::core::{Engine, ResourceError};
use super::query::{Goal, Query};
use crate::base::{Evaluation, IllegalMove, Move};
use crate::game::Position;
use crate::search::{Certainty, Limits, Line, Report, StopSignal};

const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// What to find out about a position. By default, its best move.
#[derive(Clone, Debug, Default)]
pub struct AnalysisOptions {
    /// Without any, the search takes a second.
    pub limits: Limits,
    /// Ignore the limits and the book, and search until stopped or until the result is proven.
    pub infinite: bool,
    /// Othello is solved from this many empty squares, whatever the limits.
    pub exact: Option<u32>,
    /// List this many of the best moves. Of moves that mirror each other, only one is listed.
    pub multipv: Option<usize>,
    /// The moves to choose from. Empty means every move.
    pub only: Vec<Move>,
    /// Answer from the engine's book, if that knows enough.
    pub uses_book: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum AnalysisError {
    /// One of the moves to choose from cannot be played.
    #[error("{mv} {cause}")]
    IllegalMove { mv: Move, cause: IllegalMove },
    #[error(transparent)]
    Resources(#[from] ResourceError),
}

/// A move with its score for the side to move, and the play that is expected after it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoredLine {
    /// None in a finished game.
    #[serde(rename = "move")]
    pub mv: Option<Move>,
    /// For the side to move.
    pub score: Evaluation,
    /// How certain the score is.
    pub proof: Certainty,
    /// Both sides' moves, starting with `mv`.
    pub pv: Vec<Move>,
    /// Of a selective solve, as a percentage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<u8>,
    /// Five in a row: the expected result, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winrate: Option<f64>,
    /// Five in a row: the length of a win or a loss.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies_to_five: Option<u32>,
}

impl ScoredLine {
    fn of(line: &Line) -> ScoredLine {
        ScoredLine {
            mv: line.pv.first().copied(),
            score: line.score,
            proof: line.proof,
            pv: line.pv.clone(),
            confidence: if let Certainty::Selective(percent) = line.proof { Some(percent) } else { None },
            winrate: line.score.rounded_winrate(),
            plies_to_five: line.score.known_plies(),
        }
    }
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The best move and its line.
    #[serde(flatten)]
    pub best: ScoredLine,
    /// Of the last iteration, in plies.
    pub depth: u32,
    /// The positions that were searched.
    pub nodes: u64,
    /// The time that it took.
    pub seconds: f64,
    /// If a list was asked for: the best moves, best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<ScoredLine>>,
    /// The answer is the book's, and no search was made.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub book: bool,
}

impl Analysis {
    /// The report's best line, and with `as_list` all of its lines too.
    pub(super) fn new(report: &Report, as_list: bool) -> Analysis {
        let moves = report.lines.iter().filter(|line| !line.pv.is_empty()).map(ScoredLine::of);
        Analysis {
            best: ScoredLine::of(report.best()),
            depth: report.depth,
            nodes: report.nodes,
            seconds: report.elapsed.as_micros() as f64 / 1e6,
            moves: as_list.then(|| moves.collect()),
            book: report.is_from_book,
        }
    }
}

impl AnalysisOptions {
    fn query(&self, position: &Position) -> Result<Query, AnalysisError> {
        for &mv in &self.only {
            position.after(mv).map_err(|cause| AnalysisError::IllegalMove { mv, cause })?;
        }
        let lines = self.multipv.unwrap_or(1).max(1);
        let (goal, limits) = match self.exact {
            Some(empties) if position.is_othello_within(empties) => (Goal::Solve(lines), Limits::default()),
            _ if self.infinite => (Goal::Lines(lines), Limits::default()),
            _ => (Goal::Lines(lines), self.limits.or_time(DEFAULT_TIME)),
        };
        let only = if self.only.is_empty() && lines > 1 {
            position.distinct_moves().unwrap_or_default()
        } else {
            self.only.clone()
        };
        Ok(Query { goal, limits, only })
    }
}

impl Engine {
    /// `progress` hears of each finished iteration, on a search thread. There is an answer however soon `stop` comes.
    pub fn analyze(
        &mut self,
        position: &Position,
        options: &AnalysisOptions,
        stop: &StopSignal,
        progress: &mut (dyn FnMut(&Analysis) + Send),
    ) -> Result<Analysis, AnalysisError> {
        let query = options.query(position)?;
        let as_list = options.multipv.is_some();
        if options.uses_book
            && !options.infinite
            && let Some(report) = self.book_lines(position, &query)
        {
            return Ok(Analysis::new(&report, as_list));
        }
        let mut on_iteration = |report: &Report| progress(&Analysis::new(report, as_list));
        Ok(Analysis::new(&self.search(position, &query, stop, &mut on_iteration)?, as_list))
    }
}
