//! Who sits in each seat, as the command line and a saved game name them.

use crate::engine::Level;

const HUMAN: &str = "Human";
const ENGINE: &str = "monoku level ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Human,
    /// At its own level, or else at `--level`.
    Engine(Option<Level>),
}

#[derive(Debug, thiserror::Error)]
#[error("expected human, engine, or a level from 1 to 10")]
pub struct UnknownSide;

impl Side {
    pub fn parse(text: &str) -> Result<Side, UnknownSide> {
        match text.to_ascii_lowercase().as_str() {
            "human" => Ok(Side::Human),
            "engine" => Ok(Side::Engine(None)),
            level => Ok(Side::Engine(Some(level.parse().map_err(|_| UnknownSide)?))),
        }
    }

    /// The side that [`Side::name`] has called so.
    pub fn named(name: &str) -> Option<Side> {
        Side::parse(name.strip_prefix(ENGINE).unwrap_or(name)).ok()
    }

    /// Whether `name` is one that [`Side::name`] gives, and so no real player's.
    pub fn is_name(name: &str) -> bool {
        Side::named(name).is_some_and(|side| side.name() == name)
    }

    pub fn name(self) -> String {
        match self.level() {
            Some(level) => format!("{ENGINE}{level}"),
            None => HUMAN.into(),
        }
    }

    /// None for a person.
    pub fn level(self) -> Option<Level> {
        match self {
            Side::Human => None,
            Side::Engine(level) => Some(level.unwrap_or(Level::FULL)),
        }
    }

    pub fn usual_opponent(self) -> Side {
        if self == Side::Human { Side::Engine(None) } else { Side::Human }
    }
}
