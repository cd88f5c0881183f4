//! `monoku book export`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::shelf::ReadOption;
use crate::base::with_suffix;
use crate::book::foreign::edax;
use crate::book::yixin::Database;
use crate::book::{Book, GameFilter, table, tree};
use crate::cli::error::UsageError;
use crate::cli::output::{self, Output};
use crate::cli::stderr;
use crate::game::Game;
use crate::record::{Format, Record, Writer};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
    /// One RenLib tree of the analysis and the games
    Lib,
    /// The analysis as a tree, and then the games
    Sgf,
    /// The database of Yixin and Rapfi
    Db,
    /// Edax's book
    Dat,
    /// A row for each position
    Csv,
    /// An object for each position
    #[value(alias = "jsonl")]
    Json,
    /// A compact copy
    Book,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: ReadOption,
    /// Whose built-in book is meant
    #[arg(long)]
    game: Option<Game>,
    /// The format to write [default: by the extension of --out]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Form>,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Returns the number of trees and games that the format cannot hold.
fn write_records(book: &Book, format: Format, output: &mut Output) -> Result<u64> {
    let (mut writer, mut left_out) = (Writer::new(format), 0);
    let mut write = |record: Record| match writer.add(&record) {
        Ok(bytes) => output.write(bytes),
        Err(_) => {
            left_out += 1;
            Ok(())
        }
    };
    tree::each_tree(book, format == Format::Lib, &mut write)?;
    book.each_game(None, &GameFilter::default(), &mut write)?;
    writer.warnings().iter().for_each(stderr::warn);
    output.write(writer.finish())?;
    Ok(left_out)
}

fn write(book: &Book, form: Form, output: &mut Output) -> Result<()> {
    let (left_out, what) = match form {
        Form::Lib => (
            write_records(book, Format::Lib, output)?,
            "trees and games that do not begin on an empty 15x15 board",
        ),
        Form::Sgf => (write_records(book, Format::Sgf, output)?, "trees and games"),
        Form::Db => {
            let (database, left_out) = Database::of_book(book)?;
            output.write(database.to_bytes()?)?;
            (left_out, "positions of Othello or caro, or with a pass")
        }
        Form::Dat => {
            let (bytes, left_out) = edax::write(book)?;
            output.write(bytes)?;
            (left_out, "positions that have no score, or are not of 8x8 Othello")
        }
        Form::Csv => {
            output.write(table::csv_line(&table::COLUMNS))?;
            return table::each_object(book, |object| output.write(table::row(&object)));
        }
        Form::Json | Form::Book => {
            return table::each_object(book, |object| output.write(format!("{object}\n")));
        }
    };
    if left_out > 0 {
        stderr::warn(format_args!("{left_out} {what} are left out"));
    }
    Ok(())
}

/// SQLite writes the copy itself, so it goes to a name of its own first.
fn copy(book: &Book, out: &Path) -> Result<()> {
    output::check_writable(out)?;
    let draft = with_suffix(out, &format!("{}.draft", std::process::id()));
    let copied = book.copy_to(&draft).map_err(anyhow::Error::from).and_then(|()| {
        output::keep_backup(out)?;
        Ok(std::fs::rename(&draft, out)?)
    });
    if copied.is_err() {
        let _ = std::fs::remove_file(&draft);
    }
    copied.with_context(|| output::cannot_write(out))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let out = args.out.as_deref();
    let by_extension =
        out.and_then(output::extension).and_then(|extension| Form::from_str(&extension, true).ok());
    let Some(form) = args.to.or(by_extension) else {
        return Err(UsageError(
            "end --out in .lib, .sgf, .db, .dat, .csv, .json or .book, or give --to".into(),
        )
        .into());
    };
    if args.book.path().zip(out).is_some_and(|(book, out)| output::is_read_from(book, out)) {
        return Err(UsageError("--out is the book itself".into()).into());
    }
    let book = args.book.open(args.game)?;
    match (form, out) {
        (Form::Book, Some(out)) if !crate::base::is_special_file(out) => {
            copy(&book, out).map(|()| ExitCode::SUCCESS)
        }
        (Form::Book, _) => Err(UsageError("a copy needs a plain file for --out".into()).into()),
        _ => {
            let mut output = Output::new(out)?;
            book.snapshot(|| write(&book, form, &mut output))?;
            output.finish_reading(&[], false, ExitCode::SUCCESS)
        }
    }
}
