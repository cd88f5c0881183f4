//! Opening books.

use std::path::Path;
use std::sync::Arc;

use super::builder::EngineBuilder;
use super::engine::Engine;
use super::error::Error;
use super::game::Game;
use super::position::Position;
use super::record::Record;
use super::variant::Variant;
use crate::book::{self, Audit, Auditor, BookSource, GameFilter, LineOptions, Removed, Summary};
use crate::renju::Decision;
use crate::search::Limits;

/// Games, scores and notes by position, in the SQLite file that `monoku book` keeps.
///
/// ```
/// use monoku::{Book, records};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("club.book");
/// let mut book = Book::open_or_create(&path)?;
/// let games = records::read("f5d6c3\nf5f6e6\n".as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(book.add(&games)?, 2);
/// assert_eq!(book.lookup(&"f5".parse()?)?.facts.counts.games, 2);
/// # Ok::<(), monoku::Error>(())
/// ```
pub struct Book {
    inner: book::Book,
    source: BookSource,
}

impl Book {
    /// Opens a book for reading. Other programs may write to it meanwhile.
    pub fn open(path: impl AsRef<Path>) -> Result<Book, Error> {
        let inner = book::Book::open(path.as_ref()).map_err(Error::data)?;
        Ok(Book { inner, source: BookSource::File(path.as_ref().into()) })
    }

    /// Opens a book for reading and writing, and makes it if there is none.
    pub fn open_or_create(path: impl AsRef<Path>) -> Result<Book, Error> {
        let inner = book::Book::open_or_create(path.as_ref()).map_err(Error::data)?;
        Ok(Book { inner, source: BookSource::File(path.as_ref().into()) })
    }

    /// The book that monoku plays from. It is empty but for Othello and Renju.
    pub fn built_in(variant: Variant) -> Result<Book, Error> {
        let inner = book::Book::built_in(variant.0.game()).map_err(Error::data)?;
        Ok(Book { inner, source: BookSource::BuiltIn })
    }

    /// All that the book says of a position and its moves, in any orientation.
    pub fn lookup(&self, position: &Position) -> Result<Summary, Error> {
        self.lookup_among(position, &GameFilter::default())
    }

    /// Likewise, but only the games of the filter are counted.
    pub fn lookup_among(&self, position: &Position, filter: &GameFilter) -> Result<Summary, Error> {
        self.inner.summary(&position.0, filter).map_err(Error::data)
    }

    /// Likewise for the position of a game, with what its opening rule makes of it. After three stones that is the
    /// table of fourth moves, each with its playable fifth moves.
    pub fn lookup_game(&self, game: &Game, filter: &GameFilter) -> Result<Summary, Error> {
        self.inner.summary_of_game(&game.0, filter).map_err(Error::data)
    }

    /// The book's games that reach a position, read one at a time.
    pub fn games(
        &self,
        position: &Position,
    ) -> Result<impl Iterator<Item = Result<Record, Error>> + use<'_>, Error> {
        self.games_among(position, &GameFilter::default())
    }

    /// Those of them that the filter admits.
    pub fn games_among<'a>(
        &'a self,
        position: &Position,
        filter: &GameFilter,
    ) -> Result<impl Iterator<Item = Result<Record, Error>> + use<'a>, Error> {
        let games = self.inner.games(Some(&position.0), filter).map_err(Error::data)?;
        Ok(games.map(|game| game.map(Record).map_err(Error::data)))
    }

    /// The lines that go on from the end of `line`, best first, as games. One that joins an earlier line ends there.
    pub fn lines<'a>(
        &'a self,
        line: &Record,
        options: LineOptions,
    ) -> Result<impl Iterator<Item = Result<Record, Error>> + use<'a>, Error> {
        let lines = self.inner.lines(&line.0, options).map_err(Error::data)?;
        Ok(lines.map(|line| line.map(Record).map_err(Error::data)))
    }

    /// The moves labelled `!`, or else all the book's moves but those labelled `x`. Of moves that mirror each
    /// other, only one is listed.
    pub fn repertoire(&self, game: &Game) -> Result<Vec<Decision>, Error> {
        self.inner.repertoire(&game.0).map_err(Error::data)
    }

    /// Whether a decision keeps to the repertoire. `None` if that has no move here.
    pub fn is_in_repertoire(&self, game: &Game, decision: &Decision) -> Result<Option<bool>, Error> {
        self.inner.is_in_repertoire(&game.0, decision).map_err(Error::data)
    }

    /// One of the repertoire's moves. Over many seeds, each comes as often as the games of the filter played it.
    pub fn drill_reply(
        &self,
        game: &Game,
        filter: &GameFilter,
        seed: u64,
    ) -> Result<Option<Decision>, Error> {
        self.inner.drill_reply(&game.0, filter, seed).map_err(Error::data)
    }

    /// Writes a new book with the position at the end of `line`, all that follows it, and the games that reach it.
    /// A file that was at `path` is kept as a numbered backup.
    pub fn save_branch(&self, line: &Record, path: impl AsRef<Path>) -> Result<(), Error> {
        let copy = self.inner.copy_of_branch(&line.0).map_err(Error::data)?;
        copy.copy_to(path.as_ref()).map(drop).map_err(Error::data)
    }

    /// Removes the position at the end of `line`, the games that reach it, and all that only it leads to.
    pub fn remove(&mut self, line: &Record) -> Result<Removed, Error> {
        let mut edit = self.inner.edit().map_err(Error::data)?;
        let removed = edit.remove_branch(&line.0).map_err(Error::data)?;
        edit.commit().map(|_| removed).map_err(Error::data)
    }

    /// Adds all of the games or, on an error, none. Returns how many were new: adding them again adds nothing.
    pub fn add<'a>(&mut self, records: impl IntoIterator<Item = &'a Record>) -> Result<u64, Error> {
        let changes = self.inner.change(|edit| {
            edit.begin_file()?;
            records.into_iter().try_for_each(|record| edit.add_record(&record.0, false))
        });
        Ok(changes.map_err(Error::data)?.games)
    }

    /// Replaces the label and the comment of the position at the end of `line`. `None` keeps the old one.
    pub fn note(&mut self, line: &Record, label: Option<&str>, comment: Option<&str>) -> Result<(), Error> {
        self.inner.change(|edit| edit.set_notes(&line.0, label, comment)).map(drop).map_err(Error::data)
    }
}

impl Engine {
    /// Tests the wins and losses that others claim in a book: from the end of `line` on, or else all of them.
    ///
    /// The limits are for each search, and without any it takes a second. `take` gets each answer when it is ready.
    /// After a stop there are no more.
    pub fn audit(
        &mut self,
        book: &Book,
        line: Option<&Record>,
        limits: Limits,
        mut take: impl FnMut(Audit),
    ) -> Result<(), Error> {
        let lines = Vec::from_iter(line.map(|line| line.0.clone()));
        let (claims, mut auditor) = (book.inner.claims(&lines).map_err(Error::data)?, Auditor::new(limits));
        self.call(|engine, stop| {
            for claim in &claims {
                let audit = auditor.test(engine, claim, stop).map_err(Error::of_solve)?;
                if stop.is_raised() {
                    break;
                }
                auditor.note(claim, audit.verdict);
                take(audit);
            }
            Ok(())
        })
    }
}

impl EngineBuilder {
    /// The book to play from. Its later changes count too.
    pub fn book(mut self, book: &Book) -> EngineBuilder {
        self.assets.book = Some(Arc::new(book.source.clone()));
        self
    }
}
