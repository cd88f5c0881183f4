//! `monoku bench`: fixed searches whose one-thread node count is the same on every machine.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;

use super::options::EngineOptions;
use super::render::seconds;
use crate::cpu::Backend;
use crate::engine::{Engine, Goal, Query};
use crate::game::{Game, Variant};
use crate::search::{Limits, StopSignal};

struct Suite {
    name: &'static str,
    game: Game,
    /// `None` solves.
    depth: Option<u32>,
    positions: &'static str,
}

const SUITES: [Suite; 3] = [
    Suite {
        name: "othello-midgame",
        game: Game::Othello,
        depth: Some(13),
        positions: include_str!("../../bench/othello-midgame.txt"),
    },
    Suite {
        name: "othello-endgame",
        game: Game::Othello,
        depth: None,
        positions: include_str!("../../bench/othello-endgame.txt"),
    },
    Suite {
        name: "renju",
        game: Game::RENJU,
        depth: Some(10),
        positions: include_str!("../../bench/renju.txt"),
    },
];

#[derive(clap::Args)]
pub struct Args {
    /// Run only this game's suites
    #[arg(long, value_parser = ["othello", "renju"])]
    game: Option<String>,
    /// Print one JSON object for each suite, and one for the total
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Suite {
    fn run(&self, engine: &mut Engine) -> anyhow::Result<(u64, Duration)> {
        let goal = if self.depth.is_some() { Goal::Lines(1) } else { Goal::Solve(1) };
        let query = Query::new(goal, Limits { depth: self.depth, ..Limits::default() });
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for text in self.positions.lines().filter(|line| !line.starts_with('%')) {
            let position = Variant::usual(self.game).parse(text)?;
            let report = engine.search(&position, &query, &StopSignal::default(), &mut |_| {})?;
            nodes += report.nodes;
            time += report.elapsed;
        }
        Ok((nodes, time))
    }
}

impl Args {
    fn includes(&self, suite: &Suite) -> bool {
        self.game.as_ref().is_none_or(|game| game == suite.game.name())
    }

    fn print(&self, name: &str, nodes: u64, time: Duration, backend: Backend) -> io::Result<()> {
        let seconds = seconds(time);
        let speed = (nodes as f64 / seconds) as u64;
        let kernels = backend.name();
        let line = if self.json {
            json!({"suite": name, "nodes": nodes, "seconds": seconds, "nodes_per_second": speed, "kernels": kernels})
                .to_string()
        } else {
            format!("{name:<16}{nodes:>11} nodes {seconds:>7.3} s {speed:>10} nodes/s  {kernels}")
        };
        writeln!(io::stdout(), "{line}")
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let settings = args.engine.settings(1);
    let mut engine = Engine::new(settings, args.engine.assets()?);
    let (mut total_nodes, mut total_time) = (0, Duration::ZERO);
    for suite in SUITES.iter().filter(|suite| args.includes(suite)) {
        let (nodes, time) = engine.in_series(|engine| suite.run(engine))?;
        args.print(suite.name, nodes, time, settings.backend)?;
        total_nodes += nodes;
        total_time += time;
    }
    args.print("total", total_nodes, total_time, settings.backend)?;
    Ok(ExitCode::SUCCESS)
}
