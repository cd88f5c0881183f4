//! A book's file: telling it from others, opening it, and its schema.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::error::BookError;
use crate::game::Game;

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// "MNKB".
const APPLICATION_ID: u32 = 0x4d4e_4b42;
const VERSION: u32 = 1;
/// How long a command waits for another that is writing.
const PATIENCE: Duration = Duration::from_secs(600);
/// A file up to this size is checked before it is written to.
const QUICKLY_CHECKED_BYTES: u64 = 64 << 20;

const SCHEMA: &str = "
CREATE TABLE positions (
    key BLOB PRIMARY KEY,
    score INTEGER, depth INTEGER, proof INTEGER, source INTEGER,
    own_score INTEGER, own_depth INTEGER, own_proof INTEGER, own_source INTEGER, own_move TEXT,
    rest_score INTEGER, rest_depth INTEGER, rest_proven INTEGER,
    label TEXT NOT NULL, comment TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    fingerprint BLOB NOT NULL, copy INTEGER NOT NULL,
    black TEXT NOT NULL, white TEXT NOT NULL, year INTEGER, sgf TEXT NOT NULL,
    UNIQUE (fingerprint, copy)
);
CREATE TABLE visits (
    key BLOB NOT NULL, result INTEGER NOT NULL, game INTEGER NOT NULL,
    PRIMARY KEY (key, result, game)
) WITHOUT ROWID;";

pub struct Book {
    pub(super) connection: Connection,
    is_writer: bool,
}

/// Refuses a foreign or newer file from its header, so that SQLite never touches it. Returns its length.
fn inspect(path: &Path) -> Result<u64, BookError> {
    let length = path.metadata().and_then(|file| match file.is_file() {
        true => Ok(file.len()),
        false => Err(io::Error::other("not a plain file")),
    })?;
    let mut header = Vec::new();
    File::open(path)?.take(100).read_to_end(&mut header)?;
    let number =
        |at: usize| header.get(at..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_be_bytes(bytes));
    match (number(68), number(60)) {
        _ if header.is_empty() => Ok(0),
        _ if !Book::recognises(&header) => Err(BookError::Foreign),
        (None, _) | (_, None) => Err(BookError::damaged("it is cut short")),
        (Some(APPLICATION_ID), Some(version)) if version > VERSION => Err(BookError::Version(version)),
        (Some(APPLICATION_ID), _) => Ok(length),
        _ => Err(BookError::Foreign),
    }
}

fn connect(path: &Path, flags: OpenFlags, patience: Duration) -> Result<Connection, BookError> {
    // SQLite gives a bare `:memory:` or `file:` a meaning of its own.
    let connection =
        Connection::open_with_flags(Path::new(".").join(path), flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(patience)?;
    connection.execute_batch("PRAGMA trusted_schema = OFF")?;
    Ok(connection)
}

/// Nothing at all is there if a writer was killed before its first commit.
fn is_blank(connection: &Connection) -> Result<bool, BookError> {
    Ok(connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?)
}

fn create_tables(connection: &Connection) -> Result<(), BookError> {
    connection.execute_batch("BEGIN IMMEDIATE")?;
    if is_blank(connection)? {
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", VERSION)?;
        connection.execute_batch(SCHEMA)?;
    }
    Ok(connection.execute_batch("COMMIT")?)
}

/// A view or a trigger could run for ever, or change what is written.
fn check_schema(connection: &Connection) -> Result<(), BookError> {
    let query = "SELECT count(*) FILTER (WHERE type = 'table'), count(*) FILTER (WHERE type = 'trigger')
        FROM sqlite_schema WHERE tbl_name IN ('positions', 'games', 'visits')";
    match connection.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?)))? {
        (3, 0) => Ok(()),
        _ => Err(BookError::damaged("its tables are not those of a book")),
    }
}

impl Book {
    /// Whether a file that begins so is an SQLite database.
    pub fn recognises(head: &[u8]) -> bool {
        head.starts_with(SQLITE_MAGIC)
    }

    /// An empty book that lasts only as long as the value.
    pub fn in_memory() -> Result<Book, BookError> {
        let connection = Connection::open_in_memory()?;
        create_tables(&connection)?;
        Ok(Book { connection, is_writer: false })
    }

    /// None for a game that has no built-in book.
    pub fn built_in(game: Game) -> Result<Option<Book>, BookError> {
        let bytes: &[u8] = match game {
            Game::Othello => include_bytes!("../../books/othello.book"),
            Game::RENJU => include_bytes!("../../books/renju.book"),
            _ => &[],
        };
        if bytes.is_empty() {
            return Ok(None);
        }
        let mut connection = Connection::open_in_memory()?;
        connection.deserialize_bytes(MAIN_DB, bytes)?;
        Ok(Some(Book { connection, is_writer: false }))
    }

    /// For reading, also while another process writes.
    pub fn open(path: &Path) -> Result<Book, BookError> {
        Book::open_with_patience(path, PATIENCE)
    }

    /// Likewise for an engine on the clock, which would rather search than wait.
    pub fn open_without_waiting(path: &Path) -> Result<Book, BookError> {
        Book::open_with_patience(path, Duration::ZERO)
    }

    fn open_with_patience(path: &Path, patience: Duration) -> Result<Book, BookError> {
        inspect(path)?;
        // SQLite needs to write in order to finish what a killed writer committed.
        let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE, patience)?;
        connection.execute_batch("PRAGMA query_only = ON")?;
        if is_blank(&connection)? {
            return Book::in_memory();
        }
        check_schema(&connection)?;
        Ok(Book { connection, is_writer: false })
    }

    /// For writing. Makes the book if there is none.
    pub fn open_or_create(path: &Path) -> Result<Book, BookError> {
        let length = if path.try_exists()? { inspect(path)? } else { 0 };
        let connection =
            connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE, PATIENCE)?;
        if is_blank(&connection)? {
            create_tables(&connection)?;
        }
        check_schema(&connection)?;
        let mut book = Book { connection, is_writer: false };
        if length <= QUICKLY_CHECKED_BYTES
            && let Some(fault) = book.storage_faults("quick_check")?.pop()
        {
            return Err(BookError::Damaged(fault));
        }
        // With a write-ahead log, readers need not wait.
        book.connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536",
        )?;
        book.is_writer = true;
        Ok(book)
    }

    /// Runs `read` on the book as it is at one moment.
    pub fn snapshot<T, E: From<BookError>>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let _reading = self.connection.unchecked_transaction().map_err(BookError::from)?;
        read()
    }

    /// What SQLite's `quick_check` or `integrity_check` finds.
    pub(super) fn storage_faults(&self, check: &'static str) -> Result<Vec<String>, BookError> {
        let mut faults = Vec::new();
        self.connection
            .pragma_query(None, check, |row| row.get(0).map(|fault: String| faults.push(fault)))?;
        faults.retain(|fault| fault != "ok");
        Ok(faults)
    }

    /// Writes a compact copy to `path`, where there is no file or an empty one.
    pub fn copy_to(&self, path: &Path) -> Result<(), BookError> {
        let path = Path::new(".").join(path);
        self.connection.execute_batch("PRAGMA query_only = OFF")?;
        self.connection.execute("VACUUM INTO ?1", [path.to_string_lossy()])?;
        Ok(())
    }
}

impl Drop for Book {
    fn drop(&mut self) {
        // At rest a book is one file that opens on read-only media too. This fails if another process has it open.
        if self.is_writer && self.connection.busy_timeout(Duration::ZERO).is_ok() {
            let _ = self.connection.execute_batch("PRAGMA journal_mode = DELETE");
        }
    }
}
