//! monoku's own JSON: a game's facts, its main line, and the position at the end of that.

use serde_json::{Map, Value, json};

use super::value::text_of;
use crate::base::{Move, Scanner};
use crate::record::ending::{Ending, Forfeit};
use crate::record::error::RecordError;
use crate::record::facts::FIELDS;
use crate::record::fit::{MAX_MOVES, WrittenMove, checked_line, fit_any, fit_to_the_end};
use crate::record::header::Header;
use crate::record::hints::Hints;
use crate::record::list::parse_position;
use crate::record::tree::{Branch, PlayedMove, Record};

const VERSION: u64 = 1;
/// A reader of data needs these in every object.
const ALWAYS: [&str; 5] = ["event", "date", "black", "white", "opening"];
/// Those that are no facts for the header.
const OWN_KEYS: [&str; 8] =
    ["version", "start", "moves", "position", "result", "comments", "seconds", "scores"];

/// One line. `next` is the move that followed, if the record was cut.
pub fn write(record: &Record, next: Option<Move>) -> String {
    let variant = record.variant();
    let mut game = json!({"version": VERSION, "game": variant.game().name(), "size": variant.size()});
    for field in &FIELDS {
        let value = (field.value)(record);
        if !value.is_empty() || ALWAYS.contains(&field.key) {
            game[field.key] = value.into();
        }
    }
    game["result"] = json!(Some(record.result_text()).filter(|result| !result.is_empty()));
    if !record.notes.comment.is_empty() {
        game["comment"] = json!(record.notes.comment);
    }
    if !record.has_plain_start() {
        game["start"] = json!(record.start.to_string());
    }
    game["moves"] = json!(record.moves());

    let mut add_list = |key: &str, of_move: fn(&Branch) -> Value| {
        let list: Vec<Value> = record.main_line().map(of_move).collect();
        if list.iter().any(|value| !value.is_null()) {
            game[key] = list.into();
        }
    };
    add_list("comments", |branch| json!(Some(&branch.notes.comment).filter(|text| !text.is_empty())));
    add_list("seconds", |branch| json!(branch.played.micros.map(|micros| micros as f64 / 1e6)));
    add_list("scores", |branch| json!(branch.played.score));

    game["position"] = json!(record.end().to_string());
    if let Some(next) = next {
        game["next"] = json!(next);
    }
    format!("{game}\n")
}

/// Even after a filter such as jq has taken fields out.
pub fn recognises(game: &Map<String, Value>) -> bool {
    let has = |key: &str, test: fn(&Value) -> bool| game.get(key).is_some_and(test);
    let is_list_of_names =
        |moves: &Value| moves.as_array().is_some_and(|moves| !moves.iter().any(Value::is_object));
    let has_play =
        has("position", Value::is_string) || has("moves", Value::is_string) || has("moves", is_list_of_names);
    has_play && !game.contains_key("players")
}

fn is_list_of_moves(value: &Value) -> bool {
    let is_move = |name: &Value| Scanner::new(&text_of(name)).one_move().is_ok();
    value.as_array().is_some_and(|names| names.iter().any(is_move))
}

fn read_move(game: &Value, index: usize) -> Result<WrittenMove, RecordError> {
    let name = text_of(&game["moves"][index]);
    let mv = Scanner::new(&name).one_move()?;
    let micros = game["seconds"][index].as_f64().map(|seconds| (seconds * 1e6).round() as u64);
    let played = PlayedMove { mv, micros, score: game["scores"][index].as_f64() };
    Ok(WrittenMove {
        color: None,
        played,
        comment: text_of(&game["comments"][index]),
        is_blank: name == "--",
    })
}

pub fn record(game: &Value, fields: &Map<String, Value>, hints: &Hints) -> Result<Record, RecordError> {
    if game["version"].as_u64().is_some_and(|version| version > VERSION) {
        return Err(RecordError::Malformed("this version of the format needs a newer monoku"));
    }
    let mut header = Header::default();
    for (key, value) in fields.iter().filter(|(key, _)| !OWN_KEYS.contains(&key.as_str())) {
        // Under a misspelt name they would vanish. A search's line is no part of the game.
        if game["moves"].is_null() && key != "pv" && is_list_of_moves(value) {
            return Err(RecordError::expected("the moves under \"moves\"", key));
        }
        header.set(if key == "game" { "rule" } else { key }, &text_of(value));
    }
    header.result = text_of(&game["result"]);
    let hints = header.hints(hints);

    // A last entry may have no move, or say how the game ended.
    let last = game["moves"].as_array().and_then(|moves| moves.last()).map(text_of);
    let forfeit = last.as_deref().and_then(Forfeit::named);
    let has_end_mark = forfeit.is_some() || matches!(last.as_deref(), Some("" | "-"));
    let (start, count) = match &game["moves"] {
        Value::Array(moves) => (&game["start"], (moves.len() - usize::from(has_end_mark)).min(MAX_MOVES)),
        Value::String(_) => (&game["start"], 0),
        Value::Null => (&game["position"], 0),
        other => return Err(RecordError::expected("a list of moves", &other.to_string())),
    };
    let moves = (0..count).map(|index| read_move(game, index).map_err(|cause| cause.at_move(index + 1)));
    let moves: Vec<WrittenMove> = match game["moves"].as_str() {
        Some(text) => {
            Scanner::new(text).all_moves()?.into_iter().take(MAX_MOVES).map(WrittenMove::from).collect()
        }
        None => moves.collect::<Result<_, _>>()?,
    };
    let whole_position = |text: &str| match parse_position(text, &hints)? {
        (position, length) if length == text.chars().count() => Ok(position),
        _ => Err(RecordError::expected("a position alone", text)),
    };
    let record = fit_to_the_end(&moves, header.stated_ending(), |moves| match start {
        Value::Null => fit_any(&hints, None, moves),
        start => checked_line(whole_position(&text_of(start))?, moves),
    })?;
    // Without its start, a game of five in a row would still be legal, and another game.
    if game["position"].as_str().is_some_and(|stated| !moves.is_empty() && stated != record.end().to_string())
    {
        return Err(RecordError::Malformed(
            "the moves do not lead to the position; remove the one that is wrong",
        ));
    }
    let mut record = header.describe(record);
    if let Some(forfeit) = forfeit {
        record.end_by(Ending::forfeited_at(&record.end(), forfeit));
    }
    Ok(record)
}
