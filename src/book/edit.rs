//! Changing a book. An edit is one transaction, which ends with the scores backed up: a kill at any moment
//! leaves a sound book.

use std::collections::{BTreeSet, HashSet};
use std::mem::take;

use rusqlite::{Transaction, TransactionBehavior};
use serde::Serialize;

use super::entry::{BookScore, Entry, Rest};
use super::error::BookError;
use super::filter::GameFilter;
use super::games::storable_after;
use super::key::Key;
use super::rows::position_of;
use super::store::Book;
use super::tree;
use crate::base::Move;
use crate::game::{Game, Position};
use crate::record::Record;
use crate::search::Line;

/// With more changed scores than this, one pass over the book is quicker than following each to its parents.
const MAX_FOLLOWED: usize = 5000;

/// A search of some of a position's moves.
pub struct Expansion {
    pub position: Position,
    /// The best of those moves, best first.
    pub lines: Vec<Line>,
    pub depth: u32,
    /// It had every move to choose from, not only those that the book lacks.
    pub is_first: bool,
    /// None of the moves that it chose from is left without a line.
    pub is_exhaustive: bool,
}

/// Dropping it undoes it.
pub struct Edit<'a> {
    pub(super) book: &'a Book,
    transaction: Transaction<'a>,
    /// The positions whose values may be out of date, up to one too many.
    changed: BTreeSet<Key>,
    /// Labels and comments wait for the commit, so that a position's comment is rewritten only once.
    notes: Vec<(Key, String, String)>,
    /// Positions that are known to have an entry, so that a long comment is not read again for each game.
    present: HashSet<Key>,
    has_games: bool,
    counts: Changes,
}

/// What an edit has done.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Changes {
    /// New games.
    pub games: u64,
    /// Changes to positions.
    pub changes: u64,
}

impl Book {
    /// Waits for any other writer.
    pub fn edit(&self) -> Result<Edit<'_>, BookError> {
        let transaction = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        Ok(Edit {
            book: self,
            transaction,
            changed: BTreeSet::new(),
            has_games: false,
            notes: Vec::new(),
            present: HashSet::new(),
            counts: Changes::default(),
        })
    }

    /// One whole edit.
    pub fn change(
        &self,
        change: impl FnOnce(&mut Edit) -> Result<(), BookError>,
    ) -> Result<Changes, BookError> {
        let mut edit = self.edit()?;
        change(&mut edit)?;
        edit.commit()
    }
}

