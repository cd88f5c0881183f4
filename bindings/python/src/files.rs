//! Reading and writing games: paths, bytes and Python's file objects.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;

use monoku::Error;
use monoku::options::BoardOptions;
use monoku::records::{self, FileWriter, Format, ReadOptions, Reader};
use parking_lot::Mutex;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::arguments::{Int, Words, as_path};
use crate::board::Board;
use crate::errors::{exception, file_exception, value_error, warn};
use crate::options::board_options;
use crate::record::Record;

const CHUNK_BYTES: usize = 1 << 16;

/// Anything with a `read` that gives bytes or text. Text becomes UTF-8.
struct PythonFile {
    file: Py<PyAny>,
    unread: Cursor<Vec<u8>>,
}

impl PythonFile {
    fn next_chunk(&self, py: Python) -> PyResult<Vec<u8>> {
        let chunk = self.file.bind(py).call_method1("read", (CHUNK_BYTES,))?;
        Ok(match chunk.cast::<PyString>() {
            Ok(text) => text.to_str()?.into(),
            Err(_) => chunk.extract::<&[u8]>()?.into(),
        })
    }
}

impl Read for PythonFile {
    /// An exception travels inside the error, and is raised again as it was.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            self.unread = Cursor::new(Python::attach(|py| self.next_chunk(py)).map_err(io::Error::other)?);
        }
        self.unread.read(buffer)
    }
}

enum Source {
    Path(Reader<File>, PathBuf),
    Object(Reader<PythonFile>),
}

fn is_text_file(file: &Bound<PyAny>) -> PyResult<bool> {
    file.is_instance(&file.py().import("io")?.getattr("TextIOBase")?)
}

impl Source {
    fn open(source: &Bound<PyAny>, mut options: ReadOptions) -> PyResult<Source> {
        let py = source.py();
        if let Some(path) = as_path(source)? {
            let reader = py.detach(|| Reader::open(&path, &options));
            return Ok(Source::Path(reader.map_err(|error| file_exception(error, &path))?, path));
        }
        let file = match source.cast::<PyBytes>() {
            Ok(bytes) => py.import("io")?.call_method1("BytesIO", (bytes,))?,
            Err(_) if source.hasattr("read")? => source.clone(),
            Err(_) => return Err(PyTypeError::new_err("expected a path, bytes or an open file")),
        };
        if is_text_file(&file)? {
            options.encoding = Some("utf-8".into());
        }
        let file = PythonFile { file: file.unbind(), unread: Cursor::default() };
        Ok(Source::Object(Reader::new(file, &options).map_err(exception)?))
    }

    fn next(&mut self, py: Python) -> PyResult<Option<PyResult<records::Record>>> {
        let (item, warnings) = match self {
            Source::Path(reader, path) => {
                let item = py.detach(|| reader.next());
                let named = |warning| format!("{}: {warning}", path.display());
                let warnings = reader.take_warnings().into_iter().map(named).collect();
                (item.map(|item| item.map_err(|error| file_exception(error, path))), warnings)
            }
            Source::Object(reader) => {
                (reader.next().map(|item| item.map_err(exception)), reader.take_warnings())
            }
        };
        warnings.iter().try_for_each(|warning| warn(py, warning))?;
        Ok(item)
    }
}

/// The games of a file, each read when it is asked for. It can go on after a bad game.
#[pyclass(module = "monoku")]
pub struct GameReader {
    /// The lock is never contended. It is there because a Python object must be `Sync`.
    source: Mutex<Source>,
    skips_bad_games: bool,
}

#[pymethods]
impl GameReader {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Record>> {
        loop {
            py.check_signals()?;
            match self.source.get_mut().next(py)? {
                Some(Err(error)) if self.skips_bad_games && error.is_instance_of::<PyValueError>(py) => {
                    warn(py, error.value(py))?;
                }
                item => return Ok(item.transpose()?.map(Record)),
            }
        }
    }
}

/// The games of a file in any format that monoku reads, one `Record` at a time.
///
/// `source` is a path, bytes or an open file. WTHOR's names are read from the files beside a path. A bad game raises
/// ValueError with its place or, under `skip_bad`, gives a warning. The other options are the shell's, for a file
/// that does not tell: `encoding` is such as "shift_jis", and `lines` is "games" or "joined".
#[pyfunction]
#[pyo3(signature = (source, *, game=None, size=None, blocked=None, encoding=None, lines=None, skip_bad=false))]
pub fn read_games(
    source: &Bound<PyAny>,
    game: Option<&str>,
    size: Option<Int<u32>>,
    blocked: Option<Words>,
    encoding: Option<String>,
    lines: Option<String>,
    skip_bad: bool,
) -> PyResult<GameReader> {
    let options = ReadOptions { board: board_options(game, size, blocked, None)?, encoding, lines };
    Ok(GameReader { source: Mutex::new(Source::open(source, options)?), skips_bad_games: skip_bad })
}

