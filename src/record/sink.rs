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

/// A game or a fault, with the game's number.
type Numbered = (usize, Result<Record, ReadError>);

pub struct Sink {
    /// How many games have been met, sound or not.
    pub games: usize,
    found: VecDeque<Box<dyn Iterator<Item = Numbered> + Send + Sync>>,
    pub notices: Vec<Notice>,
    pub hints: Hints,
}

impl Sink {
    pub fn new(hints: Hints) -> Sink {
        Sink { games: 0, found: VecDeque::new(), notices: Vec::new(), hints }
    }

    /// The next game, which begins at `line` if the file has lines.
    pub fn game(&mut self, line: Option<usize>, game: Result<Record, RecordError>) {
        match game {
            Ok(record) => self.games(std::iter::once(record)),
            Err(cause) => {
                self.games += 1;
                self.fault(line, cause);
            }
        }
    }

    /// Each is made only when it is asked for, since all of them may have a copy of the same long text.
    pub fn games(&mut self, records: impl ExactSizeIterator<Item = Record> + Send + Sync + 'static) {
        let numbers = self.games + 1..;
        self.games += records.len();
        self.found.push_back(Box::new(numbers.zip(records.map(Ok))));
    }

    /// A fault in the last game.
    pub fn fault(&mut self, line: Option<usize>, cause: RecordError) {
        self.error(ReadError { game: Some(self.games), line, cause });
    }

    pub fn error(&mut self, error: ReadError) {
        self.found.push_back(Box::new(std::iter::once((self.games, Err(error)))));
    }

    /// The oldest of what has been found.
    pub fn take(&mut self) -> Option<Numbered> {
        loop {
            match self.found.front_mut()?.next() {
                None => self.found.pop_front(),
                item => return item,
            };
        }
    }

    pub fn notice(&mut self, notice: Notice) {
        if notice != Notice::GuessedEncoding(UTF_8) && !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }
}