impl Edit<'_> {
    /// Makes the entry if there is none.
    pub fn update(&mut self, key: Key, change: impl FnOnce(&mut Entry)) -> Result<(), BookError> {
        let old = self.book.entry(&key)?;
        let mut entry = old.clone().unwrap_or_default();
        change(&mut entry);
        if old.as_ref() == Some(&entry) {
            return Ok(());
        }
        self.book.put(&key, &entry)?;
        self.counts.changes += 1;
        // Even a bare entry takes its value from a move that wins.
        if old.is_none_or(|old| (old.own, old.rest) != (entry.own, entry.rest)) {
            self.mark(key);
        }
        Ok(())
    }

    fn mark(&mut self, key: Key) {
        if self.changed.len() <= MAX_FOLLOWED {
            self.changed.insert(key);
        }
    }

    /// Adds what `entry` knows, whose best move is in the orientation of `position`.
    pub fn merge(&mut self, position: &Position, mut entry: Entry) -> Result<(), BookError> {
        let (key, symmetry) = Key::with_symmetry(position);
        entry.best = entry.best.map(|mv| symmetry.map_move(mv, position.variant().size()));
        self.merge_at(key, entry)
    }

    pub(super) fn merge_at(&mut self, key: Key, mut entry: Entry) -> Result<(), BookError> {
        if entry.has_notes() {
            self.notes.push((key.clone(), take(&mut entry.label), take(&mut entry.comment)));
        }
        if entry == Entry::default() && !self.present.insert(key.clone()) {
            return Ok(());
        }
        self.update(key, |known| known.merge(entry))
    }

    /// Its parents are no longer expanded, since the move may have been their best.
    pub fn remove(&mut self, position: &Position) -> Result<(), BookError> {
        self.book.connection.execute("DELETE FROM positions WHERE key = ?1", [Key::of(position).0])?;
        self.present.clear();
        for parent in Key::of_parents(position) {
            if self.book.entry(&parent)?.is_some() {
                self.update(parent.clone(), |entry| entry.rest = None)?;
                self.mark(parent);
            }
        }
        Ok(())
    }

    /// Games that are alike count apart only within one file, so that adding a file again adds nothing.
    pub fn begin_file(&mut self) -> Result<(), BookError> {
        self.has_games = true;
        self.book.begin_games()
    }

    /// Runs `add`, and undoes all that it did if it fails.
    pub(super) fn attempt<T>(
        &mut self,
        add: impl FnOnce(&mut Self) -> Result<T, BookError>,
    ) -> Result<T, BookError> {
        let (connection, counts, notes) = (&self.book.connection, self.counts, self.notes.len());
        connection.execute_batch("SAVEPOINT attempt")?;
        let result = add(self);
        if result.is_ok() {
            connection.execute_batch("RELEASE attempt")?;
        } else {
            self.counts = counts;
            self.notes.truncate(notes);
            self.present.clear();
            // A full disk has undone the whole edit already.
            let _ = connection.execute_batch("ROLLBACK TO attempt; RELEASE attempt");
        }
        result
    }

    /// Whether a failure has undone the whole edit.
    pub fn is_undone(&self) -> bool {
        self.book.connection.is_autocommit()
    }

    /// A game with its notes, or a tree of analysis. It comes after [`Edit::begin_file`].
    pub fn add_record(&mut self, record: &Record, is_library: bool) -> Result<(), BookError> {
        if tree::is_game(record, is_library) {
            self.counts.games += u64::from(self.book.insert_game(record)?);
        }
        tree::each_entry(record, is_library, &mut |position, entry| self.merge(position, entry))
    }

    pub fn add_book(&mut self, other: &Book) -> Result<(), BookError> {
        other.snapshot(|| {
            other.each_entry(|key, entry| {
                position_of(&key)?;
                self.merge_at(key, entry)
            })?;
            for game in other.games(None, &GameFilter::default())? {
                self.counts.games += u64::from(self.book.insert_game(&game?)?);
            }
            Ok(())
        })
    }

    /// Replaces the label or the comment of the position at the end of a record's main line.
    pub fn set_notes(
        &mut self,
        line: &Record,
        label: Option<&str>,
        comment: Option<&str>,
    ) -> Result<(), BookError> {
        let moves = line.moves();
        let end = moves.iter().try_fold(line.start.clone(), |position, &mv| storable_after(&position, mv));
        let key = Key::of(&end.ok_or(BookError::NoPlace)?);
        self.add_path(&line.start, &moves)?;
        self.update(key, |entry| {
            entry.label = label.unwrap_or(&entry.label).into();
            entry.comment = comment.unwrap_or(&entry.comment).into();
        })
    }

    /// Gives each position along `moves` an entry, so that an exported tree reaches the last. Returns that.
    pub fn add_path(&mut self, start: &Position, moves: &[Move]) -> Result<Position, BookError> {
        let mut position = start.clone();
        self.update(Key::of(&position), |_| {})?;
        for &mv in moves {
            let Some(next) = storable_after(&position, mv) else { break };
            position = next;
            self.update(Key::of(&position), |_| {})?;
        }
        Ok(position)
    }

    pub fn add_expansion(&mut self, expansion: &Expansion) -> Result<(), BookError> {
        let Expansion { position, lines, depth, is_first, is_exhaustive } = expansion;
        let searched = |line: &Line| Entry {
            best: line.pv.first().copied(),
            ..Entry::scored(BookScore::of_line(line, *depth))
        };
        for line in lines {
            let Some(next) = line.pv.first().and_then(|&mv| position.after(mv).ok()) else { continue };
            let own =
                BookScore::of_finished(&next).unwrap_or(BookScore::of_line(line, *depth).one_ply_later());
            self.merge(&next, Entry { best: line.pv.get(1).copied(), ..Entry::scored(own) })?;
        }
        if let (Some(best), true) = (lines.first(), is_first) {
            self.merge(position, searched(best))?;
        }
        let last = lines.last().map(|line| BookScore::of_line(line, *depth));
        let (ceiling, is_proven) = match last {
            // The five-in-a-row search leaves out moves far from the stones, so it proves nothing of them.
            Some(last) if !is_exhaustive => {
                (last.score, last.is_proven() && position.variant().game() == Game::Othello)
            }
            _ => (Rest::NONE_LEFT, true),
        };
        self.update(Key::of(position), |entry| {
            let depth = entry.rest.filter(|_| !is_first).map_or(*depth, |rest| rest.depth.min(*depth));
            entry.rest = Some(Rest { ceiling, depth, is_proven });
        })
    }

    pub fn commit(mut self) -> Result<Changes, BookError> {
        if self.has_games {
            self.book.finish_games()?;
        }
        if self.changed.len() > MAX_FOLLOWED { self.back_up_all() } else { self.back_up_changes() }?;
        self.write_notes()?;
        self.transaction.commit()?;
        Ok(self.counts)
    }

    /// Early positions go last: theirs are the long comments, which slow every look-up that passes them.
    fn write_notes(&mut self) -> Result<(), BookError> {
        let mut notes = take(&mut self.notes);
        notes.sort_by(|one, other| other.0.cmp(&one.0));
        for of_one_position in notes.chunk_by(|one, other| one.0 == other.0) {
            let pairs = of_one_position.iter().map(|(_, label, comment)| (label.as_str(), comment.as_str()));
            self.update(of_one_position[0].0.clone(), |entry| entry.add_notes(pairs))?;
        }
        Ok(())
    }

    /// Returns whether the value has changed.
    fn set_value(&self, key: &Key, entry: Entry, value: Option<BookScore>) -> Result<bool, BookError> {
        let differs = entry.value != value;
        if differs {
            self.book.put(key, &Entry { value, ..entry })?;
        }
        Ok(differs)
    }

    /// The greatest key first, so that a position waits for all its moves.
    fn back_up_changes(&mut self) -> Result<(), BookError> {
        while let Some(key) = self.changed.pop_last() {
            let Some(entry) = self.book.entry(&key)? else { continue };
            let position = position_of(&key)?;
            if self.set_value(&key, entry, self.book.node(&position)?.backed_up())? {
                self.changed.extend(Key::of_parents(&position));
            }
        }
        Ok(())
    }

    fn back_up_all(&self) -> Result<(), BookError> {
        // In five in a row a position has few parents and hundreds of moves, so only those that have a scored
        // move look for it.
        let mut have_moves = HashSet::new();
        self.book.each_entry(|key, entry| {
            let position = position_of(&key)?;
            let is_othello = position.variant().game() == Game::Othello;
            let value = if is_othello || have_moves.remove(&key) {
                self.book.node(&position)?.backed_up()
            } else {
                entry.own
            };
            if !is_othello && value.is_some() {
                for parent in Key::of_parents(&position) {
                    if self.book.entry(&parent)?.is_some() {
                        have_moves.insert(parent);
                    }
                }
            }
            self.set_value(&key, entry, value).map(drop)
        })
    }
}
