//! `monoku analyze`.

use std::process::ExitCode;
use std::time::Duration;

use super::batch::Batch;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, up_to};
use super::render::{self, Ticker};
use crate::base::{Move, ParseError, Scanner};
use crate::engine::{Goal, Query};

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    limits: LimitOptions,
    /// Score this many of the best moves
    #[arg(long, value_name = "N", value_parser = up_to(usize::MAX))]
    multipv: Option<usize>,
    /// Choose among these moves only, such as d3,c4
    #[arg(long, value_name = "MOVES", value_parser = parse_moves)]
    only: Option<Box<[Move]>>,
    #[command(flatten)]
    engine: EngineOptions,
}

fn parse_moves(text: &str) -> Result<Box<[Move]>, ParseError> {
    let moves = Scanner::new(text).all_moves()?;
    if moves.is_empty() { Err(Scanner::new(text).expected("a move")) } else { Ok(moves.into()) }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut engine = args.engine.engine_on_all_cores()?;
    let query = Query {
        goal: Goal::Lines(args.multipv.unwrap_or(1)),
        limits: args.limits.limits().or_time(DEFAULT_TIME),
        only: args.only.as_deref().unwrap_or_default().to_vec(),
    };
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let exit_code = args.batch.run(None, |position| {
        let _searching = interrupt.postpone_exit();
        interrupt.check()?;
        for &mv in &query.only {
            position.after(mv).map_err(|cause| ParseError::new(1, format!("--only: {mv} {cause}")))?;
        }
        let mut ticker = Ticker::new();
        let result =
            engine.search(position, &query, &interrupt.stop_signal(), &mut |report| ticker.show(report))?;
        Ok(render::report(&result.report, args.multipv.is_some()))
    })?;
    Ok(interrupt.exit_code(exit_code))
}
