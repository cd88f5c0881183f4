//! What a record says about its game, under the names that JSON, CSV and PGN give it.

use super::tree::Record;
use crate::base::Color;

pub struct Field {
    /// In JSON and CSV.
    pub key: &'static str,
    /// In PGN.
    pub tag: &'static str,
    /// Empty if the record does not say.
    pub value: fn(&Record) -> String,
}

/// The SGF properties that have a field.
pub const PROPERTIES: [&str; 4] = ["PC", "RO", "BR", "WR"];

fn property(record: &Record, name: &str) -> String {
    record.notes.property(name).unwrap_or_default().into()
}

fn player(record: &Record, color: Color) -> String {
    record.tags.players[color.index()].clone()
}

fn opening_name(record: &Record) -> String {
    record.opening_name().map_or(String::new(), |opening| opening.name.into())
}

/// [`super::header::Header`] knows each key and tag.
pub const FIELDS: [Field; 13] = [
    Field { key: "event", tag: "Event", value: |record| record.tags.event.clone() },
    Field { key: "place", tag: "Site", value: |record| property(record, "PC") },
    Field { key: "date", tag: "Date", value: |record| record.tags.date.clone() },
    Field { key: "round", tag: "Round", value: |record| property(record, "RO") },
    Field { key: "black", tag: "Black", value: |record| player(record, Color::Black) },
    Field { key: "white", tag: "White", value: |record| player(record, Color::White) },
    Field { key: "black_rating", tag: "BlackElo", value: |record| property(record, "BR") },
    Field { key: "white_rating", tag: "WhiteElo", value: |record| property(record, "WR") },
    Field { key: "id", tag: "GameId", value: |record| record.tags.name.clone() },
    Field { key: "opening", tag: "Opening", value: opening_name },
    Field { key: "decisions", tag: "Decisions", value: |record| record.tags.opening.clone() },
    Field { key: "termination", tag: "Termination", value: |record| record.tags.reason.clone() },
    Field { key: "info", tag: "Info", value: |record| record.tags.remarks.clone() },
];
