//! A record's result and other facts, the game that it tells, its diagram, and its form as plain data.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::Error;
use super::game::Game;
use super::record::Record;
use crate::base::Color;
use crate::game::GameState;
use crate::record::FlatRecord;
use crate::study::Diagram;

impl Record {
    /// As SGF writes it, such as `B+12`, or in the file's own words. `None` if the game has no result.
    pub fn result(&self) -> Option<String> {
        Some(self.0.result_text()).filter(|result| !result.is_empty())
    }

    /// Such as `Kagetsu` or `Tiger`.
    pub fn opening_name(&self) -> Option<&'static str> {
        self.0.opening_name().map(|opening| opening.name)
    }

    /// The game after so many moves of the main line, passes included, or after all if there are fewer.
    pub fn game_after(&self, plies: usize) -> Result<Game, Error> {
        let mut game = GameState::new(self.0.start.clone());
        for mv in self.moves().into_iter().take(plies) {
            game.play_even_a_foul(mv).map_err(|cause| Error::IllegalMove { mv, cause })?;
        }
        Ok(Game(game))
    }

    /// Names a player.
    pub fn set_player(&mut self, color: Color, name: &str) {
        self.0.tags.players[color.index()] = name.into();
    }

    /// Names the tournament.
    pub fn set_event(&mut self, event: &str) {
        self.0.tags.event = event.into();
    }

    /// Best as `2024-05-31`.
    pub fn set_date(&mut self, date: &str) {
        self.0.tags.date = date.into();
    }

    /// Takes a result as files write it, such as `W+R` or `1-0`.
    pub fn set_result(&mut self, result: &str) {
        self.0.set_result(result);
    }

    /// The last position as `monoku show` draws it.
    pub fn diagram(&self, has_numbers: bool) -> String {
        self.drawn(has_numbers).text()
    }

    /// Likewise, as an SVG image.
    pub fn svg(&self, has_numbers: bool) -> String {
        self.drawn(has_numbers).svg()
    }

    fn drawn(&self, has_numbers: bool) -> Diagram {
        let mut diagram = Diagram::of(&self.0);
        if has_numbers {
            diagram.add_numbers(&self.0);
        }
        diagram
    }
}

/// All of the record, for a copy in another process. To keep a game, write it in one of the formats.
impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FlatRecord::of(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Record, D::Error> {
        FlatRecord::deserialize(deserializer)?.into_record().map(Record).map_err(serde::de::Error::custom)
    }
}
