//! `monoku bench`: fixed searches whose one-thread node count is the same on every machine.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;

use super::options::EngineOptions;
use super::render::seconds;
use crate::engine::Engine;
use crate::game::{Game, Position, Variant};
use crate::othello::Goal;
use crate::search::{Limits, Query, StopSignal};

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
        let query = Query::analysis(Limits { depth: self.depth, ..Limits::default() });
        let never = StopSignal::default();
        let (mut nodes, mut time) = (0, Duration::ZERO);
        engine.forget();
        for text in self.positions.lines().filter(|line| !line.starts_with('%')) {
            let report = match Variant::usual(self.game).parse(text)? {
                Position::Othello(position) if self.depth.is_none() => {
                    engine.search_othello(&position, &query, Goal::Exact, &never, &mut |_| {})?
                }
                position => engine.analyze(&position, &query, &never, &mut |_| {})?,
            };
            nodes += report.nodes;
            time += report.elapsed;
        }
        Ok((nodes, time))
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let settings = args.engine.settings(1);
    let mut engine = Engine::new(settings, args.engine.evaluators()?);
    let print = |name: &str, nodes: u64, time: Duration| {
        let (seconds, kernels) = (seconds(time), settings.backend.name());
        let speed = (nodes as f64 / seconds) as u64;
        if args.json {
            let object = json!({"suite": name, "nodes": nodes, "seconds": seconds, "nodes_per_second": speed, "kernels": kernels});
            writeln!(io::stdout(), "{object}")
        } else {
            writeln!(
                io::stdout(),
                "{name:<16}{nodes:>11} nodes {seconds:>7.3} s {speed:>10} nodes/s  {kernels}"
            )
        }
    };
    let (mut total_nodes, mut total_time) = (0, Duration::ZERO);
    for suite in SUITES.iter().filter(|suite| args.game.as_ref().is_none_or(|game| game == suite.game.name()))
    {
        let (nodes, time) = suite.run(&mut engine)?;
        print(suite.name, nodes, time)?;
        total_nodes += nodes;
        total_time += time;
    }
    print("total", total_nodes, total_time)?;
    Ok(ExitCode::SUCCESS)
}
