//! `monoku.Batch`.

use monoku::Color;
use numpy::{PyArray1, PyArray2, PyArray4, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray};
use numpy::{PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::arguments::{Int, Words, place};
use crate::board::Board;
use crate::errors::{exception, value_error};
use crate::options::board_options;

/// `count` games that are stepped at once, for reinforcement learning. A game that ends starts again.
///
/// An action is a point's number, row by row from a1, and the pass comes after the last point. `game`, `size` and
/// `blocked` are as for `Board`. `seed` fixes `random_actions`, and blocked squares that are "random".
///
/// `batch[i]` is a copy of one game as a `Board`, and `batch[i] = board` lets that game go on from there.
#[pyclass(module = "monoku", sequence)]
pub struct Batch(monoku::Batch);

/// A negative number becomes one that is no action either.
fn as_actions(numbers: &[i64]) -> Vec<usize> {
    numbers.iter().map(|&number| usize::try_from(number).unwrap_or(usize::MAX)).collect()
}

fn extract_actions(actions: &Bound<PyAny>) -> PyResult<Vec<usize>> {
    if let Ok(array) = actions.extract::<PyReadonlyArray1<i64>>()
        && let Ok(numbers) = array.as_slice()
    {
        return Ok(as_actions(numbers));
    }
    let array = actions.py().import("numpy")?.call_method1("asarray", (actions,))?;
    let array = array.cast_into::<PyUntypedArray>()?;
    if array.ndim() != 1 || !b"iu".contains(&array.dtype().kind()) {
        return Err(value_error("expected one whole number for each game"));
    }
    let copy: PyReadonlyArray1<i64> = array.call_method1("astype", ("int64",))?.extract()?;
    Ok(as_actions(copy.as_slice()?))
}

impl Batch {
    fn index(&self, Int(index): Int<i64>) -> PyResult<usize> {
        place(index, self.0.count()).ok_or_else(|| PyIndexError::new_err("the batch has no such game"))
    }
}

type RewardsAndDone<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<bool>>);

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (game, count, *, size=None, blocked=None, seed=None))]
    fn new(
        py: Python,
        game: &str,
        count: Int<usize>,
        size: Option<Int<u32>>,
        blocked: Option<Words>,
        seed: Option<Int<u64>>,
    ) -> PyResult<Batch> {
        py.import("numpy")?;
        let seed = seed.map(|Int(seed)| seed);
        let variant = board_options(Some(game), size, blocked, seed)?.variant().map_err(exception)?;
        py.detach(|| monoku::Batch::new(variant, count.0, seed.unwrap_or(1))).map(Batch).map_err(exception)
    }

    /// The game's name, such as "othello".
    #[getter]
    fn game(&self) -> &'static str {
        self.0.variant().name()
    }

    /// The number of rows, and of columns.
    #[getter]
    fn size(&self) -> u8 {
        self.0.variant().size()
    }

    /// The number of actions: one for each point, and the pass.
    #[getter]
    fn action_count(&self) -> usize {
        self.0.variant().action_count()
    }

    /// The positions: uint8, of shape (count, 3, size, size), indexed by row and then by column from a1.
    ///
    /// The planes are the mover's pieces, the opponent's pieces, and all ones if Black is to move.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray4<u8>>> {
        let size = usize::from(self.size());
        let planes = py.detach(|| self.0.planes());
        PyArray1::from_vec(py, planes).reshape([self.0.count(), monoku::Batch::PLANES, size, size])
    }

    /// Whether each action is legal: bool, of shape (count, action_count). Each game has at least one.
    ///
    /// Renju's fouls are not legal. The pass is legal where it is forced in Othello, and always in Renju.
    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let mask = py.detach(|| self.0.legal_mask());
        PyArray1::from_vec(py, mask).reshape([self.0.count(), self.action_count()])
    }

    /// The side to move in each game: int8, 0 for Black and 1 for White.
    fn turns<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        PyArray1::from_iter(py, self.0.turns().into_iter().map(|turn| i8::from(turn == Color::White)))
    }

    /// A legal action for each game, all equally likely: int64, of shape (count,).
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let actions = py.detach(|| self.0.random_actions());
        PyArray1::from_iter(py, actions.into_iter().map(|action| action as i64))
    }

    /// Plays one action in each game, and returns the rewards (float32) and which games are done (bool).
    ///
    /// A reward is for the player who moved: 1 if the game ended in a win, -1 in a loss, and otherwise 0. If any
    /// action is illegal, it raises ValueError and no game changes.
    fn step<'py>(&mut self, py: Python<'py>, actions: &Bound<'py, PyAny>) -> PyResult<RewardsAndDone<'py>> {
        let actions = extract_actions(actions)?;
        let step = py.detach(|| self.0.step(&actions)).map_err(exception)?;
        Ok((PyArray1::from_vec(py, step.rewards), PyArray1::from_vec(py, step.done)))
    }

    /// Starts every game again.
    fn reset(&mut self) {
        self.0.reset();
    }

    /// A batch with the same games, whose random actions will be the same too.
    fn copy(&self) -> Batch {
        Batch(self.0.clone())
    }

    fn __copy__(&self) -> Batch {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Batch {
        self.copy()
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __getitem__(&self, index: Int<i64>) -> PyResult<Option<Board>> {
        Ok(self.0.position(self.index(index)?).map(Board::from))
    }

    fn __setitem__(&mut self, index: Int<i64>, board: &Board) -> PyResult<()> {
        self.0.set_position(self.index(index)?, &board.0.position()).map_err(exception)
    }

    fn __repr__(&self) -> String {
        format!("<Batch of {} games of {} on {2}x{2}>", self.0.count(), self.game(), self.size())
    }
}
