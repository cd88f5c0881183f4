//! `monoku bench`: fixed searches whose one-thread node count is the same on every machine.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::json;

use super::options::EngineOptions;
use crate::engine::{BENCH_SUITES, BenchReport, BenchResult, BenchSuite, Engine};
use crate::search::StopSignal;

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

impl Args {
    fn includes(&self, suite: &BenchSuite) -> bool {
        self.game.as_ref().is_none_or(|game| game == suite.game.name())
    }

    fn print(&self, report: &BenchReport) -> io::Result<()> {
        let BenchReport { suite, nodes, seconds, nodes_per_second: speed, kernels } = report;
        let line = if self.json {
            json!(report).to_string()
        } else {
            format!("{suite:<16}{nodes:>11} nodes {seconds:>7.3} s {speed:>10} nodes/s  {kernels}")
        };
        writeln!(io::stdout(), "{line}")
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let settings = args.engine.settings(1);
    let (mut engine, kernels) = (Engine::new(settings, args.engine.assets()?), settings.backend.name());
    let mut results = Vec::new();
    for suite in BENCH_SUITES.iter().filter(|suite| args.includes(suite)) {
        let result = suite.run(&mut engine, &StopSignal::default())?;
        args.print(&result.report(kernels))?;
        results.push(result);
    }
    args.print(&BenchResult::total(&results).report(kernels))?;
    Ok(ExitCode::SUCCESS)
}
