//! `monoku analyze`.

use std::process::ExitCode;
use std::time::Duration;

use super::batch::Batch;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, up_to};
use super::render;
use super::watch::WatchOptions;
use crate::base::{Move, ParseError, Scanner};
use crate::engine::{Goal, Query};
use crate::game::Position;
use crate::search::Limits;

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    limits: LimitOptions,
    /// Search until interrupted, or until the result is proven
    #[arg(long, conflicts_with = "LimitOptions")]
    infinite: bool,
    /// Othello: solve from so many empty squares, whatever the other limits
    #[arg(long, value_name = "N")]
    exact: Option<u32>,
    /// Score this many of the best moves; of moves that mirror each other, only one
    #[arg(long, value_name = "N", value_parser = up_to(usize::MAX))]
    multipv: Option<usize>,
    /// Choose among these moves only, such as d3,c4
    #[arg(long, value_name = "MOVES", value_parser = parse_moves)]
    only: Option<Box<[Move]>>,
    #[command(flatten)]
    watch: WatchOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

fn parse_moves(text: &str) -> Result<Box<[Move]>, ParseError> {
    let moves = Scanner::new(text).all_moves()?;
    if moves.is_empty() { Err(Scanner::new(text).expected("a move")) } else { Ok(moves.into()) }
}

impl Args {
    fn query(&self, position: &Position) -> Result<Query, ParseError> {
        let lines = self.multipv.unwrap_or(1);
        let mut query = match self.exact {
            Some(empties) if position.is_othello_within(empties) => {
                Query::new(Goal::Solve(lines), Limits::default())
            }
            _ if self.infinite => Query::new(Goal::Lines(lines), Limits::default()),
            _ => Query::new(Goal::Lines(lines), self.limits.limits().or_time(DEFAULT_TIME)),
        };
        if let Some(only) = &self.only {
            for &mv in only {
                position.after(mv).map_err(|cause| ParseError::new(1, format!("--only: {mv} {cause}")))?;
            }
            query.only = only.to_vec();
        } else if lines > 1 {
            query.only = position.distinct_moves().unwrap_or_default();
        }
        Ok(query)
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let parse = args.batch.parser(None)?;
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let as_list = args.multipv.is_some();
    let is_counted = args.limits.limits().has_depth_or_nodes();
    let exit_code = args.batch.search(
        (&args.engine, &interrupt),
        args.watch.stream,
        |_| is_counted,
        |engine, task| {
            let position = &parse(task.text)?;
            let query = args.query(position)?;
            let may_look_up = args.engine.book.is_some() && !args.infinite;
            let report = match may_look_up.then(|| engine.book_lines(position, &query)).flatten() {
                Some(report) => report,
                None => {
                    args.watch
                        .search(engine, (position, &query), task, as_list, &interrupt.stop_signal())?
                        .report
                }
            };
            Ok(args.watch.marked(render::report(&report, as_list), true))
        },
    )?;
    Ok(interrupt.exit_code(exit_code))
}
