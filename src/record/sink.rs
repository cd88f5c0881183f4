//! Where a format's reader puts what it finds.

use std::fmt::Display;
use std::io;
use std::ops::ControlFlow;

use encoding_rs::{Encoding, UTF_8};

use super::error::RecordError;
use super::hints::Hints;
use super::tree::Record;

pub enum Found {
    /// With its number in the file, from 1.
    Game(usize, Box<Record>),
    /// In the game with this number, or else in the file as a whole.
    Fault(Option<usize>, String),
    /// A guess that the user may want to overrule.
    Guess(String),
    /// Something other than a move may have been lost.
    Warning(String),
}

/// Why a file is not read to its end.
pub enum Halt {
    Unreadable(RecordError),
    /// The caller wants no more.
    Enough,
}

impl From<RecordError> for Halt {
    fn from(error: RecordError) -> Halt {
        Halt::Unreadable(error)
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        Halt::Unreadable(error.into())
    }
}

pub struct Sink<'a> {
    pub hints: &'a Hints,
    games: usize,
    take: &'a mut dyn FnMut(Found) -> ControlFlow<()>,
}

impl<'a> Sink<'a> {
    pub fn new(hints: &'a Hints, take: &'a mut dyn FnMut(Found) -> ControlFlow<()>) -> Sink<'a> {
        Sink { hints, games: 0, take }
    }

    pub fn is_empty(&self) -> bool {
        self.games == 0
    }

    pub fn give(&mut self, found: Found) -> Result<(), Halt> {
        if (self.take)(found).is_break() { Err(Halt::Enough) } else { Ok(()) }
    }

    /// The next game, which begins at `line` if the file has lines.
    pub fn game(&mut self, line: Option<usize>, game: Result<Record, RecordError>) -> Result<(), Halt> {
        self.games += 1;
        match game {
            Ok(record) => self.give(Found::Game(self.games, Box::new(record))),
            Err(error) => self.fault(line, error),
        }
    }

    /// A fault in the last game.
    pub fn fault(&mut self, line: Option<usize>, cause: impl Display) -> Result<(), Halt> {
        let place = line.map_or(String::new(), |line| format!(" at line {line}"));
        self.give(Found::Fault(Some(self.games), format!("game {}{place}, {cause}", self.games)))
    }

    pub fn guess(&mut self, text: impl Into<String>) -> Result<(), Halt> {
        self.give(Found::Guess(text.into()))
    }

    pub fn warn(&mut self, text: impl Into<String>) -> Result<(), Halt> {
        self.give(Found::Warning(text.into()))
    }

    pub fn guessed_encoding(&mut self, encoding: &'static Encoding) -> Result<(), Halt> {
        if encoding == UTF_8 {
            return Ok(());
        }
        self.guess(format!("the text is read as {}; --encoding names another", encoding.name()))
    }
}
