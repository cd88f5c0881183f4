//! Fixed searches whose one-thread node count is the same on every machine.

use std::time::Duration;

use serde::Serialize;

use super::core::{Engine, ResourceError};
use super::query::{Goal, Query};
use crate::game::{Game, Variant};
use crate::search::{Limits, StopSignal};

pub struct BenchSuite {
    pub name: &'static str,
    pub game: Game,
    /// `None` solves.
    depth: Option<u32>,
    positions: &'static str,
}

pub const BENCH_SUITES: [BenchSuite; 3] = [
    BenchSuite {
        name: "othello-midgame",
        game: Game::Othello,
        depth: Some(13),
        positions: include_str!("../../bench/othello-midgame.txt"),
    },
    BenchSuite {
        name: "othello-endgame",
        game: Game::Othello,
        depth: None,
        positions: include_str!("../../bench/othello-endgame.txt"),
    },
    BenchSuite {
        name: "renju",
        game: Game::RENJU,
        depth: Some(10),
        positions: include_str!("../../bench/renju.txt"),
    },
];

#[derive(Clone, Copy)]
pub struct BenchResult {
    suite: &'static str,
    nodes: u64,
    time: Duration,
}

#[derive(Serialize)]
pub struct BenchReport {
    pub suite: &'static str,
    pub nodes: u64,
    pub seconds: f64,
    pub nodes_per_second: u64,
    pub kernels: &'static str,
}

impl BenchSuite {
    pub fn run(&self, engine: &mut Engine, stop: &StopSignal) -> Result<BenchResult, ResourceError> {
        let goal = if self.depth.is_some() { Goal::Lines(1) } else { Goal::Solve(1) };
        let query = Query::new(goal, Limits { depth: self.depth, ..Limits::default() });
        let mut result = BenchResult { suite: self.name, nodes: 0, time: Duration::ZERO };
        engine.in_series(|engine| {
            for text in self.positions.lines().filter(|line| !line.starts_with('%')) {
                let position = Variant::usual(self.game).parse(text).expect("a test runs the suites");
                let report = engine.search(&position, &query, stop, &mut |_| {})?;
                result.nodes += report.nodes;
                result.time += report.elapsed;
            }
            Ok(result)
        })
    }
}

impl BenchResult {
    pub fn total(results: &[BenchResult]) -> BenchResult {
        let nodes = results.iter().map(|result| result.nodes).sum();
        BenchResult { suite: "total", nodes, time: results.iter().map(|result| result.time).sum() }
    }

    pub fn report(self, kernels: &'static str) -> BenchReport {
        let seconds = self.time.as_micros() as f64 / 1e6;
        let nodes_per_second = (self.nodes as f64 / seconds) as u64;
        BenchReport { suite: self.suite, nodes: self.nodes, seconds, nodes_per_second, kernels }
    }
}
