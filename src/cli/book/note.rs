//! `monoku book note`.

use std::convert::Infallible;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::shelf::{WriteOption, cannot_use, open_for_writing};
use crate::book::{Book, BookError, Key};
use crate::cli::records::{Records, complain_on_stderr};
use crate::record::Record;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("note").required(true).multiple(true))]
#[command(mut_arg("inputs", |inputs| inputs.value_name("POSITION").help("Positions, or files of games whose last positions are meant")))]
pub struct Args {
    #[command(flatten)]
    book: WriteOption,
    #[command(flatten)]
    records: Records,
    /// A word for the move that leads here; ! has it played, x never. An empty one erases the old
    #[arg(long, value_name = "WORD", group = "note", allow_hyphen_values = true)]
    label: Option<String>,
    /// It replaces the old one
    #[arg(long, value_name = "TEXT", group = "note", allow_hyphen_values = true)]
    comment: Option<String>,
}

fn write_notes(args: &Args, book: &Book, lines: &[Record]) -> Result<(), BookError> {
    let mut edit = book.edit()?;
    for line in lines {
        let position = edit.add_path(&line.start, &line.moves())?;
        edit.update(Key::of(&position), |entry| {
            if let Some(label) = &args.label {
                entry.label.clone_from(label);
            }
            if let Some(comment) = &args.comment {
                entry.comment.clone_from(comment);
            }
        })?;
    }
    edit.commit()
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut lines = Vec::new();
    let mut exit_code = ExitCode::SUCCESS;
    match args.records.game.variant(None)? {
        Some(variant) if args.records.is_unspecified() => {
            lines.push(Record::new(variant.start(), std::iter::empty()))
        }
        _ => {
            exit_code = args.records.each(complain_on_stderr, |record| {
                lines.push(record);
                Ok(Ok::<(), Infallible>(()))
            })?;
        }
    }
    if !lines.is_empty() {
        let path = &args.book.book;
        write_notes(args, &open_for_writing(path)?, &lines).with_context(|| cannot_use(path))?;
    }
    Ok(exit_code)
}
