//! Moves, colours and outcomes as Python's strings. Each string is made once, since a list of moves would
//! otherwise cost more than finding them.

use monoku::{Color, Decision, Move, Outcome, Point, Variant};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};

use crate::arguments::Int;
use crate::errors::value_error;

/// The size of the largest board.
const WIDTH: u8 = 22;

/// The name of each action of the largest board.
fn all_names(py: Python) -> &'static [Py<PyString>] {
    static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    NAMES.get_or_init(py, || {
        let moves = Point::all(WIDTH).map(Move::Place).chain([Move::Pass]);
        moves.map(|mv| PyString::intern(py, &mv.to_string()).unbind()).collect()
    })
}

/// The place in [`all_names`] of a move that is on some board.
fn name_index(mv: Move) -> usize {
    let Point { x, y } = mv.point().unwrap_or(Point::new(0, WIDTH));
    usize::from(y) * usize::from(WIDTH) + usize::from(x)
}

pub fn move_name(py: Python, mv: Move) -> Bound<PyString> {
    all_names(py)[name_index(mv)].bind(py).clone()
}

pub fn move_names<'py>(py: Python<'py>, moves: &[Move]) -> PyResult<Bound<'py, PyList>> {
    let names = all_names(py);
    PyList::new(py, moves.iter().map(|&mv| &names[name_index(mv)]))
}

pub fn point_names(py: Python, points: impl IntoIterator<Item = Point>) -> Vec<Bound<PyString>> {
    points.into_iter().map(|point| move_name(py, Move::Place(point))).collect()
}

pub fn step_name<'py>(py: Python<'py>, step: &Decision) -> Bound<'py, PyString> {
    match step {
        &Decision::Place(mv) => move_name(py, mv),
        other => PyString::new(py, &other.to_string()),
    }
}

pub fn color_name(py: Python, color: Color) -> Bound<PyString> {
    match color {
        Color::Black => intern!(py, "black").clone(),
        Color::White => intern!(py, "white").clone(),
    }
}

pub fn outcome_name(py: Python, outcome: Outcome) -> Bound<PyString> {
    outcome.winner().map_or_else(|| intern!(py, "draw").clone(), |winner| color_name(py, winner))
}

pub fn move_of_action(variant: Variant, action: usize) -> PyResult<Move> {
    let mv = variant.move_of(action);
    mv.ok_or_else(|| value_error(format_args!("an action is from 0 to {}", variant.action_count() - 1)))
}

/// The action of a move that is on the board.
pub fn action_of_move(variant: Variant, text: &str) -> PyResult<usize> {
    let mv: Move = text.parse().map_err(value_error)?;
    variant.action_of(mv).ok_or_else(|| value_error(format_args!("{mv} is off the board")))
}

/// A move or an opening's decision as text, or an action's number.
pub fn parse_step(step: &Bound<PyAny>, variant: impl FnOnce() -> Variant) -> PyResult<Decision> {
    let Ok(text) = step.cast::<PyString>() else {
        let Int(action) = step.extract()?;
        return move_of_action(variant(), action).map(Decision::Place);
    };
    let text = text.to_str()?;
    text.parse().map(Decision::Place).or_else(|_| text.parse()).map_err(value_error)
}
