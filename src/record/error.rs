//! Why a game or a file cannot be read, and where; and why a game cannot be written.

use std::{fmt, io};

use crate::base::{Color, IllegalMove, Move, NotOneMove, ParseError, Point, excerpt};
use crate::game::{UnknownGame, UnsupportedBlocks, UnsupportedSize};

const FORMATS: &str = "SGF, GGF, OBF, WTHOR, PGN, psq, rec, RenLib, RenjuNet, Yixin's pos and sav, \
                       JSON, C5, CSV and lists of moves";

/// A fault, and the game that it spoils.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    /// Counted from 1. None if the fault is in the file as a whole.
    pub game: Option<usize>,
    /// Where that game begins, if the file has lines.
    pub line: Option<usize>,
    pub cause: RecordError,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.game, self.line) {
            (Some(game), Some(line)) => write!(f, "game {game} at line {line}, {}", self.cause),
            (Some(game), None) => write!(f, "game {game}, {}", self.cause),
            (None, _) => self.cause.fmt(f),
        }
    }
}

impl From<RecordError> for ReadError {
    fn from(cause: RecordError) -> ReadError {
        ReadError { game: None, line: None, cause }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("move {0}: {1}")]
    AtMove(usize, Box<RecordError>),
    #[error("line {0}: {1}")]
    AtLine(usize, Box<RecordError>),
    #[error("line {0}, {1}")]
    AtColumn(usize, ParseError),
    #[error("line {line}, column {column}: {cause}")]
    At { line: usize, column: usize, cause: Box<RecordError> },
    #[error("byte {0}: {1}")]
    AtByte(usize, Box<RecordError>),
    #[error("in a variation, {0}")]
    InVariation(Box<RecordError>),
    #[error("{0}: {1}")]
    InProperty(String, Box<RecordError>),

    #[error("expected {what}, found {found}")]
    Expected { what: &'static str, found: String },
    #[error("{0} {1}")]
    Illegal(Move, IllegalMove),
    #[error("{0} is not a point of the board")]
    NoPoint(String),
    #[error("{0} looks like moves, but is no part of a game")]
    StrayMoves(String),
    #[error("its value runs on into {0}; a ] is missing, or the text is not in the encoding that it names")]
    RunsOn(String),
    #[error("this is no property for moves, but it holds {0}")]
    HiddenMove(String),
    #[error("a spreadsheet has put {0} in place of a board or moves; import that column as text")]
    SpreadsheetError(String),
    #[error("the game goes on after a resignation")]
    AfterForfeit,
    #[error("a line or game is longer than {} MB", .0 >> 20)]
    TooLong(usize),
    #[error("{whole} may have {max} {parts} at most")]
    TooMany { whole: &'static str, max: usize, parts: &'static str },
    /// The file breaks its format's rules in the way that the text says.
    #[error("{0}")]
    Malformed(&'static str),
    #[error("{0} not supported")]
    Unsupported(&'static str),
    #[error("proof format version {0} needs a newer monoku")]
    NewerProof(String),
    #[error("expected one move by {0}, and no set-up")]
    NoProofStep(Color),
    #[error("{0} has two stones, or is both set and erased")]
    SetUpTwice(Point),
    #[error("the file ends in game {number} of {games}")]
    CutShort { number: u32, games: u32 },

    #[error("cannot tell which game this is")]
    UnclearGame,
    #[error("line {0} could go on with the game before it or start another")]
    UnclearLines(usize),
    #[error("the column {0} may hold the game's moves or others; name it Black, White or Best")]
    UnclearColumn(String),
    #[error("not a game record, or UTF-16 that needs its encoding named; the formats are {FORMATS}")]
    NotText,
    #[error("no game was found; the formats are {FORMATS}")]
    NoGame,

    #[error(transparent)]
    Text(#[from] ParseError),
    #[error(transparent)]
    Move(#[from] NotOneMove),
    #[error(transparent)]
    Game(#[from] UnknownGame),
    #[error(transparent)]
    Size(#[from] UnsupportedSize),
    #[error(transparent)]
    Blocks(#[from] UnsupportedBlocks),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Xml(#[from] quick_xml::Error),
    #[error("in the JSON that starts at line {line}: {cause}")]
    Json { line: usize, cause: serde_json::Error },
    #[error(transparent)]
    Csv(#[from] csv::Error),
}

impl RecordError {
    pub fn expected(what: &'static str, found: &str) -> RecordError {
        RecordError::Expected { what, found: excerpt(found) }
    }

    /// Moves are counted from 1.
    pub fn at_move(self, number: usize) -> RecordError {
        RecordError::AtMove(number, Box::new(self))
    }

    pub fn at_line(self, line: usize) -> RecordError {
        RecordError::AtLine(line, Box::new(self))
    }

    pub fn in_property(self, name: &str) -> RecordError {
        RecordError::InProperty(name.into(), Box::new(self))
    }

    /// How many moves were good before the fault.
    pub fn reach(&self) -> usize {
        match self {
            RecordError::AtMove(number, _) => number.saturating_sub(1),
            _ => 0,
        }
    }
}

/// Why a format cannot hold a game at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unwritable {
    #[error("{0} holds only Othello")]
    OnlyOthello(&'static str),
    #[error("psq holds only five in a row from an empty board")]
    PsqBoard,
    #[error("psq has no pass")]
    PsqPass,
    #[error("RenLib holds only five in a row from an empty 15x15 board")]
    RenLibBoard,
}
