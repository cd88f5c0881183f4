//! `monoku analyze`.

use std::process::ExitCode;

use super::batch::{Batch, BatchItem};
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, up_to};
use super::render;
use super::watch::WatchOptions;
use crate::base::{Move, ParseError, Scanner};
use crate::engine::{AnalysisError, AnalysisOptions, Engine};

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
    fn options(&self) -> AnalysisOptions {
        AnalysisOptions {
            limits: self.limits.limits(),
            infinite: self.infinite,
            exact: self.exact,
            multipv: self.multipv,
            only: self.only.clone().unwrap_or_default().into(),
            uses_book: self.engine.book.is_some(),
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (parse, options) = (args.batch.parser(None)?, args.options());
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let stop = interrupt.stop_signal();
    let answer = |engine: &mut Engine, item: &BatchItem| {
        let position = parse(item.text)?;
        match args.watch.follow(item, &stop, |stop, show| engine.analyze(&position, &options, stop, show))? {
            Ok(analysis) => Ok(args.watch.marked(render::analysis(&analysis), true)),
            Err(error @ AnalysisError::IllegalMove { .. }) => {
                Err(ParseError::new(1, format!("--only: {error}")).into())
            }
            Err(error) => Err(error.into()),
        }
    };
    let takes_one_thread = |_: &str| options.limits.has_depth_or_nodes();
    let exit_code =
        args.batch.search((&args.engine, &interrupt), args.watch.stream, takes_one_thread, answer)?;
    Ok(interrupt.exit_code(exit_code))
}
