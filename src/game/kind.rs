//! The games, and their names.

use std::str::FromStr;

use crate::base::excerpt;
use crate::renju::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Othello,
    FiveInARow(Rule),
}

impl Game {
    pub const RENJU: Game = Game::FiveInARow(Rule::Renju);
    pub const ALL: [Game; 6] = [
        Game::Othello,
        Game::RENJU,
        Game::FiveInARow(Rule::Freestyle),
        Game::FiveInARow(Rule::Standard),
        Game::FiveInARow(Rule::Caro),
        Game::FiveInARow(Rule::CaroExact),
    ];

    /// Whether both are Othello, or both are five in a row.
    pub fn is_like(self, other: Game) -> bool {
        (self == Game::Othello) == (other == Game::Othello)
    }

    pub fn name(self) -> &'static str {
        match self {
            Game::Othello => "othello",
            Game::FiveInARow(Rule::Renju) => "renju",
            Game::FiveInARow(Rule::Freestyle) => "freestyle",
            Game::FiveInARow(Rule::Standard) => "standard",
            Game::FiveInARow(Rule::Caro) => "caro",
            Game::FiveInARow(Rule::CaroExact) => "caro-exact",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown game {0}; the games are {games}", games = Game::ALL.map(Game::name).join(", "))]
pub struct UnknownGame(String);

impl FromStr for Game {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Game, UnknownGame> {
        match name.to_ascii_lowercase().as_str() {
            "reversi" => Ok(Game::Othello),
            "gomoku" => Ok(Game::FiveInARow(Rule::Freestyle)),
            lower => Game::ALL
                .into_iter()
                .find(|game| game.name() == lower)
                .ok_or_else(|| UnknownGame(excerpt(name))),
        }
    }
}
