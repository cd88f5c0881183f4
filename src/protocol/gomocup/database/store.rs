//! An open database, which is a `.db` file or a book.
//!
//! Other programs may write to the same file. So each change is made to what the file holds at that moment,
//! and other writers are kept out until it is saved.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::db_file::DbFile;
use crate::book::yixin::{Database, Stones};
use crate::book::{Book, BookError};
use crate::sys::refuse_read_only;

/// The records that a change may read and write.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// A position and its children.
    Near(&'a Stones),
    Whole,
}

enum Storage {
    File(DbFile),
    /// The book is open for writing from a change until the next save.
    Book(Option<Book>),
    /// A copy that is never saved.
    Memory(Database),
}

pub struct Store {
    pub path: PathBuf,
    storage: Storage,
    /// Positions that have only been looked at, by their keys. They reach the file with the next change.
    browsed: BTreeMap<Vec<u8>, Stones>,
}

impl Store {
    /// A missing file is a new database, or a new book if its name ends in `.book`.
    pub fn open(path: &Path) -> Result<Store, BookError> {
        let mut head = Vec::new();
        if path.try_exists()? {
            if !path.is_file() {
                return Err(BookError::Storage("not a plain file".into()));
            }
            File::open(path)?.take(16).read_to_end(&mut head)?;
        }
        let storage = if Book::recognises(&head) || path.extension().is_some_and(|name| name == "book") {
            open_book(path)?;
            Storage::Book(None)
        } else {
            Storage::File(DbFile::open(path)?)
        };
        Ok(Store { path: path.into(), storage, browsed: BTreeMap::new() })
    }

    /// From now on, changes stay in memory.
    pub fn detach(&mut self) -> Result<(), BookError> {
        self.storage = Storage::Memory(self.whole()?.into_owned());
        Ok(())
    }

    pub fn is_read_only(&self) -> bool {
        refuse_read_only(&self.path).is_err()
    }

    pub fn browse(&mut self, stones: &Stones) {
        self.browsed.insert(stones.key(), stones.clone());
    }

    pub fn has_browsed(&self) -> bool {
        !self.browsed.is_empty()
    }

    /// The records of a position and of its children.
    pub fn near(&mut self, stones: &Stones) -> Result<Database, BookError> {
        let mut near = match &mut self.storage {
            Storage::File(file) => file.read()?.near(stones),
            Storage::Book(Some(book)) => Database::of_book_near(book, stones)?,
            Storage::Book(None) => Database::of_book_near(&open_book(&self.path)?, stones)?,
            Storage::Memory(database) => database.near(stones),
        };
        for position in stones.with_children().filter(|position| self.browsed.contains_key(&position.key())) {
            near.get_or_add(&position);
        }
        Ok(near)
    }

    pub fn whole(&mut self) -> Result<Cow<'_, Database>, BookError> {
        let mut whole = match &mut self.storage {
            Storage::File(file) => Cow::Borrowed(file.read()?),
            Storage::Book(_) => Cow::Owned(Database::of_book(&open_book(&self.path)?)?.0),
            Storage::Memory(database) => Cow::Borrowed(&*database),
        };
        for stones in self.browsed.values() {
            whole.to_mut().get_or_add(stones);
        }
        Ok(whole)
    }

    /// Makes a change, which is sure to last only after [`Store::save`].
    pub fn change(&mut self, scope: Scope, change: impl FnOnce(&mut Database)) -> Result<(), BookError> {
        self.add_browsed()?;
        self.apply(scope, change)
    }

    /// Adds the browsed positions, so that a change can be reached from the empty board.
    pub fn add_browsed(&mut self) -> Result<(), BookError> {
        while let Some((_, stones)) = self.browsed.pop_first() {
            self.apply(Scope::Near(&stones), |database| {
                database.get_or_add(&stones);
            })?;
        }
        Ok(())
    }

    fn apply(&mut self, scope: Scope, change: impl FnOnce(&mut Database)) -> Result<(), BookError> {
        let make_folder = || self.path.parent().map_or(Ok(()), fs::create_dir_all);
        match &mut self.storage {
            Storage::File(file) => {
                make_folder()?;
                change(file.edit()?);
            }
            Storage::Book(Some(book)) => change_book(book, scope, change)?,
            Storage::Book(closed) => {
                make_folder()?;
                change_book(closed.insert(Book::open_or_create(&self.path)?), scope, change)?;
            }
            Storage::Memory(database) => change(database),
        }
        Ok(())
    }

    /// Lets other writers in again. If it fails, the unsaved changes are undone.
    pub fn save(&mut self) -> Result<(), BookError> {
        match &mut self.storage {
            Storage::File(file) => file.save()?,
            Storage::Book(book) => *book = None,
            Storage::Memory(_) => {}
        }
        Ok(())
    }
}

/// For reading. A missing book is an empty one.
fn open_book(path: &Path) -> Result<Book, BookError> {
    if path.try_exists()? { Book::open(path) } else { Book::in_memory() }
}

/// Reads, changes and writes the records in one transaction.
fn change_book(book: &Book, scope: Scope, change: impl FnOnce(&mut Database)) -> Result<(), BookError> {
    let mut edit = book.edit()?;
    let original = match scope {
        Scope::Near(stones) => Database::of_book_near(book, stones)?,
        Scope::Whole => Database::of_book(book)?.0,
    };
    let mut changed = original.clone();
    change(&mut changed);
    changed.apply_changes(&original, &mut edit)?;
    edit.commit()?;
    Ok(())
}
