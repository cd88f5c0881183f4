//! The records by their keys, and the words that they put on the board.

use std::collections::{BTreeMap, HashMap};

use encoding_rs::Encoding;

use super::record::DbRecord;
use super::stones::Stones;
use crate::base::Point;

/// How the text was stored in the file.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Charset {
    #[default]
    Utf8,
    /// An old file names no encoding, so this one is a guess.
    CodePage(&'static Encoding),
    /// Some bytes are not valid in the encoding, and could not be read.
    Mixed,
}

#[derive(Clone, Default, PartialEq)]
pub struct Database {
    pub records: BTreeMap<Vec<u8>, DbRecord>,
    pub(super) charset: Charset,
}

impl Database {
    pub fn get(&self, stones: &Stones) -> Option<&DbRecord> {
        self.records.get(&stones.key())
    }

    /// Makes an undecided record if there is none.
    pub fn get_or_add(&mut self, stones: &Stones) -> &mut DbRecord {
        self.records.entry(stones.key()).or_insert_with(DbRecord::undecided)
    }

    /// A copy of the records of a position and of its children.
    pub fn near(&self, stones: &Stones) -> Database {
        let stored =
            stones.with_children().filter_map(|position| self.records.get_key_value(&position.key()));
        let records = stored.map(|(key, record)| (key.clone(), record.clone())).collect();
        Database { records, ..Database::default() }
    }

    /// By rule and size, then by the number of stones.
    pub(super) fn in_file_order(&self) -> Vec<(&Vec<u8>, &DbRecord)> {
        let mut records: Vec<_> = self.records.iter().collect();
        records.sort_by_key(|(key, _)| (key.get(..3), key.len()));
        records
    }

    pub fn merge(&mut self, other: Database) {
        for (key, record) in other.records {
            if let Some(known) = self.records.get_mut(&key) {
                known.merge(record);
            } else {
                self.records.insert(key, record);
            }
        }
    }

    /// Like [`Database::merge`], but a win that our own search found overrules a stored loss, and the reverse.
    pub fn merge_own_search(&mut self, results: Database) {
        for (key, own) in &results.records {
            if let Some(known) = self.records.get_mut(key)
                && own.is_decided()
                && known.is_decided()
                && known.kind() != own.kind()
            {
                (known.label, known.value, known.depth) = (own.label, own.value, own.depth);
            }
        }
        self.merge(results);
    }

    /// The words on a position's empty points, by the key of the child that each point leads to.
    /// Points that mirror each other lead to the same child, so they share one word.
    pub fn board_texts(&self, stones: &Stones) -> HashMap<Vec<u8>, &str> {
        let (key, symmetry) = stones.key_with_symmetry();
        let mut words = HashMap::new();
        let Some(record) = self.records.get(&key) else { return words };
        for (stored_point, word) in &record.board_texts {
            if stored_point.fits(stones.size())
                && let Some(child) = stones.after(symmetry.inverse().map_point(*stored_point, stones.size()))
            {
                words.insert(child.key(), word.as_str());
            }
        }
        words
    }

    /// An empty `word` erases the one that is there. Nothing happens if the position has no record.
    pub fn set_board_text(&mut self, stones: &Stones, point: Point, word: &str) {
        let (key, symmetry) = stones.key_with_symmetry();
        let Some(record) = self.records.get_mut(&key) else { return };
        if word.is_empty() && record.board_texts.is_empty() {
            return;
        }
        // The record has its points in the key's orientation.
        let mut mirrors = stones.mirrors_of(point);
        for mirror in &mut mirrors {
            *mirror = symmetry.map_point(*mirror, stones.size());
        }
        record.board_texts.retain(|(stored_point, _)| !mirrors.contains(stored_point));

        // Rapfi stores the word once, at the first of the mirrors in reading order.
        let first = mirrors.into_iter().min_by_key(|mirror| (mirror.y, mirror.x));
        if let Some(first) = first
            && !word.is_empty()
        {
            record.board_texts.push((first, word.replace(char::is_control, " ")));
        }
    }

    /// Removes a position's record, and the words that its parents show for it.
    pub fn remove(&mut self, stones: &Stones) {
        self.records.remove(&stones.key());
        for (point, parent) in stones.parents() {
            self.set_board_text(&parent, point, "");
        }
    }
}
