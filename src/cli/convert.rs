//! `monoku convert`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::UsageError;
use super::records::{Output, Records, complain_on_stderr};
use crate::record::{Format, Lines, Record, Writer};

// TRANSITIONAL: a note, with no old way behind it. `record` no longer derives clap's `ValueEnum`; these two
// impls keep `Option<Format>` and `Option<Lines>` working as arguments anywhere in `cli`, so write no others.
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

pub fn run(args: &Args) -> Result<ExitCode> {
    let format = args.to.or(args.out.as_deref().and_then(Format::of_path));
    let mut writer =
        Writer::new(format.ok_or_else(|| UsageError("name the format to write with --to".into()))?);
    let (mut output, mut games) = (Output::new(args.out.as_deref())?, 0);
    let mut write = |record: &Record| match writer.add(record) {
        Ok(bytes) => {
            games += 1;
            output.write(bytes).map(Ok)
        }
        Err(cause) => Ok(Err(cause)),
    };
    let exit_code = args.records.each(complain_on_stderr, |record| match args.variations {
        true => record
            .variations()
            .map(|line| write(&line))
            .find(|result| !matches!(result, Ok(Ok(()))))
            .unwrap_or(Ok(Ok(()))),
        false => write(&record),
    })?;
    for warning in writer.warnings() {
        // With stderr closed there is nowhere left to say so.
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
    if games > 0 {
        output.write(writer.finish())?;
    }
    output.finish(&args.records, exit_code)
}
