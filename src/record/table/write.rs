//! Writing CSV, with a game to a row.

use super::formula::guarded;
use crate::base::{Move, spaced};
use crate::record::ending::Ending;
use crate::record::facts::FIELDS;
use crate::record::tree::Record;

/// They stand before the last of the fields, since scripts count on the place of every earlier column.
const PLAY_COLUMNS: [&str; 8] = ["result", "rule", "size", "comment", "start", "moves", "position", "next"];
const FIELDS_BEFORE_PLAY: usize = 12;

pub fn csv_line(cells: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any row");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any row")).into_owned()
}

pub fn names_row() -> String {
    let mut names: Vec<&str> = FIELDS.iter().map(|field| field.key).collect();
    names.splice(FIELDS_BEFORE_PLAY..FIELDS_BEFORE_PLAY, PLAY_COLUMNS);
    csv_line(names)
}

/// Whether `head` starts with monoku's own names, with or without those after the play.
pub fn is_own(head: &str) -> bool {
    let names = FIELDS[..FIELDS_BEFORE_PLAY].iter().map(|field| field.key).chain(PLAY_COLUMNS);
    head.starts_with(csv_line(names).trim_end())
}

/// `next` is the move that followed, if the record was cut.
pub fn write(record: &Record, next: Option<Move>) -> String {
    let (variant, moves) = (record.variant(), record.moves());
    let is_plain_draw = record.written_result.is_empty() && record.ending() == Some(Ending::won_by(None));
    // SGF's `0` would be a number here.
    let result = if is_plain_draw { "Draw".into() } else { record.result_text() };
    // A row needs moves or a start to be a game.
    let start =
        if record.has_plain_start() && !moves.is_empty() { String::new() } else { record.start.to_string() };

    let mut cells: Vec<String> = FIELDS.iter().map(|field| guarded((field.value)(record))).collect();
    cells.splice(
        FIELDS_BEFORE_PLAY..FIELDS_BEFORE_PLAY,
        [
            guarded(result),
            variant.game().name().into(),
            variant.size().to_string(),
            guarded(record.notes.comment.clone()),
            start,
            spaced(&moves),
            record.end().to_string(),
            next.map_or(String::new(), |mv| mv.to_string()),
        ],
    );
    csv_line(cells)
}
