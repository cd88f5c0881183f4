//! `monoku book lines`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::listing::{Listing, ListingOptions};
use super::options::{ReadOption, read_lines_for};
use crate::base::Color;
use crate::book::LineOptions;
use crate::cli::options::parse_color;
use crate::cli::records::RecordOptions;
use crate::record::Format;

#[derive(clap::Args)]
#[command(mut_arg("inputs", |inputs| inputs.value_name("POSITION").help("Where the lines begin [default: the start position]")))]
pub struct Args {
    #[command(flatten)]
    book: ReadOption,
    #[command(flatten)]
    records: RecordOptions,
    /// Only lines whose moves lose no more than this in all, in discs or points [default: every line, scored or not]
    #[arg(long, value_name = "LOSS", value_parser = parse_loss)]
    within: Option<f64>,
    /// The learner's colour, which has only its first choice in each position
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    color: Option<Color>,
    #[command(flatten)]
    listing: ListingOptions,
}

fn parse_loss(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&loss| loss >= 0.0).ok_or("expected a number from 0 up")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (stems, exit_code) = read_lines_for(&args.book, &args.records)?;
    let mut listing = Listing::new(&args.listing, &args.book, Some(Format::Moves))?;
    for stem in &stems {
        let book = args.book.open(Some(stem.variant().game()))?;
        let lines = book.lines(stem, LineOptions { within: args.within, color: args.color });
        for line in lines.with_context(|| args.book.context())? {
            listing.add(&line.with_context(|| args.book.context())?)?;
        }
    }
    listing.finish(&args.records.paths(), exit_code)
}
