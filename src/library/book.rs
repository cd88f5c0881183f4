//! Opening books.

use std::path::Path;
use std::sync::Arc;

use super::builder::EngineBuilder;
use super::error::Error;
use super::game::Game;
use super::position::Position;
use super::record::Record;
use super::variant::Variant;
use crate::book::{self, BookSource, GameFilter, Summary};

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

impl EngineBuilder {
    /// The book to play from. Its later changes count too.
    pub fn book(mut self, book: &Book) -> EngineBuilder {
        self.assets.book = Some(Arc::new(book.source.clone()));
        self
    }
}
