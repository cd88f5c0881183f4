//! `monoku book export`.

use std::io::{BufRead, BufReader, BufWriter, Seek};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::options::{ReadOption, line_of};
use crate::book::{Book, BookError, ExportFormat};
use crate::cli::error::UsageError;
use crate::cli::interrupt::Interrupt;
use crate::cli::output::{self, Output};
use crate::cli::stderr;
use crate::game::Game;
use crate::sys::{self, is_special_file};

/// A longer export waits in a temporary file.
const MAX_BYTES_IN_MEMORY: usize = 256 << 20;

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
    /// Whose built-in book is meant, and the game of --from
    #[arg(long)]
    game: Option<Game>,
    /// Only this position, all that follows it, and the games that reach it
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: Option<String>,
    /// The format to write [default: by the extension of --out]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Form>,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The whole export is made first, since writers would have to wait while a slow pipe took it.
fn export(book: &Book, format: ExportFormat, out: Option<&Path>) -> Result<ExitCode> {
    let mut output = Output::new(out)?;
    let mut spool = BufWriter::new(tempfile::spooled_tempfile(MAX_BYTES_IN_MEMORY));
    let spinner = stderr::spinner("exporting");
    let warnings = book.export(format, &mut spool)?;
    drop(spinner);
    warnings.iter().for_each(stderr::warn);
    spool.rewind()?;
    let mut spool = BufReader::new(spool.into_inner()?);
    let mut line = Vec::new();
    // A terminal is given whole characters, so the pieces are lines.
    while spool.read_until(b'\n', &mut line)? > 0 {
        output.write(&line)?;
        line.clear();
    }
    output.finish_reading(&[], false, ExitCode::SUCCESS)
}

fn copy(book: &Book, out: Option<&Path>) -> Result<ExitCode> {
    let Some(out) = out.filter(|out| out.as_os_str() != "-" && !is_special_file(out)) else {
        return Err(UsageError("a copy needs a plain file for --out".into()).into());
    };
    // The copy is finished even so, which leaves no temporary file behind.
    let interrupt = Interrupt::catch()?;
    sys::check_writable(out).with_context(|| output::cannot_write(out))?;
    let backup = book.copy_to(out).with_context(|| output::cannot_write(out))?;
    output::note_backup(out, backup);
    Ok(interrupt.exit_code(ExitCode::SUCCESS))
}

fn branch(args: &Args, text: &str) -> Result<Book> {
    let line = line_of(&args.book, args.game, text).context("--from")?;
    let book = args.book.open(Some(line.variant().game()))?;
    let _spinner = stderr::spinner("finding the branch");
    match book.copy_of_branch(&line) {
        Err(refusal @ (BookError::NoPlace | BookError::Absent)) => Err(refusal).context("--from"),
        copy => copy.with_context(|| args.book.context()),
    }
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
    args.book.refuse_as_output(out)?;
    let book = match &args.from {
        Some(text) => branch(args, text)?,
        None => args.book.open(args.game)?,
    };
    let format = match form {
        Form::Lib => ExportFormat::RenLib,
        Form::Sgf => ExportFormat::Sgf,
        Form::Db => ExportFormat::Yixin,
        Form::Dat => ExportFormat::Edax,
        Form::Csv => ExportFormat::Csv,
        Form::Json => ExportFormat::Json,
        Form::Book => return copy(&book, out),
    };
    export(&book, format, out)
}
