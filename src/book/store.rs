//! A book's file: its schema, opening it beside other readers and writers, and copying it.
//!
//! Only SQLite may open the file while a book is open. On Unix, closing any other handle drops the process's locks.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use flate2::bufread::GzDecoder;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::error::BookError;
use crate::base::IS_GOMOCUP_ONLY;
use crate::game::Game;
use crate::sys::{Draft, check_writable, keep_numbered_backup, refuse_read_only};

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// "MNKB".
const APPLICATION_ID: u32 = 0x4d4e_4b42;
const VERSION: u32 = 1;
/// How long a command waits for another that is writing.
const PATIENCE: Duration = Duration::from_secs(600);
/// An engine on the clock waits only for the moment in which a writer comes or goes.
const SHORT_PATIENCE: Duration = Duration::from_millis(50);
/// SQLite's header.
const SMALLEST_BYTES: u64 = 100;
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

/// It is kept compressed, at about a third of its size.
static OTHELLO_BOOK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (packed, mut bytes) = (&include_bytes!("../../books/othello.book.gz")[..], Vec::new());
    GzDecoder::new(packed).read_to_end(&mut bytes).expect("the built-in book is sound");
    bytes
});

pub struct Book {
    pub(super) connection: Connection,
    is_writer: bool,
}

/// Refuses what SQLite would wait for, such as a pipe, or would take for a new book.
fn inspect(path: &Path) -> Result<fs::Metadata, BookError> {
    let file = path.metadata()?;
    if !file.is_file() {
        return Err(io::Error::other("not a plain file").into());
    }
    if (1..SMALLEST_BYTES).contains(&file.len()) { Err(BookError::Foreign) } else { Ok(file) }
}

/// The files beside a book in which SQLite keeps the changes of a writer that is running, or was killed.
fn logs(path: &Path) -> Vec<PathBuf> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let beside = |suffix| PathBuf::from([path.as_os_str(), suffix].join("".as_ref()));
    ["-wal", "-journal"]
        .map(|suffix| beside(suffix.as_ref()))
        .into_iter()
        .filter(|log| log.exists())
        .collect()
}

/// `options` are those of SQLite's URIs. A foreign or newer database is refused.
fn connect(path: &Path, options: &str, patience: Duration) -> Result<Connection, BookError> {
    // A bare `:memory:` would mean no file, so a relative path begins with a dot.
    let path = Path::new(".").join(path);
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let connection = Connection::open_with_flags(format!("file:{escaped}?{options}"), OpenFlags::default())?;
    connection.execute_batch("PRAGMA trusted_schema = OFF")?;
    let header = "SELECT * FROM pragma_page_count, pragma_application_id, pragma_user_version";
    let read_header = || connection.query_row(header, [], |row| <(i64, i64, i64)>::try_from(row));
    match retry(&connection, patience, read_header)? {
        (0, ..) => Ok(connection),
        (_, id, _) if id != i64::from(APPLICATION_ID) => Err(BookError::Foreign),
        (.., version) if version as u32 > VERSION => Err(BookError::Version(version as u32)),
        _ => Ok(connection),
    }
}

/// Tries again and again while the book is locked, and then leaves later waiting to SQLite.
///
/// SQLite's own waiting would shut new readers out meanwhile, and would not notice a file system without locks.
fn retry<T>(
    connection: &Connection,
    patience: Duration,
    attempt: impl Fn() -> rusqlite::Result<T>,
) -> Result<T, BookError> {
    let began = Instant::now();
    connection.busy_timeout(Duration::ZERO)?;
    loop {
        match attempt().map_err(BookError::from) {
            Err(BookError::Busy) if began.elapsed() < patience => {
                std::thread::sleep(Duration::from_millis(5))
            }
            result => {
                connection.busy_timeout(patience)?;
                return result;
            }
        }
    }
}

