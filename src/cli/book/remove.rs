//! `monoku book remove`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::{WriteOption, cannot_use, open_for_writing, read_lines};
use crate::book::{Book, BookError, Removed};
use crate::cli::error::UsageError;
use crate::cli::interrupt::Interrupt;
use crate::cli::records::RecordOptions;
use crate::cli::stderr;

#[derive(clap::Args)]
#[command(mut_arg("book", |book| book.help("The book's file")))]
#[command(mut_arg("inputs", |inputs| inputs.value_name("POSITION").help("Positions, or files of games whose last positions are meant")))]
pub struct Args {
    #[command(flatten)]
    book: WriteOption,
    #[command(flatten)]
    records: RecordOptions,
    /// Print the counts as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let path = &args.book.book;
    if args.records.is_unspecified() {
        return Err(UsageError("give the position to remove".into()).into());
    }
    // A mistyped name must not make a new book.
    Book::open(path).with_context(|| cannot_use(path))?;
    let (lines, mut exit_code) = read_lines(path, &args.records)?;
    let book = open_for_writing(path)?;
    // It is all one edit, so an interrupt removes nothing.
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let spinner = stderr::spinner("removing");
    let (mut edit, mut all) = (book.edit().with_context(|| cannot_use(path))?, Removed::default());
    for (number, line) in (1..).zip(&lines) {
        let removed = match edit.remove_branch(line) {
            Err(refusal @ (BookError::NoPlace | BookError::Absent)) => {
                spinner.suspend(|| stderr::complain(format_args!("position {number}: {refusal}")));
                exit_code = ExitCode::FAILURE;
                continue;
            }
            removed => removed.with_context(|| cannot_use(path))?,
        };
        all.games += removed.games;
        all.positions += removed.positions;
    }
    interrupt.check()?;
    edit.commit().with_context(|| cannot_use(path))?;
    drop(spinner);
    let line = match args.json {
        true => serde_json::to_string(&all)?,
        false => {
            format!("removed {} games and {} positions with a score or a note", all.games, all.positions)
        }
    };
    writeln!(io::stdout(), "{line}")?;
    Ok(exit_code)
}
