//! `monoku.Engine`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use monoku::answers::Analysis;
use monoku::{EngineBuilder, Error};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::answers::{ToPython, with_position};
use crate::arguments::{Int, as_path};
use crate::board::{Board, game_of, position_of};
use crate::book::Book;
use crate::engines::{Engines, Loan};
use crate::errors::{exception, file_exception, os_error, value_error};
use crate::files::{all_records, record_of};
use crate::job::Job;
use crate::moves::move_name;
use crate::options::Options;
use crate::proof::Proof;
use crate::streams::{Answers, Iterations};

/// Far more than any network takes. The rest of a longer file, which may never end, is not read.
const MAX_WEIGHTS_BYTES: u64 = 64 << 20;
const MAX_THREADS: usize = 256;

/// Searches positions of any game, and keeps its threads and tables from call to call.
///
/// Without `threads`, one question gets one thread, and many questions get all the cores. `hash` is the size of a
/// search's table in megabytes. `level`, from 1 to 10, and `seed` are for `best_move`. `book` is a `Book`, a book's
/// file, "built-in" or "none"; by default the built-in book is used for playing, but not for analysis. `weights` are
/// files from `monoku train`.
///
/// A position is a `Board` or position text. The options are the shell's, with `_` for `-`: `time` in seconds,
/// `depth` and `nodes` limit any search, and `game`, `size` and `blocked` say how to read text. A call releases the
/// GIL, and Ctrl-C ends it. Several threads may share an engine.
#[pyclass(module = "monoku", frozen)]
pub struct Engine {
    engines: Arc<Engines>,
    /// For many questions.
    threads: usize,
    level: u8,
    has_own_book: bool,
}

fn with_book(builder: EngineBuilder, book: Option<&Bound<PyAny>>) -> PyResult<EngineBuilder> {
    let Some(book) = book else { return Ok(builder.built_in_book()) };
    if let Ok(book) = book.cast::<Book>() {
        return book.get().with(book.py(), |book| Ok(builder.book(book)));
    }
    Ok(match book.extract::<&str>() {
        Ok("none") => builder,
        Ok("built-in") => builder.built_in_book(),
        _ => builder.book(&Book::open(&book.extract::<PathBuf>()?, false)?),
    })
}

fn with_weights(builder: EngineBuilder, path: &Path) -> PyResult<EngineBuilder> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_WEIGHTS_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| os_error(&error, path))?;
    builder.weights(&bytes).map_err(|error| file_exception(error, path))
}

impl Engine {
    /// For playing, for openings and for proofs, which use the built-in book unless another is given.
    fn player(&self) -> Loan {
        self.engines.loan(true)
    }

    /// For analysis and reviews, which use a book only if one is given.
    fn analyst(&self) -> Loan {
        self.engines.loan(self.has_own_book)
    }
}

