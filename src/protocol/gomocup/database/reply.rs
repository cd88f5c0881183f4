//! The lines that answer the database queries.

use crate::base::Point;
use crate::book::yixin::{Database, DbRecord, Stones};

pub fn message(text: impl std::fmt::Display) -> String {
    format!("MESSAGE DATABASE {text}")
}

pub fn record_line(record: Option<&DbRecord>) -> String {
    let record = record.cloned().unwrap_or_default();
    let DbRecord { label, value, depth, bound, .. } = record;
    message(format!("ONE {label} {value} {depth} {} {}", bound as u8, record.shown()).trim_end())
}

pub fn comment_line(record: Option<&DbRecord>) -> String {
    let comment = record.map_or("", |record| &record.comment);
    message(format_args!("TEXT \"{}\"", comment.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// A line for each move that has a record or a board text.
pub fn children_lines(database: &Database, stones: Option<&Stones>) -> Vec<String> {
    let mut lines = vec![message("REFRESH")];
    if let Some(stones) = stones {
        let texts = database.board_texts(stones);
        for (point, child) in stones.children() {
            let key = child.key();
            let (record, word) = (database.records.get(&key), texts.get(&key));
            if record.is_some() || word.is_some() {
                lines.push(child_line(point, record.cloned().unwrap_or_default(), word.unwrap_or(&"")));
            }
        }
    }
    lines.push(message("DONE"));
    lines
}

fn child_line(Point { x, y }: Point, record: DbRecord, word: &str) -> String {
    // The GUI takes up to four characters, packed into a number.
    let tag = record.shown().bytes().take(4).map(i32::from).reduce(|tag, byte| tag << 8 | byte).unwrap_or(-1);
    let DbRecord { value, depth, bound, comment, .. } = record;
    let has_comment = u8::from(!comment.is_empty());
    message(format!("{x} {y} {tag} {value} {depth} {} {has_comment} {word}", bound as u8).trim_end())
}
