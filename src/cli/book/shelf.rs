//! The book that a subcommand works on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::book::Book;
use crate::book::BookSource;
use crate::cli::error::UsageError;
use crate::cli::options::parse_book;
use crate::game::Game;

#[derive(clap::Args)]
pub struct ReadOption {
    /// The book: a file, or built-in
    #[arg(long, value_name = "FILE", default_value = "built-in", value_parser = parse_book())]
    book: BookSource,
}

impl ReadOption {
    pub fn path(&self) -> Option<&Path> {
        match &self.book {
            BookSource::File(path) => Some(path),
            _ => None,
        }
    }

    /// Each game has a built-in book of its own, so that needs the `game`.
    pub fn open(&self, game: Option<Game>) -> Result<Book> {
        match (&self.book, game) {
            (BookSource::File(path), _) => Book::open(path).with_context(|| cannot_use(path)),
            (BookSource::BuiltIn, None) => {
                Err(UsageError("name a book with --book, or a built-in one with --game".into()).into())
            }
            (BookSource::BuiltIn, Some(game)) => Ok(Book::built_in(game)?.map_or_else(Book::in_memory, Ok)?),
            (BookSource::None, _) => Ok(Book::in_memory()?),
        }
    }

    /// For an error in reading it.
    pub fn context(&self) -> String {
        cannot_use(self.path().unwrap_or(Path::new("the built-in book")))
    }
}

#[derive(clap::Args)]
pub struct WriteOption {
    /// The book's file. It is made if there is none
    #[arg(long, value_name = "FILE")]
    pub book: PathBuf,
}

pub fn open_for_writing(path: &Path) -> Result<Book> {
    if path == Path::new("none") || path == Path::new("built-in") {
        return Err(UsageError("--book must name a file here".into()).into());
    }
    Book::open_or_create(path).with_context(|| cannot_use(path))
}

pub fn cannot_use(path: &Path) -> String {
    format!("cannot use {}", path.display())
}

/// It shows only on a terminal.
pub fn progress_bar(length: Option<u64>, unit: &str) -> Result<ProgressBar> {
    let (bar, template) = match length {
        Some(length) => {
            (ProgressBar::new(length), format!("{{bar:24}} {{pos}}/{{len}} {unit}  {{eta}} left"))
        }
        None => (ProgressBar::no_length(), format!("{{pos}} {unit}  {{wide_msg}}")),
    };
    Ok(bar.with_style(ProgressStyle::with_template(&template)?).with_finish(ProgressFinish::AndClear))
}
