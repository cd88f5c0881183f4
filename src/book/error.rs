//! Why a book cannot be read or changed.

use std::io;

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("not a monoku book; `monoku book add` makes one from games and other engines' books")]
    Foreign,
    #[error("format version {0} needs a newer monoku")]
    Version(u32),
    #[error("damaged: {0}")]
    Damaged(String),
    #[error("another program has been writing to it for too long")]
    Busy,
    #[error("it is larger than {0} MB")]
    TooLarge(u64),
    #[error("{0}")]
    Storage(String),
}

impl BookError {
    pub fn damaged(cause: impl Into<String>) -> BookError {
        BookError::Damaged(cause.into())
    }

    /// An early end of a foreign file is damage, not a fault of the disk.
    pub fn of_reading(error: io::Error) -> BookError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => BookError::damaged("it is cut short"),
            _ => error.into(),
        }
    }
}

impl From<rusqlite::Error> for BookError {
    fn from(error: rusqlite::Error) -> BookError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => BookError::Busy,
            // Without a code, a cell does not hold what its column should.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                BookError::Damaged(error.to_string())
            }
            Some(_) => BookError::Storage(error.to_string()),
        }
    }
}
