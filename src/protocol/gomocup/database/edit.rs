//! The changes that a client can make at a position.

use super::filter::Filter;
use super::store::Scope;
use crate::base::Point;
use crate::book::yixin::{Bound, Database, FORCED, MAX_COMMENT_BYTES, Stones, UNDECIDED};
use crate::protocol::gomocup::error::CommandError;

const MAX_BOARD_TEXT_CHARS: usize = 32;

pub enum DbEdit {
    /// Sets those of the three that are given.
    Result {
        label: Option<i8>,
        value: Option<i16>,
        depth: Option<i16>,
    },
    Comment(String),
    BoardText(Point, String),
    /// Marks the last move as the one to play, or takes the mark away.
    SetBest(bool),
    DeleteOne,
    DeleteBelow(Filter),
}

impl DbEdit {
    pub fn check(&self, stones: &Stones) -> Result<(), CommandError> {
        match *self {
            DbEdit::Comment(ref text) if text.len() > MAX_COMMENT_BYTES => Err(CommandError::LongComment),
            DbEdit::BoardText(point, _) if stones.after(point).is_none() => {
                Err(CommandError::Occupied(point.x, point.y))
            }
            _ => Ok(()),
        }
    }

    pub fn scope<'a>(&self, stones: &'a Stones) -> Scope<'a> {
        if matches!(self, DbEdit::DeleteBelow(_)) { Scope::Whole } else { Scope::Near(stones) }
    }

    pub fn apply(&self, database: &mut Database, stones: &Stones) {
        match *self {
            DbEdit::Result { label, value, depth } => {
                let record = database.get_or_add(stones);
                record.label = label.unwrap_or(record.label);
                record.value = value.unwrap_or(record.value);
                if let Some(depth) = depth {
                    (record.depth, record.bound) = (depth, Bound::Exact);
                }
            }
            DbEdit::Comment(ref text) => database.get_or_add(stones).comment = text.trim().into(),
            DbEdit::BoardText(point, ref word) => {
                database.get_or_add(stones);
                if let Some(child) = stones.after(point).filter(|_| !word.is_empty()) {
                    database.get_or_add(&child);
                }
                let word: String = word.chars().take(MAX_BOARD_TEXT_CHARS).collect();
                database.set_board_text(stones, point, &word);
            }
            DbEdit::SetBest(true) => database.get_or_add(stones).label = FORCED,
            DbEdit::SetBest(false) => {
                let record = database.get_or_add(stones);
                if record.label == FORCED {
                    record.label = UNDECIDED;
                }
            }
            DbEdit::DeleteOne => database.remove(stones),
            DbEdit::DeleteBelow(filter) => {
                database.prune(stones, |record| filter.picks(record), filter.is_recursive)
            }
        }
    }
}
