//! Where a format's parser puts what it finds, until the caller asks for it.

use std::collections::VecDeque;
use std::fmt;

use encoding_rs::{Encoding, UTF_8};

use super::error::{ReadError, RecordError};
use super::hints::Hints;
use super::tree::Record;
use crate::game::Game;

/// Something about a file that is no fault, but that its user may want to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    GuessedEncoding(&'static Encoding),
    GuessedRule(Game),
    GuessedSideToMove,
    OnlyNames,
    BrokenCharacters,
    UnfinishedLibrary,
}

impl Notice {
    /// Whether something other than a move may have been lost.
    pub fn is_warning(self) -> bool {
        matches!(self, Notice::BrokenCharacters | Notice::UnfinishedLibrary)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Notice::GuessedEncoding(encoding) => return write!(f, "the text is read as {}", encoding.name()),
            Notice::GuessedRule(game) => {
                return write!(f, "the file names no rule, so it is read as {}", game.name());
            }
            Notice::GuessedSideToMove => {
                "a board does not say who moves, so that is told from the number of discs"
            }
            Notice::OnlyNames => "this WTHOR file holds no games; names are read from beside the games",
            Notice::BrokenCharacters => "some bytes are no characters in the text's encoding",
            Notice::UnfinishedLibrary => {
                "the library ends inside its tree: it is one saved branch, or was cut short"
            }
        })
    }
}

/// How far a parser has got after one step, such as a line or a game.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    More,
    Done,
}

#[derive(Default)]
pub struct Sink {
    /// How many games have been met, sound or not.
    pub games: usize,
    /// Each with the number of its game.
    pub found: VecDeque<(usize, Result<Record, ReadError>)>,
    pub notices: Vec<Notice>,
    pub hints: Hints,
}

impl Sink {
    /// The next game, which begins at `line` if the file has lines.
    pub fn game(&mut self, line: Option<usize>, game: Result<Record, RecordError>) {
        self.games += 1;
        match game {
            Ok(record) => self.found.push_back((self.games, Ok(record))),
            Err(cause) => self.fault(line, cause),
        }
    }

    /// A fault in the last game.
    pub fn fault(&mut self, line: Option<usize>, cause: RecordError) {
        self.found.push_back((self.games, Err(ReadError { game: Some(self.games), line, cause })));
    }

    pub fn notice(&mut self, notice: Notice) {
        if notice != Notice::GuessedEncoding(UTF_8) && !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }
}