fn call<T: Send + 'static>(
    py: Python,
    loan: Loan,
    call: impl FnOnce(&mut monoku::Engine) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    Job::run(py, |is_cancelled| loan.run(is_cancelled, call))?.map_err(exception)
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (threads=None, *, hash=None, level=None, seed=None, book=None, weights=None))]
    fn new(
        threads: Option<Int<usize>>,
        hash: Option<Int<usize>>,
        level: Option<Int<u8>>,
        seed: Option<Int<u64>>,
        book: Option<&Bound<PyAny>>,
        weights: Option<&Bound<PyAny>>,
    ) -> PyResult<Engine> {
        let (threads, level) = (threads.map(|Int(threads)| threads), level.map_or(10, |Int(level)| level));
        let mut builder =
            with_book(monoku::Engine::builder(), book)?.threads(threads.unwrap_or(1)).level(level);
        if let Some(Int(megabytes)) = hash {
            builder = builder.hash_megabytes(megabytes);
        }
        if let Some(Int(seed)) = seed {
            builder = builder.seed(seed);
        }
        if let Some(weights) = weights {
            for path in as_path(weights)?.map_or_else(|| weights.extract(), |path| Ok(vec![path]))? {
                builder = with_weights(builder, &path)?;
            }
        }
        // This checks the settings, and costs nothing before a search.
        builder.clone().build().map_err(exception)?;
        let all_cores = || std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let threads = threads.unwrap_or_else(all_cores);
        Ok(Engine { engines: Arc::new(Engines::new(builder)), threads, level, has_own_book: book.is_some() })
    }

    /// The best move, with its `score` for the side to move, `proof` and `pv`, as `monoku analyze --json` gives it.
    ///
    /// Without a limit it takes a second. `multipv=N` lists the best N in `moves`, and `only` names the moves to
    /// choose from. `exact=N` solves Othello from N empty squares. `infinite=True` searches until `stop`.
    #[pyo3(signature = (position, **options))]
    fn analyze<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = position.py();
        let (board, options) = Options::read(py, options, Options::analysis)?;
        let (position, text) = position_of(position, &board)?;
        let analysis = call(py, self.analyst(), move |engine| engine.analyze(&position, options))?;
        with_position(analysis.to_python(py)?, &text)
    }

    /// Like `analyze`, but gives an answer after each iteration, while the search goes on.
    #[pyo3(signature = (position, **options))]
    fn iterations<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Iterations> {
        let (board, options) = Options::read(position.py(), options, Options::analysis)?;
        let ((position, text), loan) = (position_of(position, &board)?, self.analyst());
        let job = Job::start(move |results, is_cancelled| {
            let progress = |step: &Analysis| drop(results.send(Ok((step.clone(), false))));
            let last =
                loan.run(is_cancelled, |engine| engine.analyze_with_progress(&position, options, progress));
            drop(results.send(last.map(|analysis| (analysis, true))));
        })?;
        Ok(Iterations { job, text })
    }

    /// Like `analyze` for each of any number of positions, one to a thread. The answers come in order.
    ///
    /// It reads up to 512 positions ahead for each thread. Under `depth` or `nodes`, the answers do not depend on
    /// the number of threads.
    #[pyo3(signature = (positions, **options))]
    fn analyze_many<'py>(
        &self,
        positions: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Answers> {
        let (board, options) = Options::read(positions.py(), options, Options::analysis)?;
        Answers::start(
            (positions, "position"),
            (self.analyst(), self.threads),
            move |item| position_of(item, &board).map(|(position, text)| (position, Some(text))),
            |engine, positions, outbox| engine.analyze_many(positions, options, |answer| outbox.post(answer)),
        )
    }

    /// Othello's exact score, or a forced win in five in a row, as `monoku solve --json` gives it.
    ///
    /// Without a limit it goes on until it is done. `all=True` solves every move. Othello also takes `wld` and
    /// `confidence`. Five in a row takes `mode` ("vcf", "vct" or "full"), `shortest`, `within`, `turns`, `unique`,
    /// `move`, `defend`, `threats`, `threat_depth` and `attacker`, and its `result` is "win", "none" or "unknown".
    #[pyo3(signature = (position, **options))]
    fn solve<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = position.py();
        let (board, options) = Options::read(py, options, Options::solve)?;
        let (position, text) = position_of(position, &board.for_solving(&options))?;
        let solved = call(py, self.player(), move |engine| engine.solve(&position, options))?;
        with_position(solved.to_python(py)?, &text)
    }

    /// Like `analyze_many`, for `solve`.
    #[pyo3(signature = (positions, **options))]
    fn solve_many<'py>(
        &self,
        positions: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Answers> {
        let (board, options) = Options::read(positions.py(), options, Options::solve)?;
        let board = board.for_solving(&options);
        Answers::start(
            (positions, "position"),
            (self.player(), self.threads),
            move |item| position_of(item, &board).map(|(position, text)| (position, Some(text))),
            |engine, positions, outbox| engine.solve_many(positions, options, |answer| outbox.post(answer)),
        )
    }

    /// Five in a row: looks for a win as `solve` does, and gives its checked `Proof`.
    ///
    /// None if there is no win, or a limit came first.
    #[pyo3(signature = (position, **options))]
    fn prove<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Proof>> {
        let py = position.py();
        let (board, mut options) = Options::read(py, options, Options::solve)?;
        options.wants_proof = true;
        let (position, _) = position_of(position, &board.for_solving(&options))?;
        Ok(call(py, self.player(), move |engine| engine.prove(&position, options))?.map(Proof))
    }

    /// The move to play, from the book or at the engine's level, or at another `level`. None if the game is over.
    ///
    /// Without a limit it takes a second at level 10. The same seed and position always give the same choice
    /// below that. For a decision of an opening rule, ask `opening`.
    #[pyo3(signature = (position, **options))]
    fn best_move<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Bound<'py, PyString>>> {
        let py = position.py();
        let read =
            |options: &Options| Ok((options.limits()?, options.number("level")?.unwrap_or(self.level)));
        let (board, (limits, level)) = Options::read(py, options, read)?;
        if let Ok(board) = position.cast::<Board>()
            && let Some(task) = board.try_borrow()?.0.task()
        {
            return Err(value_error(format_args!("the opening rule asks for {task}; use `opening`")));
        }
        let (position, _) = position_of(position, &board)?;
        let best = call(py, self.player(), move |engine| {
            engine.set_level(level)?;
            engine.best_move(&position, limits)
        })?;
        Ok(best.map(|mv| move_name(py, mv)))
    }

    /// The static evaluation for the side to move: the network's score, with no search.
    ///
    /// It is in discs in Othello, and in points in five in a row. A finished game has its true score.
    #[pyo3(signature = (position, **options))]
    fn evaluate<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<f64> {
        let py = position.py();
        let (board, ()) = Options::read(py, options, |_| Ok(()))?;
        let (position, _) = position_of(position, &board)?;
        let evaluate =
            || self.engines.builder.clone().build().map(|engine| engine.evaluate(&position).number());
        py.detach(evaluate).map_err(exception)
    }

    /// The opening's `name`, and `advice` on the decision that is due, as `monoku opening --json` gives them.
    ///
    /// `offers=N` lists the best fifth moves, and `multipv=N` ranks the decisions, or `only` those named.
    /// Text needs its `opening_rule`.
    #[pyo3(signature = (position, **options))]
    fn opening<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = position.py();
        let read = |options: &Options| Ok((options.opening()?, options.parsed("opening_rule")?));
        let (board, (options, rule)) = Options::read(py, options, read)?;
        let (game, text) = game_of(position, &board, rule)?;
        let report = call(py, self.player(), move |engine| engine.advise(&game, options))?;
        with_position(report.to_python(py)?, &text)
    }

    /// Scores each move of a game beside the best moves, as `monoku review --json` does.
    ///
    /// `record` is a `Record`, a `Board` or a game's text. The limits are for each search, and without any each
    /// takes a quarter of a second. It also takes `exact`, `skip`, `view` and `opening_rule`.
    #[pyo3(signature = (record, **options))]
    fn review<'py>(
        &self,
        record: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = record.py();
        let (board, options) = Options::read(py, options, Options::review)?;
        let record = record_of(record, &board)?;
        call(py, self.analyst(), move |engine| engine.review(&record, options))?.to_python(py)
    }

    /// Like `analyze_many`, for `review`.
    #[pyo3(signature = (records, **options))]
    fn review_many<'py>(
        &self,
        records: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Answers> {
        let (board, options) = Options::read(records.py(), options, Options::review)?;
        Answers::start(
            (records, "game"),
            (self.analyst(), self.threads),
            move |item| Ok((record_of(item, &board)?, None)),
            |engine, records, outbox| engine.review_many(records, options, |answer| outbox.post(answer)),
        )
    }

    /// Reviews games on all threads, and gives a row for each player, as `monoku review --summary --json` does.
    #[pyo3(signature = (records, **options))]
    fn summarize<'py>(
        &self,
        records: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = records.py();
        let (board, options) = Options::read(py, options, Options::review)?;
        let (records, loan, threads) = (all_records(records, &board)?, self.analyst(), self.threads);
        let rows = Job::run(py, move |is_cancelled| {
            loan.with_threads(is_cancelled, threads)?.summarize(records, options)
        })?;
        rows.map_err(exception)?.to_python(py)
    }

    /// The positions of a game that have one clearly right move, as `monoku puzzles --json` gives them.
    ///
    /// Othello's have at most `empties` empty squares, and `within=N` asks for wins of at most N moves in five in a
    /// row. `missed=True` keeps those in which the player went wrong.
    #[pyo3(signature = (record, **options))]
    fn puzzles<'py>(
        &self,
        record: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = record.py();
        let (board, options) = Options::read(py, options, Options::puzzles)?;
        let record = record_of(record, &board)?;
        call(py, self.analyst(), move |engine| engine.puzzles(&record, options))?.to_python(py)
    }

    /// Judges a move as the answer to a puzzle. The `verdict` is "right", "wrong" or "unknown".
    ///
    /// A right answer comes with the `replies` to play, and a wrong one with its `refutation` and the `solution`.
    #[pyo3(signature = (position, r#move, **options))]
    fn judge<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        r#move: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = position.py();
        let (board, limits) = Options::read(py, options, Options::limits)?;
        let ((position, _), mv) = (position_of(position, &board)?, r#move.parse().map_err(value_error)?);
        call(py, self.analyst(), move |engine| engine.judge(&position, mv, limits))?.to_python(py)
    }

    /// Tests the wins and losses that others claim in a book, from the end of `line` on or else all of them.
    ///
    /// Each answer is that of `monoku book audit --json`, with a `verdict` of "proven", "refuted" or "open". The
    /// limits are for each search, and without any it takes a second.
    #[pyo3(signature = (book, line=None, **options))]
    fn audit<'py>(
        &self,
        book: &Bound<'py, Book>,
        line: Option<&Bound<'py, PyAny>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = book.py();
        let (board, limits) = Options::read(py, options, Options::limits)?;
        let (book, line) = (book.get().0.clone(), line.map(|line| record_of(line, &board)).transpose()?);
        let audits = call(py, self.analyst(), move |engine| {
            let mut audits = Vec::new();
            book.with(|book| engine.audit(book, line.as_ref(), limits, |audit| audits.push(audit)))?;
            Ok(audits)
        })?;
        audits.to_python(py)
    }

    /// Ends the calls that are under way, from any thread. Each gives its answer so far.
    ///
    /// An iterator over many questions ends, and gives no answer that was cut short.
    fn stop(&self) {
        self.engines.stop();
    }
}
