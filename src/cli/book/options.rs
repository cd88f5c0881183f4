//! The book that a subcommand works on, and the positions that it is given.

use std::convert::Infallible;
use std::io::{self, BufRead, IsTerminal};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};

use crate::base::Color;
use crate::book::{Book, BookSource, GameFilter};
use crate::cli::batch::rejoined;
use crate::cli::error::UsageError;
use crate::cli::options::{parse_book, parse_color};
use crate::cli::output::is_read_from;
use crate::cli::records::{Input, RecordOptions, complain_on_stderr, with_hint};
use crate::game::{Game, SpeltOut, Variant};
use crate::record::{self, Hints, Record};
use crate::renju::OpeningRule;

#[derive(clap::Args)]
pub struct ReadOption {
    /// The book: a file, or built-in
    #[arg(long, value_name = "FILE", default_value = "built-in", value_parser = parse_book())]
    book: BookSource,
}

impl ReadOption {
    pub fn of(book: BookSource) -> ReadOption {
        ReadOption { book }
    }

    pub fn path(&self) -> Option<&Path> {
        if let BookSource::File(path) = &self.book { Some(path) } else { None }
    }

    /// Each game has a built-in book of its own, so that needs the `game`.
    pub fn open(&self, game: Option<Game>) -> Result<Book> {
        match (&self.book, game) {
            (BookSource::File(path), _) => Book::open(path).with_context(|| cannot_use(path)),
            (BookSource::BuiltIn, None) => {
                Err(UsageError("name a book with --book, or a built-in one with --game".into()).into())
            }
            (BookSource::BuiltIn, Some(game)) => Ok(Book::built_in(game)?),
            (BookSource::None, _) => Ok(Book::in_memory()?),
        }
    }

    /// For an error in reading it.
    pub fn context(&self) -> String {
        cannot_use(self.path().unwrap_or(Path::new("the built-in book")))
    }

    pub fn refuse_as_output(&self, out: Option<&Path>) -> Result<(), UsageError> {
        match self.path().zip(out) {
            Some((book, out)) if is_read_from(book, out) => {
                Err(UsageError("--out is the book itself".into()))
            }
            _ => Ok(()),
        }
    }
}

#[derive(clap::Args)]
pub struct FilterOptions {
    /// Only the games of this player. The name's words, or parts of them, may come in any order
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only those in which the player had this colour
    #[arg(long, value_name = "black|white", value_parser = parse_color, requires = "player")]
    color: Option<Color>,
    /// Only games of this year, or these
    #[arg(long, value_name = "YEAR[-YEAR]", value_parser = parse_years)]
    year: Option<RangeInclusive<u32>>,
    /// Only games of an event that has these words in its name
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
}

fn parse_years(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a year, or a range such as 2020-2024"),
    }
}

impl FilterOptions {
    pub fn filter(&self) -> GameFilter {
        GameFilter {
            player: self.player.clone(),
            color: self.color,
            years: self.year.clone(),
            event: self.event.clone(),
        }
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

/// The game of the book at `path`, if there is a book and it has only one.
fn only_variant(path: &Path) -> Option<Variant> {
    Book::open(path).and_then(|book| book.only_variant()).ok().flatten()
}

/// The inputs, which are of the book's game unless they or the options name another.
pub fn inputs_for(book: &Path, records: &RecordOptions) -> Result<Vec<Input>> {
    let (mut inputs, preferred) = (records.sources()?, only_variant(book));
    for input in &mut inputs {
        input.preferred = preferred;
    }
    Ok(inputs)
}

/// The line of moves that one text gives. It is in the book's game unless it or `game` names another.
pub fn line_of(book: &ReadOption, game: Option<Game>, text: &str) -> Result<Record> {
    let preferred = book.path().and_then(only_variant);
    let size = Variant::size_for_openings(preferred.map(|variant| variant.size().into()));
    let text = &rejoined(&[text.into()]).concat();
    let spelt = SpeltOut::of(text, size);
    let moves = spelt.as_ref().map_or(text, |spelt| &spelt.with_decisions);
    let line = record::read(moves.as_bytes(), &Hints { game, preferred, ..Hints::default() }).next();
    line.context("expected a position")?.map_err(|error| anyhow!(with_hint(&error)))
}

/// The positions to work on, as the lines that lead to them. With none given, it is the start of the game.
pub fn read_lines(book: &Path, records: &RecordOptions) -> Result<(Vec<Record>, ExitCode)> {
    read_lines_under(book, records, None)
}

/// Likewise for a book that is only read, and may be a built-in one.
pub fn read_lines_for(book: &ReadOption, records: &RecordOptions) -> Result<(Vec<Record>, ExitCode)> {
    read_lines(book.path().unwrap_or(Path::new("")), records)
}

/// Likewise, but an opening rule implies its game.
pub fn read_lines_under(
    book: &Path,
    records: &RecordOptions,
    rule: Option<OpeningRule>,
) -> Result<(Vec<Record>, ExitCode)> {
    let implied = match rule {
        Some(rule) => records.game.variant(Some(Game::FiveInARow(rule.usual_game())))?,
        None => None,
    };
    if records.is_unspecified() {
        let is_stdin_empty =
            || io::stdin().is_terminal() || io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
        let variant = records
            .game
            .variant(None)?
            .or_else(|| implied.or_else(|| only_variant(book)).filter(|_| is_stdin_empty()));
        if let Some(variant) = variant {
            return Ok((vec![Record::at(variant.start())], ExitCode::SUCCESS));
        }
    }
    let (mut lines, mut exit_code) = (Vec::new(), ExitCode::SUCCESS);
    for mut input in inputs_for(book, records)? {
        input.preferred = implied.or(input.preferred);
        let keep = |record| {
            lines.push(record);
            Ok(Ok::<(), Infallible>(()))
        };
        if records.each_in(&input, complain_on_stderr, keep)? != ExitCode::SUCCESS {
            exit_code = ExitCode::FAILURE;
        }
    }
    Ok((lines, exit_code))
}
