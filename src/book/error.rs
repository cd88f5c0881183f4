//! Why a book cannot be read or changed.

use std::io;

use rusqlite::{ErrorCode, ffi};

use crate::renju::Flaw;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a monoku book")]
    Foreign,
    #[error("format version {0} needs a newer monoku")]
    Version(u32),
    #[error("it is version {found} of {program}'s format, and only version {known} is read")]
    ForeignVersion { program: &'static str, found: u8, known: u8 },
    #[error("it lists a book's positions, and cannot be read back; add the book that it was made from")]
    Listing,
    #[error("a book is read from a file, not from a pipe")]
    Piped,
    #[error("damaged: {0}")]
    Damaged(String),
    #[error("another program keeps it locked")]
    Busy,
    #[error("its file system has no file locks, which a book needs; keep the book on a local disk")]
    NoLocks,
    #[error("no permission to open it, or to write to it or in its folder")]
    NoAccess,
    #[error("a book has no place for the position after a foul or a second pass")]
    NoPlace,
    #[error("the book does not have this position")]
    Absent,
    #[error("it is larger than {0} MB")]
    TooLarge(u64),
    #[error("it is no proof: {0}")]
    NoProof(Flaw),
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
        // An error that is not SQLite's own means that a cell does not hold what its column should.
        let Some(cause) = error.sqlite_error() else { return BookError::Damaged(error.to_string()) };
        let is_lock_refused = matches!(
            cause.extended_code.get(),
            ffi::SQLITE_IOERR_LOCK
                | ffi::SQLITE_IOERR_RDLOCK
                | ffi::SQLITE_IOERR_UNLOCK
                | ffi::SQLITE_IOERR_CHECKRESERVEDLOCK
                | ffi::SQLITE_IOERR_SHMLOCK
        );
        match cause.code {
            _ if is_lock_refused => BookError::NoLocks,
            // SQLite takes a network drive that has no lock service for a busy file. Only the system's error tells.
            #[cfg(unix)]
            ErrorCode::DatabaseBusy if io::Error::last_os_error().raw_os_error() == Some(libc::ENOLCK) => {
                BookError::NoLocks
            }
            ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked => BookError::Busy,
            ErrorCode::ReadOnly | ErrorCode::CannotOpen => BookError::NoAccess,
            ErrorCode::NotADatabase => BookError::Foreign,
            ErrorCode::DatabaseCorrupt => BookError::Damaged(error.to_string()),
            _ => BookError::Storage(error.to_string()),
        }
    }
}
