//! The database's records to and from a book's entries.

use std::collections::BTreeSet;

use super::database::Database;
use super::record::{BANNED, DbRecord, FORCED};
use super::stones::Stones;
use crate::book::edit::Edit;
use crate::book::entry::Entry;
use crate::book::error::BookError;
use crate::book::key::Key;
use crate::book::rows::position_of;
use crate::book::source::{BANNED_LABEL, FORCED_LABEL};
use crate::book::store::Book;
use crate::book::tree;
use crate::game::Position;
use crate::record::Record;

/// An entry's record, and the word that its parents show for it.
fn record_of(entry: Entry) -> (DbRecord, Option<String>) {
    let mut record = entry.value.or(entry.own).map_or_else(DbRecord::undecided, DbRecord::of_book_score);
    record.comment = entry.comment;
    match entry.label.as_str() {
        FORCED_LABEL => (DbRecord { label: FORCED, ..record }, None),
        BANNED_LABEL => (DbRecord { label: BANNED, ..record }, None),
        "" => (record, None),
        _ => (record, Some(entry.label)),
    }
}

/// Collects entries. Their labels wait, since they go into the records of the parents.
#[derive(Default)]
struct Builder {
    database: Database,
    labels: Vec<(Stones, String)>,
    left_out: u64,
}

impl Builder {
    fn add(&mut self, position: &Position, entry: Entry) {
        let Position::FiveInARow(board) = position else { return self.left_out += 1 };
        let Some(stones) = Stones::of(board) else { return self.left_out += 1 };
        let (record, word) = record_of(entry);
        self.labels.extend(word.map(|word| (stones.clone(), word)));
        self.database.get_or_add(&stones).merge(record);
    }

    fn finish(mut self) -> (Database, u64) {
        for (stones, label) in &self.labels {
            let parents: Vec<_> = stones.parents().collect();
            // A word needs a parent's record to be stored in.
            let has_stored_parent = parents.iter().any(|(_, parent)| self.database.get(parent).is_some());
            if !has_stored_parent && let Some((_, first)) = parents.first() {
                self.database.get_or_add(first);
            }
            for (point, parent) in parents {
                self.database.set_board_text(&parent, point, label);
            }
        }
        (self.database, self.left_out)
    }
}

impl Database {
    /// A copy of a whole book, and the number of its positions that a database cannot hold.
    pub fn of_book(book: &Book) -> Result<(Database, u64), BookError> {
        let mut builder = Builder::default();
        book.each_key(|key| {
            builder.add(&position_of(&key)?, book.entry(&key)?.unwrap_or_default());
            Ok::<(), BookError>(())
        })?;
        Ok(builder.finish())
    }

    /// The records of one position of a book and of its children.
    pub fn of_book_near(book: &Book, stones: &Stones) -> Result<Database, BookError> {
        let entry_at = |stones: &Stones| book.entry(&Key::of(&Position::FiveInARow(stones.position())));
        let mut near = Database::default();
        if let Some(entry) = entry_at(stones)? {
            *near.get_or_add(stones) = record_of(entry).0;
        }
        for (point, child) in stones.children() {
            let Some((record, word)) = entry_at(&child)?.map(record_of) else { continue };
            *near.get_or_add(&child) = record;
            if let Some(word) = word {
                near.get_or_add(stones);
                near.set_board_text(stones, point, &word);
            }
        }
        Ok(near)
    }

    /// The records of a tree from RenLib.
    pub fn of_library(record: &Record) -> Result<Database, BookError> {
        let mut builder = Builder::default();
        tree::each_entry(record, true, &mut |position, entry| {
            builder.add(position, entry);
            Ok(())
        })?;
        Ok(builder.finish().0)
    }

    /// What a book would hold for the position. Its label is a tag, or else a parent's word for it.
    fn entry(&self, stones: &Stones) -> Option<Entry> {
        let key = stones.key();
        let record = self.records.get(&key);
        let word = stones.parents().find_map(|(_, parent)| self.board_texts(&parent).get(&key).copied());
        let mut entry = Entry {
            own: record.and_then(DbRecord::book_score),
            label: record.and_then(DbRecord::tag).map(String::from).unwrap_or_default(),
            comment: record.map(|record| record.comment.clone()).unwrap_or_default(),
            ..Entry::default()
        };
        entry.merge(Entry { label: word.unwrap_or_default().into(), ..Entry::default() });
        (record.is_some() || word.is_some()).then_some(entry)
    }

    /// The keys of the records, and of the positions that their board texts point to.
    fn all_keys(&self) -> BTreeSet<Vec<u8>> {
        let with_texts = self.records.iter().filter(|(_, record)| !record.board_texts.is_empty());
        let labelled = with_texts
            .filter_map(|(key, _)| Stones::of_key(key))
            .flat_map(|stones| self.board_texts(&stones).into_keys());
        self.records.keys().cloned().chain(labelled).collect()
    }

    /// Returns the number of records that a book cannot hold.
    pub fn add_to(&self, edit: &mut Edit) -> Result<u64, BookError> {
        let mut left_out = 0;
        for key in self.all_keys() {
            match Stones::of_key(&key).and_then(|stones| Some((self.entry(&stones)?, stones))) {
                Some((entry, stones)) => edit.merge(&Position::FiveInARow(stones.position()), entry)?,
                None => left_out += 1,
            }
        }
        Ok(left_out)
    }

    /// Makes in a book the changes that lead from `original` to this.
    pub fn apply_changes(&self, original: &Database, edit: &mut Edit) -> Result<(), BookError> {
        for stones in self.all_keys().union(&original.all_keys()).filter_map(|key| Stones::of_key(key)) {
            let (old, new) = (original.entry(&stones), self.entry(&stones));
            if old == new {
                continue;
            }
            let position = Position::FiveInARow(stones.position());
            let Some(new) = new else {
                edit.remove(&position)?;
                continue;
            };
            let old = old.unwrap_or_default();
            edit.update(Key::of(&position), |entry| {
                // What monoku has proven stays.
                if new.own != old.own && !entry.own.is_some_and(|own| own.is_proven()) {
                    (entry.own, entry.best) = (new.own, None);
                }
                if new.label != old.label {
                    entry.label = new.label;
                }
                if new.comment != old.comment {
                    entry.comment = new.comment;
                }
            })?;
        }
        Ok(())
    }
}
