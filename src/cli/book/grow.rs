//! `monoku book grow`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};

use super::options::{cannot_use, open_for_writing, read_lines_under};
use crate::base::Shard;
use crate::book::BookSource;
use crate::cli::error::UsageError;
use crate::cli::interrupt::Interrupt;
use crate::cli::options::{EngineOptions, LimitOptions, all_cores, up_to};
use crate::cli::records::RecordOptions;
use crate::cli::stderr::progress_bar;
use crate::growth::{DropOut, Growth, GrowthError};
use crate::renju::OpeningRule;

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(mut_arg("book", |book| book.required(true).help("The book's file. It is made if there is none")))]
#[command(mut_arg("inputs", |inputs| inputs.value_name("POSITION").help("Positions to grow from, or games: all the positions of a finished one, and the last of any other")))]
pub struct Args {
    #[command(flatten)]
    records: RecordOptions,
    /// Make so many more searches
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = up_to(usize::MAX))]
    positions: usize,
    /// For each of the first plies, so many moves are followed whatever they lose, such as 12,10
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = up_to(500))]
    moves: Vec<usize>,
    /// The loss that a line may have for each ply that it is shorter; more gives a wider book [default: 1 disc, or 25 points]
    #[arg(long, value_name = "LOSS", value_parser = parse_width)]
    width: Option<f64>,
    /// End each line after so many plies, and grow those first that people are likeliest to play
    #[arg(long, value_name = "N", conflicts_with = "opening_rule", value_parser = up_to(1000))]
    plies: Option<usize>,
    /// Follow the first five moves that this rule lets be played, such as taraguchi or soosorv
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
    /// Grow only this part of the tree, such as 2/8; `book add` merges the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

fn parse_width(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|width| (0.01..=1e4).contains(width))
        .ok_or("expected a number from 0.01 to 10000")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Some(BookSource::File(path)) = &args.engine.book else {
        return Err(UsageError("--book must name a file here".into()).into());
    };
    let assets = args.engine.weights()?;
    let (lines, exit_code) = read_lines_under(path, &args.records, args.opening_rule)?;
    if lines.is_empty() {
        return Ok(exit_code);
    }
    let mut book = open_for_writing(path)?;
    let interrupt = Interrupt::catch()?;
    let bar = progress_bar(Some(args.positions as u64), "{bar:24} {pos}/{len} searches  {eta} left");
    let (limits, all) = (args.limits.limits().or_time(DEFAULT_TIME), args.engine.settings(all_cores()));
    let growth = Growth {
        shape: DropOut {
            breadths: args.moves.clone(),
            width: args.width,
            plies: args.plies,
            shard: args.shard.unwrap_or(Shard::WHOLE),
            opening_rule: args.opening_rule,
        },
        searches: args.positions,
        limits,
        engines: all.threads,
        settings: if limits.has_depth_or_nodes() {
            args.engine.one_thread()
        } else {
            all.divided(all.threads)
        },
        assets,
    };
    let searches = match growth.run(&mut book, &lines, &interrupt.stop_signal(), &|| bar.inc(1)) {
        Err(error @ GrowthError::Rule(..)) => return Err(error.into()),
        searches => searches.with_context(|| cannot_use(path))?,
    };
    bar.finish_and_clear();
    let (entries, _) = book.size()?;
    writeln!(io::stdout(), "{searches} searches; the book has {entries} positions")?;
    Ok(interrupt.exit_code(exit_code))
}
