//! Egaroucid's saved games: an object for each position, under its number of discs.

use serde_json::{Map, Value};

use super::value::text_of;
use crate::base::{Color, Move, Point};
use crate::game::Position;
use crate::othello::{self, Geometry};
use crate::record::error::RecordError;
use crate::record::fit::{WrittenMove, checked_line};
use crate::record::header::Header;
use crate::record::tree::Record;

/// Its count of discs while the game is not over.
const UNCOUNTED: i64 = -1;

pub fn recognises(game: &Map<String, Value>) -> bool {
    game.values().any(|entry| entry.get("board_player").is_some())
}

/// Bit 63 is a1, and bit 0 is h8.
fn point_of(bit: u8) -> Point {
    Point::new(7 - bit % 8, 7 - bit / 8)
}

fn position_of(entry: &Value) -> Option<Position> {
    let mover = *Color::BOTH.get(usize::try_from(entry["player"].as_u64()?).ok()?)?;
    let bits = |key: &str| entry[key].as_u64().or(entry[key].as_i64().map(i64::cast_unsigned));
    let (own, other) = (bits("board_player")?, bits("board_opponent")?);
    let discs = (0..64).filter(|bit| (own | other) >> bit & 1 == 1);
    let discs = discs.map(|bit| (point_of(bit), if own >> bit & 1 == 1 { mover } else { !mover }));
    (own & other == 0)
        .then(|| Position::Othello(othello::Position::from_discs(Geometry::PLAIN, discs, mover)))
}

/// The move after which the board is that of `later`. The boards are the record; `policy` only repeats them.
fn move_between(earlier: &Position, later: &Position) -> Option<Move> {
    let mv = Move::Place(
        Point::all(8).find(|&point| earlier.piece(point).is_none() && later.piece(point).is_some())?,
    );
    let after = earlier.after(Move::Pass).as_ref().unwrap_or(earlier).after(mv).ok()?;
    Point::all(8).all(|point| after.piece(point) == later.piece(point)).then_some(mv)
}

pub fn record(game: &Map<String, Value>) -> Result<Record, RecordError> {
    let (mut header, mut positions) = (Header::default(), Vec::new());
    for (key, value) in game {
        if key.parse::<u8>().is_ok() || value.is_object() {
            let damaged = || RecordError::Malformed("expected two boards and a player").in_property(key);
            positions.push(position_of(value).ok_or_else(damaged)?);
        } else if value.as_i64() != Some(UNCOUNTED) {
            header.set(if key == "memo" { "comment" } else { key }, &text_of(value));
        }
    }
    // The keys may be sorted as text, with 10 before 4.
    positions.sort_by_key(|position| std::cmp::Reverse(position.empty_points()));
    let mut moves: Vec<WrittenMove> = Vec::new();
    for pair in positions.windows(2) {
        let gap = || RecordError::Malformed("no move leads to the next board").at_move(moves.len() + 1);
        moves.push(move_between(&pair[0], &pair[1]).ok_or_else(gap)?.into());
    }
    let start = positions.into_iter().next().ok_or(RecordError::NoGame)?;
    Ok(header.describe(checked_line(start, &moves)?))
}
