//! The database to and from other files.

use std::fs::File;
use std::path::Path;

use super::command::Export;
use super::store::{Scope, Store};
use crate::book::yixin::{Database, Stones};
use crate::book::{Book, BookError, tree};
use crate::game::Variant;
use crate::record::{self, Format, Hints, Writer};
use crate::renju;
use crate::sys::{is_same_file, replace_file};

/// A `.db` file or a book, which must exist.
pub fn read_database(path: &Path) -> Result<Database, BookError> {
    path.metadata()?;
    Ok(Store::open(path)?.whole()?.into_owned())
}

pub fn read_library(path: &Path, variant: Variant) -> Result<Database, BookError> {
    let hints = Hints { game: Some(variant.game()), ..Hints::default() };
    let mut database = Database::default();
    for record in record::read(File::open(path)?, &hints) {
        let record = record.map_err(|error| BookError::Storage(error.to_string()))?;
        database.merge(Database::of_library(&record)?);
    }
    Ok(database)
}

/// `position` tells the rule and the size, and the branch to split off.
pub fn export(
    store: &mut Store,
    export: Export,
    position: &renju::Position,
    path: &Path,
) -> Result<(), BookError> {
    if is_same_file(path, &store.path) {
        return Err(BookError::Storage("it is the database itself".into()));
    }
    let database = store.whole()?;
    let variant = Variant::of_five_in_a_row(position);
    match export {
        Export::Branch => {
            let branch = Stones::of(position).map(|top| database.branch(&top)).unwrap_or_default();
            let mut target = Store::open(path)?;
            target.change(Scope::Whole, |known| known.merge(branch))?;
            target.save()
        }
        Export::Library => write_library(&database, variant, path),
        Export::Table { all_boards } => {
            replace_file(path, database.table(Some(variant).filter(|_| !all_boards)))?;
            Ok(())
        }
    }
}

/// All that follows from the empty board of `variant`.
fn write_library(database: &Database, variant: Variant, path: &Path) -> Result<(), BookError> {
    let book = Book::in_memory()?;
    let mut edit = book.edit()?;
    database.add_to(&mut edit)?;
    edit.add_path(&variant.start(), &[])?;
    edit.commit()?;
    let mut writer = Writer::new(Format::Lib);
    tree::each_tree(&book, true, |record| match record.start == variant.start() {
        true => writer.add(&record).map(drop).map_err(|cause| BookError::Storage(cause.to_string())),
        false => Ok(()),
    })?;
    replace_file(path, [writer.finish()])?;
    Ok(())
}
