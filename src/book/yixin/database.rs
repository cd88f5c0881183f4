//! The records by their keys, and the tree that they make.

use std::collections::{BTreeMap, HashMap, HashSet};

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
            match self.records.get_mut(&key) {
                Some(known) => known.merge(record),
                None => drop(self.records.insert(key, record)),
            }
        }
    }

    /// By the key of the position after each point, so that one word serves all that mirror each other.
    pub fn board_texts(&self, stones: &Stones) -> HashMap<Vec<u8>, &str> {
        let (key, symmetry) = stones.key_with_symmetry();
        let texts = self.records.get(&key).into_iter().flat_map(|record| &record.board_texts);
        let on_board = texts.filter(|(point, _)| point.fits(stones.size()));
        let after = |point| stones.after(symmetry.inverse().map_point(point, stones.size()));
        on_board.filter_map(|(point, word)| Some((after(*point)?.key(), word.as_str()))).collect()
    }

    /// An empty `word` erases the one that is there. The position must have a record.
    pub fn set_board_text(&mut self, stones: &Stones, point: Point, word: &str) {
        let (Some(child), (key, symmetry)) =
            (stones.after(point).map(|child| child.key()), stones.key_with_symmetry())
        else {
            return;
        };
        let Some(record) =
            self.records.get_mut(&key).filter(|record| !word.is_empty() || !record.board_texts.is_empty())
        else {
            return;
        };
        let alike = stones.children().filter(|(_, other)| other.key() == child);
        let alike: Vec<Point> = alike.map(|(point, _)| symmetry.map_point(point, stones.size())).collect();
        record.board_texts.retain(|(point, _)| !alike.contains(point));
        if let Some(&least) = alike.iter().min_by_key(|point| (point.y, point.x)).filter(|_| !word.is_empty())
        {
            record.board_texts.push((least, word.replace(char::is_control, " ")));
        }
    }

    /// Also takes away the board texts that point to it.
    pub fn remove(&mut self, stones: &Stones) {
        self.records.remove(&stones.key());
        for (point, parent) in stones.parents() {
            self.set_board_text(&parent, point, "");
        }
    }

    fn stored_children(&self, stones: &Stones) -> Vec<Stones> {
        stones.children().map(|(_, child)| child).filter(|child| self.get(child).is_some()).collect()
    }

    /// Removes the children that `is_unwanted`, and what hangs on them alone. If it `goes_on`, it looks for more
    /// below those that stay.
    pub fn prune(&mut self, top: &Stones, is_unwanted: impl Fn(&DbRecord) -> bool, goes_on: bool) {
        if let Some(record) = self.records.get_mut(&top.key()) {
            record.board_texts.clear();
        }
        let (mut pending, mut seen) = (vec![top.clone()], HashSet::new());
        while let Some(stones) = pending.pop() {
            let key = stones.key();
            for child in self.stored_children(&stones) {
                if self.get(&child).is_some_and(&is_unwanted) {
                    self.remove_if_orphaned(&child, &key);
                } else if goes_on && seen.insert(child.key()) {
                    pending.push(child);
                }
            }
        }
    }

    /// Unless it has a stored parent other than the one with the key `ignored`.
    fn remove_if_orphaned(&mut self, stones: &Stones, ignored: &[u8]) {
        let mut parents = stones.parents().map(|(_, parent)| parent.key());
        if self.get(stones).is_some() && !parents.any(|key| key != ignored && self.records.contains_key(&key))
        {
            self.remove(stones);
            for child in self.stored_children(stones) {
                self.remove_if_orphaned(&child, ignored);
            }
        }
    }

    /// The records of a position, of all that follow it, and of those that lead to it.
    pub fn branch(&self, top: &Stones) -> Database {
        let mut branch = Database::default();
        branch.get_or_add(top);
        let mut copy = |neighbours: &dyn Fn(&Stones) -> Vec<Stones>| {
            let (mut pending, mut seen) = (vec![top.clone()], HashSet::new());
            while let Some(stones) = pending.pop() {
                let key = stones.key();
                branch.records.extend(self.records.get(&key).map(|record| (key, record.clone())));
                let stored = neighbours(&stones).into_iter().filter(|next| self.get(next).is_some());
                pending.extend(stored.filter(|next| seen.insert(next.key())));
            }
        };
        copy(&|stones| stones.children().map(|(_, child)| child).collect());
        copy(&|stones| stones.parents().map(|(_, parent)| parent).collect());
        branch
    }
}
