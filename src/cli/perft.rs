//! `monoku perft`.

use std::process::ExitCode;
use std::time::Instant;

use serde_json::json;

use super::batch::{Answer, Batch};
use super::options::EngineOptions;
use super::render::seconds;
use crate::othello::PerftMethod;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Plies to count; a pass is a ply, and a game that ends sooner counts once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=128))]
    depth: u32,
    /// Othello: walk every line, without merging transposed and symmetric positions
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut engine = args.engine.engine_on_all_cores()?;
    let method = if args.plain { PerftMethod::Plain } else { PerftMethod::Merged };
    args.batch.run(None, |position, _| {
        let began = Instant::now();
        let count = engine.perft(position, args.depth, method)?;
        // JSON numbers stop at 64 bits here, far beyond any count that finishes.
        let json =
            json!({"depth": args.depth, "count": u64::try_from(count)?, "seconds": seconds(began.elapsed())});
        Ok(Answer { text: count.to_string(), json })
    })
}
