//! What a search found, in terms that clients can print.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::control::Control;
use crate::base::{Evaluation, Move};

/// How far a score is proven, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// From a pruned or depth-limited search, even if the score names a win.
    Estimate,
    /// Searched to the end, but with pruning: each cut is right with this percentage.
    Selective(u8),
    /// Win, draw or loss is proven; the margin or distance is not.
    Outcome,
    /// The score is proven.
    Exact,
}

impl Certainty {
    /// `estimate`, `selective`, `outcome` or `exact`.
    pub fn name(self) -> &'static str {
        match self {
            Certainty::Estimate => "estimate",
            Certainty::Selective(_) => "selective",
            Certainty::Outcome => "outcome",
            Certainty::Exact => "exact",
        }
    }
}

impl Serialize for Certainty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub score: Evaluation,
    pub proof: Certainty,
    /// The expected play of both sides. Empty if there is no move to name, as in a finished game.
    pub pv: Vec<Move>,
}

#[derive(Clone, Debug)]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    pub depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    /// No search was made.
    pub is_from_book: bool,
}

impl Report {
    pub fn new(lines: Vec<Line>, depth: u32, control: &Control) -> Report {
        debug_assert!(!lines.is_empty());
        Report { lines, depth, nodes: control.nodes(), elapsed: control.elapsed(), is_from_book: false }
    }

    pub fn finished_game(score: Evaluation, control: &Control) -> Report {
        Report::new(vec![Line { score, proof: Certainty::Exact, pv: Vec::new() }], 0, control)
    }

    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    pub fn best_move(&self) -> Option<Move> {
        self.best().pv.first().copied()
    }
}

/// Hears of each finished iteration, on a search thread.
pub type Progress<'a> = &'a mut (dyn FnMut(&Report) + Send);
