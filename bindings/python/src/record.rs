//! `monoku.Record`.

use monoku::Color;
use monoku::records::{self, Format};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::arguments::{Int, place};
use crate::board::Board;
use crate::errors::{exception, value_error, warn};
use crate::moves::{move_names, outcome_name};

/// A game as a file tells it, with its players, result, comments and variations.
///
/// `read_games` gives records, and `Record(board, black="Ann")` makes one of a board's moves. Give a `result`, such
/// as "W+R", only if the game did not end on the board.
#[pyclass(module = "monoku", frozen)]
pub struct Record(pub records::Record);

impl Record {
    /// The record as a file, and a sentence for each kind of fact that the format could not hold.
    fn written(&self, format: Format) -> PyResult<(String, Vec<String>)> {
        let mut file = Vec::new();
        let losses = records::write(&mut file, format, [&self.0]).map_err(exception)?;
        let text =
            String::from_utf8(file).map_err(|_| value_error("this format is not text; use write_games"))?;
        Ok((text, losses))
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (board, *, black="", white="", event="", date="", result=None))]
    fn new(board: &Board, black: &str, white: &str, event: &str, date: &str, result: Option<&str>) -> Record {
        let mut record = records::Record::from(&board.0);
        record.set_player(Color::Black, black);
        record.set_player(Color::White, white);
        record.set_event(event);
        record.set_date(date);
        if let Some(result) = result {
            record.set_result(result);
        }
        Record(record)
    }

    /// The game's name, such as "othello".
    #[getter]
    fn game(&self) -> &'static str {
        self.0.start().variant().name()
    }

    /// The number of rows, and of columns.
    #[getter]
    fn size(&self) -> u8 {
        self.0.start().variant().size()
    }

    /// The player's name, or empty text.
    #[getter]
    fn black(&self) -> &str {
        self.0.player(Color::Black)
    }

    /// The player's name, or empty text.
    #[getter]
    fn white(&self) -> &str {
        self.0.player(Color::White)
    }

    /// The tournament, or empty text.
    #[getter]
    fn event(&self) -> &str {
        self.0.event()
    }

    /// As the file wrote it, or empty text.
    #[getter]
    fn date(&self) -> &str {
        self.0.date()
    }

    /// As SGF writes it, such as "B+12" or "W+R", or None.
    #[getter]
    fn result(&self) -> Option<String> {
        self.0.result()
    }

    /// "black", "white" or "draw", by the record's own word or else by the board. None if neither tells.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        self.0.outcome().map(|outcome| outcome_name(py, outcome))
    }

    /// The opening's name, such as "Tiger" or "Kagetsu", or None.
    #[getter]
    fn opening(&self) -> Option<&'static str> {
        self.0.opening_name()
    }

    /// The main line, with every pass.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        move_names(py, &self.0.moves())
    }

    /// The board after so many of `moves`, with its history. By default it is the last.
    #[pyo3(signature = (ply=None))]
    fn board(&self, ply: Option<Int<i64>>) -> PyResult<Board> {
        let plies = place(ply.map_or(-1, |Int(ply)| ply), self.0.moves().len() + 1);
        let plies = plies.ok_or_else(|| PyIndexError::new_err("the game has fewer moves"))?;
        self.0.game_after(plies).map(Board).map_err(exception)
    }

    /// The start, and the board after each of `moves`. These boards have no history.
    fn boards(&self) -> Vec<Board> {
        self.0.positions().into_iter().map(Board::from).collect()
    }

    /// One record for each line of play in the tree, the main line first.
    fn variations(&self) -> Vec<Record> {
        self.0.variations().map(Record).collect()
    }

    /// All its facts, its main line with any comments, and its last position, as `monoku convert --to json` does.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.written(Format::Json)?.0,))
    }

    /// The game in a format: sgf, ggf, obf, psq, moves, json, csv or pgn. It warns of what the format cannot hold.
    #[pyo3(signature = (format="sgf"))]
    fn to_text(&self, py: Python, format: &str) -> PyResult<String> {
        let (text, losses) = self.written(format.parse().map_err(value_error)?)?;
        losses.iter().try_for_each(|loss| warn(py, loss))?;
        Ok(text)
    }

    /// The last position as an SVG image, perhaps with the moves' numbers.
    #[pyo3(signature = (*, numbers=true))]
    fn svg(&self, numbers: bool) -> String {
        self.0.svg(numbers)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyAny>,))> {
        Ok((py.import("monoku._monoku")?.getattr("restore_record")?, (pythonize::pythonize(py, &self.0)?,)))
    }

    fn __str__(&self) -> String {
        self.0.diagram(false)
    }

    fn __repr__(&self) -> String {
        let (moves, result) = (self.0.moves().len(), self.result().unwrap_or("no result".into()));
        format!(
            "<Record of {}: {:?} against {:?}, {moves} moves, {result}>",
            self.game(),
            self.black(),
            self.white()
        )
    }

    fn _repr_svg_(&self) -> String {
        self.svg(true)
    }
}

/// Makes a record again from what was pickled of it.
#[pyfunction]
pub fn restore_record(data: &Bound<PyAny>) -> PyResult<Record> {
    pythonize::depythonize(data).map(Record).map_err(value_error)
}
