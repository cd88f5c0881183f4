//! An open database, and the file that it is saved to.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::base::replace_file;
use crate::book::yixin::Database;
use crate::book::{Book, BookError};

pub struct Store {
    pub path: PathBuf,
    pub database: Database,
    pub is_changed: bool,
    /// If the file is a book: what it held, so that only the changes are written.
    book_held: Option<Database>,
}

impl Store {
    /// A missing file is a new database, or a new book if its name ends so.
    pub fn open(path: &Path) -> Result<Store, BookError> {
        let mut is_book = path.extension().is_some_and(|extension| extension == "book");
        let mut database = Database::default();
        if path.try_exists()? {
            if !path.is_file() {
                return Err(BookError::Storage("not a plain file".into()));
            }
            let mut source = BufReader::new(File::open(path)?);
            is_book |= Book::recognises(source.fill_buf()?);
            database =
                if is_book { Database::of_book(&Book::open(path)?)?.0 } else { Database::read(source)? };
        }
        Ok(Store {
            path: path.into(),
            book_held: is_book.then(|| database.clone()),
            database,
            is_changed: false,
        })
    }

    pub fn save(&mut self) -> Result<(), BookError> {
        self.path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        if let Some(held) = &mut self.book_held {
            let book = Book::open_or_create(&self.path)?;
            let mut edit = book.edit()?;
            self.database.apply_changes(held, &mut edit)?;
            edit.commit()?;
            held.clone_from(&self.database);
        } else {
            replace_file(&self.path, [self.database.to_bytes()?])?;
        }
        self.is_changed = false;
        Ok(())
    }
}
