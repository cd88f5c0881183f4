//! What ends a whole match. An engine's misbehaviour only ends its game.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::{IllegalMove, Move, ParseError};
use crate::engine::ResourceError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: FileError },
    #[error("engine {name}: cannot run {command}: {cause}")]
    CannotRun { name: String, command: String, cause: io::Error },
    #[error("engine {name}: {cause}")]
    Engine { name: String, cause: Unsuitable },
    #[error("engine {name} never answered its protocol's greeting ({reason}); check its cmd= and protocol=")]
    NoGreeting { name: String, reason: String },
    #[error("cannot start a helper thread or process: {0}")]
    System(io::Error),
    #[error(transparent)]
    Openings(#[from] ResourceError),
}

impl Error {
    pub(super) fn in_file(path: &Path, cause: impl Into<FileError>) -> Error {
        Error::File { path: path.into(), cause: cause.into() }
    }
}

/// Why an engine could play no game of this match.
#[derive(Debug, thiserror::Error)]
pub enum Unsuitable {
    #[error("the Gomocup protocol cannot play Othello")]
    GomocupForOthello,
    #[error("the JSON protocol plays no games; use gomocup, gtp or nboard")]
    Json,
    #[error("the NBoard protocol plays only Othello")]
    NBoardForFiveInARow,
    #[error("the NBoard protocol has no node limit; add nodes=none")]
    NBoardNodeLimit,
    #[error(
        "GTP has no depth or node limit; set it with the engine's own arg= or option., and add depth=none nodes=none"
    )]
    GtpSearchLimit,
    #[error("{purpose} need the GTP command {command}, which it lacks")]
    GtpCommand { command: &'static str, purpose: &'static str },
}

/// What is wrong with one of a match's files.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("exists and is not part of a match; choose another file")]
    Foreign,
    #[error("this match is running already")]
    Locked,
    #[error("GGF holds only Othello games")]
    GgfForFiveInARow,
    #[error("holds a match that differs in {0}; repeat its options to resume it, or choose another file")]
    OtherMatch(&'static str),
    #[error("differs from {} in {aspect}", first.display())]
    OtherMatchInMerge { first: PathBuf, aspect: &'static str },

    #[error("line {number}: {cause}")]
    AtLine { number: usize, cause: Box<FileError> },
    #[error("too long")]
    LineTooLong,
    #[error("not a match state file")]
    NotAState,
    #[error("format version {found} needs a newer monoku; this one reads {known}")]
    Version { found: u32, known: u32 },
    #[error(transparent)]
    Plan(serde_json::Error),
    #[error("the plan is out of range")]
    PlanOutOfRange,
    #[error("not a game ({0})")]
    NotAGame(serde_json::Error),
    #[error("the game's number or margin is out of range")]
    GameOutOfRange,
    #[error("the game's board, {0}")]
    Board(ParseError),
    #[error("the game's board is not the match's")]
    OtherBoard,
    #[error("{mv} {cause}")]
    IllegalMove { mv: Move, cause: IllegalMove },
    #[error("game {0} has two different results")]
    TwoResults(usize),
}
