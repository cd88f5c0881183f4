//! What a resumed file said about its game, which is saved with the game again.

use super::saved::{UNPLAYED, record_of};
use super::side::Side;
use crate::base::{Color, Move};
use crate::game::{GameState, Seat};
use crate::record::{Record, Tags};

/// Starts the remark that names the sides, if the players' names are those of other people.
const CONTINUED: &str = "Continued by: ";

pub struct SavedFacts {
    /// Without its moves.
    record: Record,
    /// The moves that its result is about.
    moves: Vec<Move>,
    /// By seat. Empty for a player who has no name but that of a side.
    names: [String; 2],
    /// By seat, if `play` saved the file.
    pub sides: Option<[Side; 2]>,
}

impl SavedFacts {
    pub fn of_new_game(game: &GameState) -> SavedFacts {
        SavedFacts::of(record_of(game, Default::default()), game)
    }

    /// `game` is what `record` resumes as.
    pub fn of(mut record: Record, game: &GameState) -> SavedFacts {
        let names = Seat::BOTH.map(|seat| record.tags.players[game.color_of(seat).index()].clone());
        let (continued, others): (Vec<&str>, Vec<&str>) =
            record.tags.remarks.lines().partition(|line| line.starts_with(CONTINUED));
        let side_names = continued.last().and_then(|line| line[CONTINUED.len()..].split_once(", "));
        let (first, second) = side_names.unwrap_or((&names[0], &names[1]));
        let sides = Side::named(first).zip(Side::named(second)).map(<[Side; 2]>::from);

        record.tags.remarks = others.join("\n");
        record.notes.other.retain(|(name, _)| name != UNPLAYED);
        record.branches.clear();
        let names = names.map(|name| if Side::is_name(&name) { String::new() } else { name });
        SavedFacts { record, moves: game.moves().to_vec(), names, sides }
    }

    /// The record of `game` as it now stands, without variations.
    pub fn describe(&self, game: &GameState, sides: [Side; 2]) -> Record {
        let [first, second] = sides.map(Side::name);
        let played = record_of(game, [first.clone(), second.clone()]);
        let tags =
            Tags { players: played.tags.players, opening: played.tags.opening, ..self.record.tags.clone() };
        let mut record = Record { tags, branches: played.branches, ..self.record.clone() };
        for color in Color::BOTH {
            let name = &self.names[game.seat_of(color).index()];
            if !name.is_empty() {
                record.tags.players[color.index()].clone_from(name);
            }
        }
        if self.names.iter().any(|name| !name.is_empty()) {
            record.tags.add_remark(&format!("{CONTINUED}{first}, {second}"));
        }
        if game.moves() != self.moves {
            record.forget_result();
        }
        record
    }
}
