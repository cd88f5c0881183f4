//! The one error of the public calls.

use crate::base::{IllegalMove, Move, ParseError};
use crate::engine::{AnalysisError, OpeningError, ResourceError, SolveError};
use crate::game::PositionError;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a call failed. Its text names the cause and, for bad input, the place.
///
/// ```
/// use monoku::{Error, IllegalMove, Position, Variant};
///
/// let mut position = Position::new(Variant::OTHELLO);
/// let error = position.play("a1".parse()?).unwrap_err();
/// assert!(matches!(error, Error::IllegalMove { cause: IllegalMove::NoFlips, .. }));
/// assert_eq!(error.to_string(), "a1 flips no disc");
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A text is no move, decision or position.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// The rules do not allow a move.
    #[error("{mv} {cause}")]
    IllegalMove {
        /// The move that was refused.
        mv: Move,
        /// Why it was refused.
        cause: IllegalMove,
    },
    /// The opening rule does not allow a decision.
    #[error(transparent)]
    IllegalDecision(Cause),
    /// An option is out of range, or does not suit the game or the position.
    #[error(transparent)]
    InvalidOption(Cause),
    /// A record, a book, a proof or a file of weights cannot be read or written.
    #[error(transparent)]
    Data(Cause),
    /// A proof is well formed, but does not prove its win.
    #[error(transparent)]
    FalseProof(Cause),
    /// The system refused threads or memory.
    #[error(transparent)]
    Resources(Cause),
}

impl Error {
    pub(super) fn option(cause: impl Into<Cause>) -> Error {
        Error::InvalidOption(cause.into())
    }

    pub(super) fn data(cause: impl Into<Cause>) -> Error {
        Error::Data(cause.into())
    }

    pub(super) fn resources(cause: ResourceError) -> Error {
        Error::Resources(cause.into())
    }

    pub(super) fn of_position(error: PositionError) -> Error {
        match error {
            PositionError::Text(error) => Error::Parse(error),
            other => Error::Parse(ParseError::new(1, other.to_string())),
        }
    }

    pub(super) fn of_analysis(error: AnalysisError) -> Error {
        match error {
            AnalysisError::IllegalMove { mv, cause } => Error::IllegalMove { mv, cause },
            AnalysisError::Resources(cause) => Error::resources(cause),
        }
    }

    pub(super) fn of_solve(error: SolveError) -> Error {
        match error {
            SolveError::Options(cause) => Error::option(cause),
            SolveError::IllegalMove { mv, cause } => Error::IllegalMove { mv, cause },
            SolveError::Proof(cause) => Error::data(cause),
            SolveError::Resources(cause) => Error::resources(cause),
        }
    }

    pub(super) fn of_opening(error: OpeningError) -> Error {
        match error {
            OpeningError::Resources(cause) => Error::resources(cause),
            other => Error::option(other),
        }
    }
}
