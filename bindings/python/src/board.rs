//! `monoku.Board`.

use std::hash::{DefaultHasher, Hash, Hasher};

use monoku::options::BoardOptions;
use monoku::records::Record;
use monoku::{Decision, Game, Move, OpeningRule, Point, Position, Seat, Symmetry};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyType};

use crate::arguments::{Int, Words, parse_color};
use crate::errors::{exception, value_error};
use crate::moves::{
    action_of_move, color_name, move_name, move_names, move_of_action, outcome_name, parse_step, point_names,
    step_name,
};
use crate::options::board_options;

/// A game in progress: a position, and the moves that led there.
///
/// `game` is othello, renju, freestyle, standard, caro or caro-exact. It may be left out where the text tells it.
/// `position` is position text: moves, an opening's name or a set-up. `blocked` lists Othello's blocked squares, or
/// is "random" for those that `seed` chooses. Under an `opening_rule`, such as "rif" or "swap2", the players'
/// decisions are pushed like moves.
///
/// Boards are equal, and hash alike, if the same games can follow them. Copy a board before you use it as a key.
#[pyclass(module = "monoku")]
pub struct Board(pub Game);

impl From<Position> for Board {
    fn from(position: Position) -> Board {
        Board(Game::new(position))
    }
}

/// The position of a board or of position text, and the text that an answer repeats.
pub fn position_of(object: &Bound<PyAny>, options: &BoardOptions) -> PyResult<(Position, String)> {
    if let Ok(board) = object.cast::<Board>() {
        let position = board.try_borrow()?.0.position();
        let text = position.exact_text();
        return Ok((position, text));
    }
    let text = position_text(object)?;
    Ok((options.parse_position(text).map_err(exception)?, text.into()))
}

/// The game of a board, or of position text under an opening `rule`, and the text that an answer repeats.
pub fn game_of(
    object: &Bound<PyAny>,
    options: &BoardOptions,
    rule: Option<OpeningRule>,
) -> PyResult<(Game, String)> {
    if let Ok(board) = object.cast::<Board>() {
        let game = board.try_borrow()?.0.clone();
        if rule.is_some() && rule != game.opening_rule() {
            return Err(value_error("opening_rule: a board has its own"));
        }
        let text = game.to_string();
        return Ok((game, text));
    }
    let text = position_text(object)?;
    Ok((options.parse_game(text, rule).map_err(exception)?, text.into()))
}

fn position_text<'a>(object: &'a Bound<PyAny>) -> PyResult<&'a str> {
    object.cast::<PyString>().map_err(|_| PyTypeError::new_err("expected a Board or position text"))?.to_str()
}

fn symmetry_of(Int(number): Int<usize>) -> PyResult<Symmetry> {
    Symmetry::ALL.get(number).copied().ok_or_else(|| value_error("a symmetry is from 0 to 7"))
}

impl Board {
    fn point(&self, text: &str) -> PyResult<Point> {
        let variant = self.0.variant();
        let mv = move_of_action(variant, action_of_move(variant, text)?)?;
        mv.point().ok_or_else(|| value_error("a pass is not a point"))
    }
}

