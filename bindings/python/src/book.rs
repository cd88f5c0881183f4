//! `monoku.Book`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use monoku::Error;
use monoku::options::BoardOptions;
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answers::{ToPython, with_position};
use crate::board::{game_of, position_of};
use crate::errors::{exception, file_exception, os_error};
use crate::files::{all_records, record_of};
use crate::job::Job;
use crate::options::Options;
use crate::record::Record;

/// Games, scores and notes by position, in the file that `monoku book` keeps.
///
/// It is opened for reading unless `write` is true, which also makes a missing file. Other programs may use the
/// file meanwhile. A `with` block closes it.
#[pyclass(module = "monoku", frozen)]
pub struct Book(pub SharedBook);

/// None once it is closed. A search thread may hold it too.
#[derive(Clone)]
pub struct SharedBook(Arc<Mutex<Option<monoku::Book>>>);

impl SharedBook {
    /// It may wait for another thread, so the caller must not hold the GIL.
    pub fn with<T>(&self, work: impl FnOnce(&mut monoku::Book) -> Result<T, Error>) -> Result<T, Error> {
        self.0.lock().as_mut().map_or_else(|| Err(Error::InvalidOption("the book is closed".into())), work)
    }
}

impl From<monoku::Book> for Book {
    fn from(book: monoku::Book) -> Book {
        Book(SharedBook(Arc::new(Mutex::new(Some(book)))))
    }
}

impl Book {
    pub fn open(path: &Path, write: bool) -> PyResult<monoku::Book> {
        // An engine opens the file again for each question, perhaps from another folder.
        let whole_path = std::path::absolute(path).map_err(|error| os_error(&error, path))?;
        let must_exist = if write { whole_path.parent().unwrap_or(&whole_path) } else { &whole_path };
        must_exist.metadata().map_err(|error| os_error(&error, path))?;
        let book =
            if write { monoku::Book::open_or_create(whole_path) } else { monoku::Book::open(whole_path) };
        book.map_err(|error| file_exception(error, path))
    }

    /// Runs `work` without the GIL.
    pub fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut monoku::Book) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| self.0.with(work)).map_err(exception)
    }
}

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path, *, write=false))]
    fn new(py: Python, path: PathBuf, write: bool) -> PyResult<Book> {
        py.detach(|| Book::open(&path, write)).map(Book::from)
    }

    /// The book that monoku plays this game from. It is empty but for "othello" and "renju".
    #[staticmethod]
    fn built_in(game: &str) -> PyResult<Book> {
        game.parse().and_then(monoku::Book::built_in).map(Book::from).map_err(exception)
    }

    /// All that the book says of a position and its `moves`, in any orientation, as `monoku book show --json` does.
    ///
    /// `player`, `color`, `year` and `event` choose the games that count. `year` may be a pair of the first and the
    /// last. Under an opening rule, it shows what that rule lets be played.
    #[pyo3(signature = (position, **options))]
    fn lookup<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = position.py();
        let read = |options: &Options| Ok((options.game_filter()?, options.parsed("opening_rule")?));
        let (board, (filter, rule)) = Options::read(py, options, read)?;
        let (game, text) = game_of(position, &board, rule)?;
        with_position(self.with(py, |book| book.lookup_game(&game, &filter))?.to_python(py)?, &text)
    }

    /// The book's games that reach a position. It takes the filters of `lookup`.
    #[pyo3(signature = (position, **options))]
    fn games<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Vec<Record>> {
        let py = position.py();
        let (board, filter) = Options::read(py, options, Options::game_filter)?;
        let (position, _) = position_of(position, &board)?;
        self.with(py, |book| book.games_among(&position, &filter)?.map(|game| game.map(Record)).collect())
    }

    /// The lines that go on from the end of `line`, best first, as `monoku book lines` gives them.
    ///
    /// `within` is the most that a line's moves may lose in all. The side of `color` has only its first choice.
    #[pyo3(signature = (line, **options))]
    fn lines<'py>(
        &self,
        line: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Vec<Record>> {
        let py = line.py();
        let (board, options) = Options::read(py, options, Options::lines)?;
        let (line, book) = (record_of(line, &board)?, self.0.clone());
        let lines = Job::run(py, move |is_cancelled| {
            book.with(|book| {
                let lines = book.lines(&line, options)?.take_while(|_| !is_cancelled.load(Relaxed));
                lines.map(|line| line.map(Record)).collect()
            })
        });
        lines?.map_err(exception)
    }

    /// Writes a new book with the position at the end of `line`, all that follows it, and the games that reach it.
    ///
    /// A file that was at `path` is kept as a numbered backup.
    fn save_branch(&self, line: &Bound<PyAny>, path: PathBuf) -> PyResult<()> {
        let record = record_of(line, &BoardOptions::default())?;
        self.with(line.py(), |book| book.save_branch(&record, &path))
    }

    /// Removes the position at the end of `line`, the games that reach it, and all that only it leads to.
    ///
    /// The answer says how much was removed.
    fn remove<'py>(&self, line: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let record = record_of(line, &BoardOptions::default())?;
        self.with(line.py(), |book| book.remove(&record))?.to_python(line.py())
    }

    /// Adds all of the games or, on an error, none. Returns how many were new: adding them again adds nothing.
    fn add(&self, games: &Bound<PyAny>) -> PyResult<u64> {
        let records = all_records(games, &BoardOptions::default())?;
        self.with(games.py(), |book| book.add(&records))
    }

    /// Replaces the label and the comment of the position at the end of `line`. None keeps the old one.
    ///
    /// The label "!" makes the engine always play the last move, and "x" never.
    #[pyo3(signature = (line, *, label=None, comment=None))]
    fn note(&self, line: &Bound<PyAny>, label: Option<&str>, comment: Option<&str>) -> PyResult<()> {
        let record = record_of(line, &BoardOptions::default())?;
        self.with(line.py(), |book| book.note(&record, label, comment))
    }

    /// Closes the file. An engine that was given the book can still use it.
    fn close(&self, py: Python) {
        py.detach(|| *self.0.0.lock() = None);
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python, _exception: &Bound<PyAny>) {
        self.close(py);
    }
}
