//! `monoku.Book`.

use std::path::{Path, PathBuf};

use monoku::Error;
use monoku::options::BoardOptions;
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answers::{ToPython, with_position};
use crate::board::{game_of, position_of};
use crate::errors::{exception, file_exception, os_error, value_error};
use crate::files::{all_records, record_of};
use crate::options::Options;
use crate::record::Record;

/// Games, scores and notes by position, in the file that `monoku book` keeps.
///
/// It is opened for reading unless `write` is true, which also makes a missing file. Other programs may use the
/// file meanwhile. A `with` block closes it.
#[pyclass(module = "monoku", frozen)]
pub struct Book(Mutex<Option<monoku::Book>>);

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
        let result = py.detach(|| self.0.lock().as_mut().map(work));
        result.ok_or_else(|| value_error("the book is closed"))?.map_err(exception)
    }
}

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path, *, write=false))]
    fn new(py: Python, path: PathBuf, write: bool) -> PyResult<Book> {
        Ok(Book(Mutex::new(Some(py.detach(|| Book::open(&path, write))?))))
    }

    /// The book that monoku plays this game from. It is empty but for "othello" and "renju".
    #[staticmethod]
    fn built_in(game: &str) -> PyResult<Book> {
        let book = game.parse().and_then(monoku::Book::built_in).map_err(exception)?;
        Ok(Book(Mutex::new(Some(book))))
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
        py.detach(|| *self.0.lock() = None);
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python, _exception: &Bound<PyAny>) {
        self.close(py);
    }
}