/// Finishes a killed writer's work on a file that is about to be replaced, or refuses one that is being written.
/// A log that was left beside it would be played into the new file.
fn settle(path: &Path) -> Result<(), BookError> {
    let settled = connect(path, "mode=rw", SHORT_PATIENCE)
        .and_then(|old| Ok(old.execute_batch("PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE; ROLLBACK")?));
    match settled {
        Err(error @ (BookError::Busy | BookError::NoLocks)) => Err(error),
        // Otherwise the file is now whole, or is missing or no book.
        _ => Ok(logs(path).into_iter().try_for_each(fs::remove_file)?),
    }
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
    let query = "SELECT count(*) FILTER (WHERE type = 'table' AND tbl_name != 'events'),
            count(*) FILTER (WHERE type IN ('trigger', 'view'))
        FROM sqlite_schema WHERE lower(tbl_name) IN ('positions', 'games', 'visits', 'events')";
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

    /// One book serves all the five-in-a-row rules.
    pub fn built_in(game: Game) -> Result<Book, BookError> {
        let bytes: &[u8] = match game {
            Game::Othello if IS_GOMOCUP_ONLY => return Book::in_memory(),
            Game::Othello => &OTHELLO_BOOK,
            Game::FiveInARow(_) => include_bytes!("../../books/renju.book"),
        };
        let mut connection = Connection::open_in_memory()?;
        connection.deserialize_bytes(MAIN_DB, bytes)?;
        Ok(Book { connection, is_writer: false })
    }

    /// For reading, also while another process writes.
    pub fn open(path: &Path) -> Result<Book, BookError> {
        Book::open_with_patience(path, PATIENCE)
    }

    /// Likewise for an engine on the clock, which would rather search than wait.
    pub fn open_without_waiting(path: &Path) -> Result<Book, BookError> {
        Book::open_with_patience(path, SHORT_PATIENCE)
    }

    fn open_with_patience(path: &Path, patience: Duration) -> Result<Book, BookError> {
        let is_read_only = inspect(path)?.permissions().readonly();
        // SQLite would make files beside a book that is marked as having a log, unless it is told that none is needed.
        let at_rest = || connect(path, "mode=ro&immutable=1", patience);
        let connection = match (is_read_only, logs(path).is_empty()) {
            (true, true) => at_rest(),
            (true, false) => connect(path, "mode=ro", patience),
            // SQLite needs to write in order to finish what a killed writer committed.
            (false, has_no_log) => match connect(path, "mode=rw", patience) {
                Err(BookError::NoAccess) if has_no_log => at_rest(),
                connection => connection,
            },
        }?;
        connection.execute_batch("PRAGMA query_only = ON")?;
        if is_blank(&connection)? {
            return Book::in_memory();
        }
        check_schema(&connection)?;
        Ok(Book { connection, is_writer: false })
    }

    /// For writing. Makes the book if there is none.
    pub fn open_or_create(path: &Path) -> Result<Book, BookError> {
        let length =
            if path.try_exists()? { inspect(path)?.len() } else { check_writable(path).map(|()| 0)? };
        refuse_read_only(path)?;
        let connection = connect(path, "mode=rwc", PATIENCE)?;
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
        // With a write-ahead log, readers and the writer never wait for each other. Starting it takes a moment
        // with no reader.
        retry(&book.connection, PATIENCE, || book.connection.execute_batch("PRAGMA journal_mode = WAL"))?;
        book.connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536")?;
        book.is_writer = true;
        Ok(book)
    }

    /// Runs `read` on the book as it is at one moment.
    pub fn snapshot<T>(&self, read: impl FnOnce() -> Result<T, BookError>) -> Result<T, BookError> {
        let _reading = self.connection.unchecked_transaction()?;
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

    /// Writes a compact copy. A file that was there is kept as a backup, whose path is returned.
    pub fn copy_to(&self, path: &Path) -> Result<Option<PathBuf>, BookError> {
        let mut draft = Draft::new(path)?;
        // SQLite writes a copy only to a file that it opens by name.
        let mut compact = tempfile::NamedTempFile::new_in(Path::new(".").join(path).with_file_name(""))?;
        self.connection.execute_batch("PRAGMA query_only = OFF")?;
        self.connection
            .execute("VACUUM INTO CAST(?1 AS TEXT)", [compact.path().as_os_str().as_encoded_bytes()])?;
        io::copy(&mut compact, &mut draft)?;
        settle(path)?;
        let backup = keep_numbered_backup(path)?;
        draft.commit()?;
        Ok(backup)
    }
}

impl Drop for Book {
    fn drop(&mut self) {
        // At rest a book is marked as having no log, so readers make no files beside it. This fails if another process has it open.
        if self.is_writer && self.connection.busy_timeout(Duration::ZERO).is_ok() {
            let _ = self.connection.execute_batch("PRAGMA journal_mode = DELETE");
        }
    }
}
