//! The formats that can be written.

use std::path::Path;
use std::str::FromStr;

use crate::base::excerpt;

/// A format in which games can be written. It parses from its name, or from a file's extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Any game, with variations and comments.
    Sgf,
    /// Othello games.
    Ggf,
    /// The last position of each Othello game.
    Obf,
    /// Five in a row, for Piskvork.
    Psq,
    /// One RenLib tree of all the games, which must be on 15x15.
    Lib,
    /// One game to a line.
    Moves,
    /// One object for each game.
    Json,
    /// One row for each game.
    Csv,
    /// Any game's main line, with tags and comments.
    Pgn,
}

impl Format {
    /// Every format.
    pub const ALL: [Format; 9] = [
        Format::Sgf,
        Format::Ggf,
        Format::Obf,
        Format::Psq,
        Format::Lib,
        Format::Moves,
        Format::Json,
        Format::Csv,
        Format::Pgn,
    ];

    /// Such as `sgf`.
    pub fn name(self) -> &'static str {
        match self {
            Format::Sgf => "sgf",
            Format::Ggf => "ggf",
            Format::Obf => "obf",
            Format::Psq => "psq",
            Format::Lib => "lib",
            Format::Moves => "moves",
            Format::Json => "json",
            Format::Csv => "csv",
            Format::Pgn => "pgn",
        }
    }

    /// Another extension that stands for it.
    pub(crate) fn alias(self) -> Option<&'static str> {
        match self {
            Format::Moves => Some("txt"),
            Format::Json => Some("jsonl"),
            _ => None,
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Format::Sgf => "Any game, with variations and comments",
            Format::Ggf => "Othello games",
            Format::Obf => "The last position of each Othello game",
            Format::Psq => "Five in a row, for Piskvork",
            Format::Lib => "One RenLib tree of all the games, which must be on 15x15",
            Format::Moves => "One game to a line",
            Format::Json => "One object for each game, with its facts, moves and last position",
            Format::Csv => "Likewise, as a row of a table",
            Format::Pgn => "Any game's main line, with tags and comments",
        }
    }

    pub(crate) fn of_path(path: &Path) -> Option<Format> {
        path.extension()?.to_str()?.parse().ok()
    }
}

/// No format has this name.
#[derive(Debug, thiserror::Error)]
#[error("unknown format {0}; the formats are {names}", names = Format::ALL.map(Format::name).join(", "))]
pub struct UnknownFormat(String);

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Format, UnknownFormat> {
        let name = text.to_ascii_lowercase();
        let is_meant = |format: &Format| format.name() == name || format.alias() == Some(&name);
        Format::ALL.into_iter().find(is_meant).ok_or_else(|| UnknownFormat(excerpt(text)))
    }
}
