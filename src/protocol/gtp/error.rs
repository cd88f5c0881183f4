//! Why a command gets a failure response.

use super::load::LoadError;
use crate::base::{Color, IllegalMove, LineTooLong, ParseError, excerpt};
use crate::engine::{BadLevel, ResourceError};
use crate::game::{UnknownGame, UnsupportedBlocks};
use crate::protocol::proving::QuestionError;
use crate::renju::{IllegalDecision, OpeningRuleError};

/// The text of a success, or the cause of a failure. A command that fails changes nothing.
pub type Answer = Result<String, CommandError>;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    TooLong(#[from] LineTooLong),
    #[error("unknown command")]
    UnknownCommand,
    #[error("syntax error: expected {0}")]
    Expected(&'static str),
    #[error("syntax error: {} is not {expected}", excerpt(.word))]
    BadWord { word: String, expected: &'static str },
    #[error("syntax error: expected {known}, found {}", excerpt(.key))]
    UnknownKey { key: String, known: &'static str },
    #[error("syntax error: a pass is not a square")]
    PassAsSquare,
    #[error(transparent)]
    Level(#[from] BadLevel),
    #[error(transparent)]
    Question(#[from] QuestionError),

    #[error(transparent)]
    Game(#[from] UnknownGame),
    #[error("unacceptable size")]
    Size,
    #[error(transparent)]
    Blocks(#[from] UnsupportedBlocks),
    #[error("bad position: {0}")]
    Position(ParseError),
    #[error("cannot load file: {0}")]
    Load(#[from] LoadError),
    #[error("board not empty")]
    BoardNotEmpty,
    #[error("cannot set up: {vertex} {cause}")]
    Setup { vertex: String, cause: IllegalMove },
    #[error("a move has been played")]
    GameHasBegun,

    #[error("illegal move: {vertex} {cause}")]
    IllegalMove { vertex: String, cause: IllegalMove },
    #[error("{color} {cause}")]
    CannotMove { color: Color, cause: IllegalMove },
    #[error("cannot undo")]
    CannotUndo,
    #[error("cannot score: the game is not over")]
    CannotScore,
    #[error("no move has been chosen")]
    NoScore,

    #[error(transparent)]
    OpeningRule(#[from] OpeningRuleError),
    #[error(transparent)]
    Decision(#[from] IllegalDecision),
    #[error("{}", .0.cause)]
    Decisions(ParseError),

    #[error(transparent)]
    Resources(#[from] ResourceError),
}

impl CommandError {
    pub fn bad_word(word: &str, expected: &'static str) -> CommandError {
        CommandError::BadWord { word: word.into(), expected }
    }
}