fn only_game(text: &str, board: BoardOptions) -> Result<Option<records::Record>, Error> {
    let options = ReadOptions { board, encoding: Some("utf-8".into()), lines: None };
    let mut games = Reader::new(text.as_bytes(), &options)?;
    let (first, second) = (games.next().transpose()?, games.next().transpose()?);
    Ok(first.filter(|_| second.is_none()))
}

/// The record of a `Record`, a `Board` or a game's text.
pub fn record_of(object: &Bound<PyAny>, board: &BoardOptions) -> PyResult<records::Record> {
    if let Ok(record) = object.cast::<Record>() {
        return Ok(record.get().0.clone());
    }
    if let Ok(board) = object.cast::<Board>() {
        return Ok(records::Record::from(&board.try_borrow()?.0));
    }
    let text =
        object.cast::<PyString>().map_err(|_| PyTypeError::new_err("expected a Record, a Board or text"))?;
    let record = only_game(text.to_str()?, board.clone()).map_err(exception)?;
    record.ok_or_else(|| value_error("the text must hold one game"))
}

/// The one game of a text in any format, such as SGF or a list of moves.
#[pyfunction]
#[pyo3(signature = (text, *, game=None, size=None, blocked=None))]
pub fn parse_game(
    text: &Bound<PyString>,
    game: Option<&str>,
    size: Option<Int<u32>>,
    blocked: Option<Words>,
) -> PyResult<Record> {
    record_of(text, &board_options(game, size, blocked, None)?).map(Record)
}

/// Hands each of `games`, or the one game that it is, to `take`.
fn each_record(
    games: &Bound<PyAny>,
    board: &BoardOptions,
    mut take: impl FnMut(records::Record) -> PyResult<()>,
) -> PyResult<()> {
    if games.is_instance_of::<Record>()
        || games.is_instance_of::<Board>()
        || games.is_instance_of::<PyString>()
    {
        return take(record_of(games, board)?);
    }
    for game in games.try_iter()? {
        games.py().check_signals()?;
        take(record_of(&game?, board)?)?;
    }
    Ok(())
}

pub fn all_records(games: &Bound<PyAny>, board: &BoardOptions) -> PyResult<Vec<records::Record>> {
    let mut records = Vec::new();
    each_record(games, board, |record| {
        records.push(record);
        Ok(())
    })?;
    Ok(records)
}

/// Writes records or boards to a path or an open file. It warns of what the format cannot hold.
///
/// The formats are sgf, ggf, obf, psq, lib, moves, json, csv and pgn. By default a path's extension tells which. An
/// old file is replaced only once all the games are written.
#[pyfunction]
#[pyo3(signature = (target, games, format=None))]
pub fn write_games(target: &Bound<PyAny>, games: &Bound<PyAny>, format: Option<&str>) -> PyResult<()> {
    let (py, board) = (target.py(), BoardOptions::default());
    let format: Option<Format> = format.map(str::parse).transpose().map_err(value_error)?;
    let losses = match as_path(target)? {
        Some(path) => {
            let named = |error| file_exception(error, &path);
            let mut file = py.detach(|| FileWriter::create(&path, format)).map_err(named)?;
            each_record(games, &board, |record| py.detach(|| file.add(&record)).map_err(named))?;
            py.detach(|| file.finish()).map_err(named)?
        }
        None if target.hasattr("write")? => {
            let format = format.ok_or_else(|| value_error("name the format for an open file"))?;
            let mut bytes = Vec::new();
            let losses =
                records::write(&mut bytes, format, &all_records(games, &board)?).map_err(exception)?;
            let contents = PyBytes::new(py, &bytes).into_any();
            let contents = if is_text_file(target)? { contents.call_method0("decode")? } else { contents };
            target.call_method1("write", (contents,))?;
            losses
        }
        None => return Err(PyTypeError::new_err("expected a path or an open file")),
    };
    losses.iter().try_for_each(|loss| warn(py, loss))
}