type Arguments = (&'static str, String, u8, Option<String>);

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (game=None, position="", size=None, opening_rule=None, *, blocked=None, seed=None))]
    fn new(
        game: Option<&str>,
        position: &str,
        size: Option<Int<u32>>,
        opening_rule: Option<&str>,
        blocked: Option<Words>,
        seed: Option<Int<u64>>,
    ) -> PyResult<Board> {
        let options = board_options(game, size, blocked, seed.map(|Int(seed)| seed))?;
        let rule = opening_rule.map(str::parse).transpose().map_err(value_error)?;
        options.parse_game(position, rule).map(Board).map_err(exception)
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

    /// Othello's blocked squares.
    #[getter]
    fn blocked<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        point_names(py, self.0.variant().blocked())
    }

    /// The position as text, without its history. `Board(game, position, size)` reads it back.
    #[getter]
    fn position(&self) -> String {
        self.0.position().exact_text()
    }

    /// "black" or "white". Under an opening rule, it is the colour whose holder is to act.
    #[getter]
    fn turn<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        color_name(py, self.0.turn())
    }

    /// None until the game is over, and then "black", "white" or "draw".
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        self.0.outcome().map(|outcome| outcome_name(py, outcome))
    }

    /// The moves so far, passes included.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        move_names(py, self.0.moves())
    }

    /// What `push` takes, row by row from a1. It is empty once the game is over.
    ///
    /// "pass" is listed where it is forced in Othello, and always in Renju. Fouls are left out. Under an opening
    /// rule the list has the decisions that are due, but for offers of fifth moves, which are too many.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        match self.0.legal_moves() {
            moves if moves.is_empty() => {
                PyList::new(py, self.0.legal_decisions().iter().map(|step| step_name(py, step)))
            }
            moves => move_names(py, &moves),
        }
    }

    /// One of `legal_moves`, all equally likely, or None if there are none. `random.seed` fixes the choice.
    fn random_move<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyString>>> {
        static RANDOM: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let fraction: f64 = RANDOM.import(py, "random", "random")?.call0()?.extract()?;
        let choose = |count: usize| (fraction * count as f64) as usize;
        Ok(match self.0.legal_moves() {
            moves if moves.is_empty() => {
                let decisions = self.0.legal_decisions();
                decisions.get(choose(decisions.len())).map(|step| step_name(py, step))
            }
            moves => moves.get(choose(moves.len())).map(|&mv| move_name(py, mv)),
        })
    }

    /// Whether `push` would take this move.
    fn is_legal(&self, r#move: &Bound<PyAny>) -> PyResult<bool> {
        match parse_step(r#move, || self.0.variant()) {
            Ok(step) => Ok(self.0.allows(&step)),
            Err(error) if error.is_instance_of::<PyValueError>(r#move.py()) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Plays a move, such as "h8", "pass" or an action's number, or takes a decision, such as "swap".
    ///
    /// An illegal one raises ValueError, and changes nothing.
    #[pyo3(signature = (r#move, /))]
    fn push(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        match parse_step(r#move, || self.0.variant())? {
            Decision::Place(mv) => self.0.play(mv),
            decision => self.0.decide(&decision),
        }
        .map_err(exception)
    }

    /// Takes back the last move or decision, and returns it. Raises IndexError if there is none.
    fn pop<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        let step = self.0.last_step().filter(|_| self.0.undo());
        step.map(|step| step_name(py, &step))
            .ok_or_else(|| PyIndexError::new_err("there is no move to take back"))
    }

    /// "black" or "white", or None if the point is empty or blocked.
    fn piece<'py>(&self, py: Python<'py>, point: &str) -> PyResult<Option<Bound<'py, PyString>>> {
        Ok(self.0.position().piece(self.point(point)?).map(|color| color_name(py, color)))
    }

    /// The points that hold this colour's discs or stones.
    fn pieces<'py>(&self, py: Python<'py>, color: &str) -> PyResult<Vec<Bound<'py, PyString>>> {
        let (position, color) = (self.0.position(), parse_color(color)?);
        Ok(point_names(py, Point::all(self.size()).filter(|&point| position.piece(point) == Some(color))))
    }

    /// Renju: the points on which Black may not play, whoever is to move. It is empty in the other games.
    fn fouls<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        point_names(py, self.0.position().fouls().into_iter().map(|(point, _)| point))
    }

    /// Why Black may not play on this point: "overline", "double-four" or "double-three". None if it is no foul.
    fn foul(&self, point: &str) -> PyResult<Option<&'static str>> {
        let point = self.point(point)?;
        Ok(self.0.position().fouls().into_iter().find(|foul| foul.0 == point).map(|(_, foul)| foul.name()))
    }

    /// The opening's name, such as "Tiger" or "Kagetsu", or None.
    #[getter]
    fn opening(&self) -> Option<&'static str> {
        self.0.opening_name()
    }

    /// The opening rule's name, or None.
    #[getter]
    fn opening_rule(&self) -> Option<String> {
        self.0.opening_rule().map(|rule| rule.to_string())
    }

    /// What the opening rule asks for next, such as "swap or stay". None if there is no rule, or the opening is over.
    #[getter]
    fn task(&self) -> Option<String> {
        self.0.task().map(|task| task.to_string())
    }

    /// The player who holds this colour at present: "first", who opened the game, or "second".
    fn player(&self, color: &str) -> PyResult<&'static str> {
        Ok(if self.0.seat_of(parse_color(color)?) == Seat::First { "first" } else { "second" })
    }

    /// The position under one of the eight symmetries, as a board with no history.
    ///
    /// A symmetry is a sum: 1 mirrors the columns, 2 mirrors the rows, and 4 then exchanges columns with rows.
    fn transformed(&self, symmetry: Int<usize>) -> PyResult<Board> {
        Ok(self.0.position().transformed(symmetry_of(symmetry)?).into())
    }

    /// Where a symmetry takes a move or, with `inverse`, where it took the move from.
    #[pyo3(signature = (r#move, symmetry, *, inverse=false))]
    fn transform_move<'py>(
        &self,
        py: Python<'py>,
        r#move: &str,
        symmetry: Int<usize>,
        inverse: bool,
    ) -> PyResult<Bound<'py, PyString>> {
        let (variant, symmetry) = (self.0.variant(), symmetry_of(symmetry)?);
        let mv: Move = move_of_action(variant, action_of_move(variant, r#move)?)?;
        let symmetry = if inverse { symmetry.inverse() } else { symmetry };
        Ok(move_name(py, symmetry.map_move(mv, variant.size())))
    }

    /// The one board that stands for all eight orientations of this position, and the symmetry that leads there.
    fn canonical(&self) -> (Board, Option<usize>) {
        let (position, symmetry) = self.0.position().canonical();
        (position.into(), Symmetry::ALL.iter().position(|&other| other == symmetry))
    }

    /// A move's number: row by row from a1, with the pass after the last point.
    fn action(&self, r#move: &str) -> PyResult<usize> {
        action_of_move(self.0.variant(), r#move)
    }

    /// The move that has this number.
    fn r#move<'py>(&self, py: Python<'py>, action: Int<usize>) -> PyResult<Bound<'py, PyString>> {
        Ok(move_name(py, move_of_action(self.0.variant(), action.0)?))
    }

    /// The position as `Batch.planes` gives it: uint8, of shape (3, size, size).
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        py.import("numpy")?;
        let size = usize::from(self.size());
        PyArray1::from_vec(py, self.0.position().planes()).reshape([monoku::Batch::PLANES, size, size])
    }

    /// Whether each action is legal in the position, as `Batch.legal_mask` gives it. It ignores an opening rule.
    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        py.import("numpy")?;
        Ok(PyArray1::from_vec(py, self.0.position().legal_mask()))
    }

    /// The board as an SVG image, perhaps with the moves' numbers.
    #[pyo3(signature = (*, numbers=false))]
    fn svg(&self, numbers: bool) -> String {
        Record::from(&self.0).svg(numbers)
    }

    /// A board with the same position and history.
    fn copy(&self) -> Board {
        Board(self.0.clone())
    }

    fn __copy__(&self) -> Board {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Board {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Arguments) {
        (py.get_type::<Board>(), (self.game(), self.0.to_string(), self.size(), self.opening_rule()))
    }

    fn __eq__(&self, other: &Board) -> bool {
        let (one, other) = (&self.0, &other.0);
        let is_due_alike = one.task() == other.task() && one.offers() == other.offers();
        let is_rule_alike = one.task().is_none() || one.opening_rule() == other.opening_rule();
        one.position() == other.position() && one.turn() == other.turn() && is_due_alike && is_rule_alike
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.position().hash(&mut hasher);
        hasher.finish()
    }

    fn __str__(&self) -> String {
        Record::from(&self.0).diagram(false)
    }

    fn __repr__(&self) -> String {
        let mut arguments = vec![format!("'{}'", self.game())];
        arguments.extend(Some(format!("'{}'", self.0)).filter(|text| text != "''"));
        if self.game().parse::<monoku::Variant>().is_ok_and(|usual| usual.size() != self.size()) {
            arguments.push(format!("size={}", self.size()));
        }
        arguments.extend(self.opening_rule().map(|rule| format!("opening_rule='{rule}'")));
        format!("Board({})", arguments.join(", "))
    }

    fn _repr_svg_(&self) -> String {
        self.svg(false)
    }
}
