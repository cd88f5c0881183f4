//! `monoku book note`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::{WriteOption, cannot_use, open_for_writing, read_lines};
use crate::book::BookError;
use crate::cli::records::RecordOptions;
use crate::cli::stderr;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("note").required(true).multiple(true))]
#[command(mut_arg("inputs", |inputs| inputs.value_name("POSITION").help("Positions, or files of games whose last positions are meant")))]
pub struct Args {
    #[command(flatten)]
    book: WriteOption,
    #[command(flatten)]
    records: RecordOptions,
    /// A word for the move that leads here; ! has it played, x never. An empty one erases the old
    #[arg(long, value_name = "WORD", group = "note", allow_hyphen_values = true)]
    label: Option<String>,
    /// It replaces the old one
    #[arg(long, value_name = "TEXT", group = "note", allow_hyphen_values = true)]
    comment: Option<String>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let path = &args.book.book;
    let (lines, mut exit_code) = read_lines(path, &args.records)?;
    if lines.is_empty() {
        return Ok(exit_code);
    }
    let book = open_for_writing(path)?;
    let mut edit = book.edit().with_context(|| cannot_use(path))?;
    for (number, line) in (1..).zip(&lines) {
        match edit.set_notes(line, args.label.as_deref(), args.comment.as_deref()) {
            Err(refusal @ BookError::NoPlace) => {
                stderr::complain(format_args!("position {number}: {refusal}"));
                exit_code = ExitCode::FAILURE;
            }
            result => result.with_context(|| cannot_use(path))?,
        }
    }
    edit.commit().with_context(|| cannot_use(path))?;
    Ok(exit_code)
}
