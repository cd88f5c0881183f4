//! Why a command gets an `ERROR`.

use crate::base::{LineTooLong, ParseError, excerpt};
use crate::book::BookError;
use crate::book::yixin::MAX_COMMENT_BYTES;
use crate::engine::ResourceError;
use crate::game::UnsupportedSize;
use crate::protocol::proving::QuestionError;
use crate::renju::{IllegalDecision, OpeningRuleError};

/// The lines to send, or the cause for an `ERROR`.
pub type Reply = Result<Vec<String>, CommandError>;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    TooLong(#[from] LineTooLong),
    #[error("expected {expected}, found {}", excerpt(.found))]
    Syntax { expected: &'static str, found: String },
    #[error("unknown option {}", excerpt(.0))]
    UnknownOption(String),
    #[error(transparent)]
    Question(#[from] QuestionError),

    #[error("line {line} of the block: {cause}")]
    InBlock { line: usize, cause: Box<CommandError> },
    #[error("too many lines")]
    BlockTooLong,
    #[error("{0} was not closed by DONE")]
    BlockNotClosed(String),

    #[error(transparent)]
    Size(#[from] UnsupportedSize),
    #[error("rectangular boards are not supported")]
    Rectangle,
    #[error("continuous games are not supported")]
    ContinuousGame,
    #[error("rule {0} is not supported")]
    Rule(i64),

    #[error("START must come first")]
    NotStarted,
    #[error("{0},{1} is off the board")]
    OffBoard(i32, i32),
    #[error("{0},{1} is already occupied")]
    Occupied(u8, u8),
    #[error("there is no stone at {0},{1}")]
    NoStone(u8, u8),
    #[error("the board is full")]
    BoardFull,
    #[error("there is no move")]
    NoMove,

    #[error(transparent)]
    OpeningRule(#[from] OpeningRuleError),
    #[error(transparent)]
    Decision(#[from] IllegalDecision),
    #[error("{}", .0.cause)]
    Decisions(ParseError),
    #[error("Swap2 asks about 0, 3 or 5 stones, not {0}")]
    Swap2Stones(usize),
    #[error("this step needs {0} stones on the board")]
    StepNeedsBoard(usize),
    #[error("this step needs {0} stones")]
    StepNeedsStones(usize),
    #[error("this step needs 4 stones and the offers")]
    StepNeedsOffers,

    #[error("cannot use {path}: {cause}")]
    Database { path: String, cause: BookError },
    #[error("a comment may have {MAX_COMMENT_BYTES} bytes at most")]
    LongComment,

    #[error(transparent)]
    Resources(#[from] ResourceError),
}

impl CommandError {
    pub fn expected(expected: &'static str, found: &str) -> CommandError {
        CommandError::Syntax { expected, found: found.into() }
    }
}
