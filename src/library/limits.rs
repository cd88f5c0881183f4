//! Making limits, and taking them as a question's only option.

use std::time::Duration;

use crate::engine::{AnalysisOptions, OpeningOptions, SolveOptions};
use crate::search::{Budget, Limits};

impl Limits {
    /// Only a limit on time.
    pub fn time(time: Duration) -> Limits {
        Limits::default().with_time(time)
    }

    /// Only a limit on depth.
    pub fn depth(plies: u32) -> Limits {
        Limits::default().with_depth(plies)
    }

    /// Only a limit on nodes.
    pub fn nodes(nodes: u64) -> Limits {
        Limits::default().with_nodes(nodes)
    }

    /// Also ends after this time.
    pub fn with_time(self, time: Duration) -> Limits {
        Limits { time: Some(Budget::fixed(time)), ..self }
    }

    /// Also ends at this depth, or at 1 if it is 0.
    pub fn with_depth(self, plies: u32) -> Limits {
        Limits { depth: Some(plies.max(1)), ..self }
    }

    /// Also ends after about this many nodes.
    pub fn with_nodes(self, nodes: u64) -> Limits {
        Limits { nodes: Some(nodes.max(1)), ..self }
    }

    /// An Othello solve also ends once it is this sure: 73, 87, 95, 98, 99 or 100 percent.
    pub fn with_confidence(self, percent: u8) -> Limits {
        Limits { confidence: Some(percent), ..self }
    }
}

impl From<Limits> for AnalysisOptions {
    fn from(limits: Limits) -> AnalysisOptions {
        AnalysisOptions { limits, ..AnalysisOptions::default() }
    }
}

impl From<Limits> for SolveOptions {
    fn from(limits: Limits) -> SolveOptions {
        SolveOptions { limits, ..SolveOptions::default() }
    }
}

impl From<Limits> for OpeningOptions {
    fn from(limits: Limits) -> OpeningOptions {
        OpeningOptions { limits, ..OpeningOptions::default() }
    }
}
