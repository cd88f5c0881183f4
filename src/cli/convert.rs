//! `monoku convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::error::UsageError;
use super::output::Output;
use super::records::{Records, complain_on_stderr};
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
    records: Records,
    /// The format to write [default: by the extension of --out]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each variation as a game of its own
    #[arg(long)]
    variations: bool,
}

struct Conversion {
    writer: Writer,
    output: Output,
    games: usize,
}

impl Conversion {
    /// The inner error refuses only this game.
    fn write(&mut self, records: impl IntoIterator<Item = Record>) -> Result<Result<(), Unwritable>> {
        for record in records {
            match self.writer.add(&record) {
                Ok(bytes) => self.output.write(bytes)?,
                Err(cause) => return Ok(Err(cause)),
            }
            self.games += 1;
        }
        Ok(Ok(()))
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Some(format) = args.to.or(args.out.as_deref().and_then(Format::of_path)) else {
        return Err(UsageError("name the format to write with --to".into()).into());
    };
    let output = Output::new(args.out.as_deref())?;
    let mut conversion = Conversion { writer: Writer::new(format), output, games: 0 };
    let exit_code = args.records.each(complain_on_stderr, |record| {
        if args.variations { conversion.write(record.variations()) } else { conversion.write([record]) }
    })?;

    let Conversion { writer, mut output, games } = conversion;
    let warnings = writer.warnings();
    if games > 0 {
        output.write(writer.finish())?;
    }
    // On a terminal the warnings then come last, where they are seen.
    output.flush()?;
    warnings.iter().for_each(stderr::warn);
    output.finish(&args.records, exit_code)
}
