//! The database to and from other files.

use std::fs::File;
use std::path::Path;

use super::store::Store;
use crate::base::replace_file;
use crate::book::csv_line;
use crate::book::yixin::{Database, Stones};
use crate::book::{Book, BookError, tree};
use crate::game::Variant;
use crate::record::{self, Format, Hints, Writer, guarded};

pub fn read_library(path: &Path, variant: Variant) -> Result<Database, BookError> {
    let hints = Hints { game: Some(variant.game()), ..Hints::default() };
    let mut database = Database::default();
    for record in record::read(File::open(path)?, &hints) {
        let record = record.map_err(|error| BookError::Storage(error.to_string()))?;
        database.merge(Database::of_library(&record)?);
    }
    Ok(database)
}

/// Adds to whatever the file holds.
pub fn add_to_file(database: Database, path: &Path) -> Result<(), BookError> {
    let mut store = Store::open(path)?;
    store.database.merge(database);
    store.save()
}

/// All that follows from the empty board of `variant`.
pub fn write_library(database: &Database, variant: Variant, path: &Path) -> Result<(), BookError> {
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

/// The records of one board, or else of all, as CSV.
pub fn write_table(database: &Database, only: Option<Variant>, path: &Path) -> Result<(), BookError> {
    let mut lines = vec![csv_line(&["index", "key", "label", "value", "depth", "bound", "text"])];
    for (key, record) in &database.records {
        let Some(position) = Stones::of_key(key).map(|stones| stones.position()) else { continue };
        let variant = Variant::of_five_in_a_row(&position);
        if only.is_none_or(|only| only == variant) {
            let key = format!("{} {} {position}", variant.game().name(), variant.size());
            let numbers = [record.label.into(), record.value, record.depth, record.bound as i16]
                .map(|number| number.to_string());
            lines.push(csv_line(
                &[&[lines.len().to_string(), key][..], &numbers, &[guarded(record.text())]].concat(),
            ));
        }
    }
    replace_file(path, lines)?;
    Ok(())
}
