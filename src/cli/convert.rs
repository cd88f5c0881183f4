//! `monoku convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::error::UsageError;
use super::output::{Output, check_extension};
use super::records::{RecordOptions, complain_on_stderr};
use super::stderr;
use crate::record::{Format, Lines, Record, Unwritable, Writer};

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        &Format::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).aliases(self.alias()).help(self.description()))
    }
}

impl ValueEnum for Lines {
    fn value_variants<'a>() -> &'a [Lines] {
        &Lines::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(self.description()))
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: RecordOptions,
    /// The format to write [default: by the extension of --out]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each variation as a game of its own
    #[arg(long)]
    variations: bool,
    /// Write each game up to its position with so many empty squares, if it has one
    #[arg(long, value_name = "N")]
    empties: Option<u32>,
    /// Write each game once for each of its positions, the start included
    #[arg(long, conflicts_with = "empties")]
    every: bool,
}

impl Args {
    /// After how many plies the wanted positions come. None if whole games are wanted.
    fn wanted_plies(&self, record: &Record) -> Option<Vec<usize>> {
        if !self.every && self.empties.is_none() {
            return None;
        }
        let positions = record.positions();
        let is_wanted = |&plies: &usize| {
            let is_passed_over = positions[plies].must_pass() && plies + 1 < positions.len();
            !is_passed_over && self.empties.is_none_or(|empties| positions[plies].empty_points() == empties)
        };
        Some((0..positions.len()).filter(is_wanted).collect())
    }
}

struct Conversion<'a> {
    args: &'a Args,
    writer: Writer,
    output: Output,
    games: usize,
}

impl Conversion<'_> {
    /// The inner error refuses only this game.
    fn write(&mut self, records: impl IntoIterator<Item = Record>) -> Result<Result<(), Unwritable>> {
        for record in records {
            let pieces: Result<Vec<_>, _> = match self.args.wanted_plies(&record) {
                Some(wanted) => {
                    wanted.into_iter().map(|plies| self.writer.add_position(&record, plies)).collect()
                }
                None => self.writer.add(&record).map(|bytes| vec![bytes]),
            };
            match pieces {
                Ok(pieces) => {
                    self.output.write(pieces.concat())?;
                    self.games += pieces.len();
                }
                Err(cause) => return Ok(Err(cause)),
            }
        }
        Ok(Ok(()))
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Some(format) = args.to.or(args.out.as_deref().and_then(Format::of_path)) else {
        if let Some(path) = &args.out {
            check_extension(path, &Format::ALL.map(Format::name))?;
        }
        return Err(UsageError("name the format to write with --to".into()).into());
    };
    let output = Output::new(args.out.as_deref())?;
    let mut conversion = Conversion { args, writer: Writer::new(format), output, games: 0 };
    let exit_code = args.records.each(complain_on_stderr, |record| {
        if args.variations { conversion.write(record.variations()) } else { conversion.write([record]) }
    })?;

    let Conversion { writer, mut output, games, .. } = conversion;
    let warnings = writer.warnings();
    if games > 0 {
        output.write(writer.finish())?;
    }
    // On a terminal the warnings then come last, where they are seen.
    output.flush()?;
    warnings.iter().for_each(stderr::warn);
    output.finish(&args.records, exit_code)
}
