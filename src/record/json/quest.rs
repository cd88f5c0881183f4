//! The JSON of Othello Quest and Gomoku Quest: `players`, Black first, and in `position` the `moves`.

use serde_json::{Map, Value};

use super::value::text_of;
use crate::base::{Color, Scanner, plain};
use crate::game::{Game, Variant};
use crate::record::ending::{Ending, Forfeit};
use crate::record::error::RecordError;
use crate::record::fit::{MAX_MOVES, WrittenMove, fit_any, fit_to_the_end};
use crate::record::header::Header;
use crate::record::hints::Hints;
use crate::record::sgf::read_coordinates;
use crate::record::tree::Record;

fn header(game: &Map<String, Value>, position: &Value) -> Header {
    let mut header = Header::default();
    for (name, value) in
        game.iter().filter(|(name, _)| !["players", "position", "moves"].contains(&name.as_str()))
    {
        header.set(name, &text_of(value));
    }
    header.set("Size", &text_of(&position["size"]));
    let players = game.get("players").unwrap_or(&Value::Null);
    for color in Color::BOTH {
        let player = &players[color.index()];
        let name = player.get("name").or(player.get("id")).unwrap_or(player);
        header.set(&color.to_string(), &if name.is_object() { String::new() } else { text_of(name) });
        header.set(&format!("{color} rating"), &text_of(&player["oldR"]));
    }
    header
}

/// `f5`, `-` for a pass, or in five in a row SGF's `B[hh]`.
fn read_move(text: &str, hints: &Hints) -> Result<WrittenMove, RecordError> {
    if text == "-" {
        return Ok(WrittenMove::blank());
    }
    if let Some((mover, point)) = text.strip_suffix(']').and_then(|text| text.split_once('['))
        && let Some(color) = Color::from_name(mover)
    {
        let variant = Variant::new(hints.game.unwrap_or(Game::RENJU), hints.size)?;
        return Ok(WrittenMove { color: Some(color), ..read_coordinates(point, variant)?.into() });
    }
    Ok(Scanner::new(&plain(text)).one_move()?.into())
}

/// `LOSE:RESIGN`, for the player whose turn it is.
fn ending(status: &str, record: &Record) -> Option<Ending> {
    let (verdict, how) = status.split_once(':').unwrap_or((status, ""));
    let mover_loses = Ending::forfeited_at(&record.end(), Forfeit::Other);
    let winner = match verdict {
        "LOSE" => mover_loses.winner,
        "WIN" => mover_loses.winner.map(|winner| !winner),
        "DRAW" => None,
        _ => return None,
    };
    Some(Ending { winner, margin: None, forfeit: Forfeit::named(how) })
}

pub fn record(game: &Value, hints: &Hints) -> Result<Record, RecordError> {
    let position = game.get("position").unwrap_or(game);
    let (Some(fields), Some(entries)) = (game.as_object(), position["moves"].as_array()) else {
        return Err(RecordError::expected("a game with a list of moves in its position", &game.to_string()));
    };
    if !text_of(&position["startPos"]).is_empty() {
        return Err(RecordError::Unsupported("a game with a startPos is"));
    }
    let mut header = header(fields, position);
    let hints = header.hints(hints);
    let (mut moves, mut status, mut likely) = (Vec::new(), None, None);
    for (index, entry) in entries.iter().enumerate().take(MAX_MOVES) {
        let (number, is_last) = (moves.len() + 1, index + 1 == entries.len());
        // A resignation or a loss on time has an entry of its own, with no move or a blank one.
        let is_blank =
            |text: &str| text.is_empty() || (entry["s"].is_string() && ["-", "B[]", "W[]"].contains(&text));
        let has_only_a_time = entry
            .as_object()
            .is_some_and(|fields| fields.iter().all(|(key, value)| key == "t" || text_of(value).is_empty()));
        match (entry["m"].as_str().or(entry.as_str()).filter(|text| !is_blank(text)), entry["s"].as_str()) {
            (None, None) if is_last && has_only_a_time => {}
            (None, None) => {
                return Err(RecordError::expected("a move in m", &entry.to_string()).at_move(number));
            }
            (Some(_), _) if status.is_some() => return Err(RecordError::AfterForfeit.at_move(number)),
            (text, new_status) => {
                status = new_status.or(status);
                let Some(text) = text else { continue };
                let mut written = read_move(text, &hints).map_err(|cause| cause.at_move(number))?;
                written.played.micros =
                    entry["t"].as_u64().and_then(|milliseconds| milliseconds.checked_mul(1000));
                likely = likely.or(written.color.map(|_| Game::RENJU));
                moves.push(written);
            }
        }
    }
    let likely = likely.or(moves.is_empty().then_some(Game::Othello));
    let mut record = fit_to_the_end(&moves, None, |moves| fit_any(&hints, likely, moves))?;
    if let Some(status) = status {
        // A finished board says more, and does not depend on whose turn it would be.
        record.tags.ending = Ending::on_the_board(&record.end()).or(ending(status, &record));
        header.set("Status", status);
    }
    Ok(header.describe(record))
}
