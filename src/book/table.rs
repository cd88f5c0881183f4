//! Positions with all that a book says of them, as JSON objects and as rows of a table.

use serde_json::{Value, json};

use super::entry::{Entry, Verdict};
use super::error::BookError;
use super::games::Counts;
use super::rows::position_of;
use super::store::Book;
use crate::game::Game;
use crate::record::guarded;

pub const COLUMNS: [&str; 13] = [
    "game",
    "size",
    "position",
    "score",
    "proof",
    "depth",
    "source",
    "games",
    "black_wins",
    "draws",
    "white_wins",
    "label",
    "comment",
];

/// The fields that a position and a move share. Those of the score are null if there is none.
pub fn fields(game: Game, verdict: Option<Verdict>, counts: Counts, entry: &Entry) -> Value {
    let number = |verdict: Verdict| match verdict.evaluation(game).number() {
        whole if whole.fract() == 0.0 => json!(whole as i32),
        number => json!(number),
    };
    json!({
        "score": verdict.map(number),
        "proof": verdict.map(|verdict| verdict.proof.name()),
        "depth": verdict.map(|verdict| verdict.depth),
        "source": verdict.map(|verdict| verdict.source.name()),
        "games": counts.games,
        "black_wins": counts.black_wins,
        "draws": counts.draws,
        "white_wins": counts.white_wins,
        "label": entry.label,
        "comment": entry.comment,
    })
}

/// Hands `take` an object with the [`COLUMNS`] for every position.
pub fn each_object<E: From<BookError>>(
    book: &Book,
    mut take: impl FnMut(Value) -> Result<(), E>,
) -> Result<(), E> {
    book.each_key(|key| {
        let (position, entry) = (position_of(&key)?, book.entry(&key)?.unwrap_or_default());
        let variant = position.variant();
        let mut object = fields(variant.game(), entry.value, book.counts(&key, position.turn())?, &entry);
        object["game"] = variant.game().name().into();
        object["size"] = variant.size().into();
        object["position"] = position.to_string().into();
        take(COLUMNS.into_iter().map(|column| (column, object[column].take())).collect())
    })
}

/// A line of CSV. Users' text is kept from being taken for a formula.
pub fn row(object: &Value) -> Vec<u8> {
    let cells = COLUMNS.map(|column| match &object[column] {
        Value::Null => String::new(),
        Value::String(text) if matches!(column, "label" | "comment") => guarded(text.clone()),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    });
    csv_line(&cells)
}

pub fn csv_line(cells: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer
        .write_record(cells)
        .ok()
        .and_then(|()| writer.into_inner().ok())
        .expect("writing to memory cannot fail")
}
