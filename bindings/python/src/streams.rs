//! The iterators that give answers while a search goes on.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{IntoIter, Sender, channel};
use std::time::Duration;

use monoku::answers::Analysis;
use monoku::{Engine, Error};
use pyo3::exceptions::{PyException, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyString};
use serde::Serialize;

use crate::answers::{ToPython, with_position};
use crate::engines::Loan;
use crate::errors::{exception, value_error};
use crate::job::Job;

/// It must be more than the 64 that a search thread reads ahead, or each would wait for the other.
const QUESTIONS_AHEAD_PER_THREAD: usize = 512;
/// Answers gather for so long before Python is woken, since waking it for each would cost a tenth of a short search.
const GATHERING: Duration = Duration::from_millis(1);
/// Other Python threads get a turn after so many answers.
const ANSWERS_PER_TURN: usize = 256;
/// Long enough for a thread that waits for the GIL to wake and take it.
const TURN: Duration = Duration::from_micros(100);

/// The answers of one search as it deepens. The last has `final` true. Dropping the iterator stops the search.
#[pyclass(module = "monoku")]
pub struct Iterations {
    pub job: Job<Result<(Analysis, bool), Error>>,
    pub text: String,
}

#[pymethods]
impl Iterations {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(result) = self.job.wait(py)? else { return Ok(None) };
        let (analysis, is_final) = result.map_err(exception)?;
        let answer = analysis.to_python(py)?;
        answer.set_item("final", is_final)?;
        with_position(answer, &self.text).map(Some)
    }

    /// Stops the search. The iterator still gives the answers so far, and a final one.
    fn stop(&self) {
        self.job.cancel();
    }
}

type Reply = Result<Box<dyn ToPython + Send>, Error>;
/// Sends one item to the search threads, and returns the position's text if the answer repeats it.
type Ask = Box<dyn Fn(&Bound<PyAny>) -> PyResult<Option<String>> + Send + Sync>;

/// Where the library puts its answers.
pub struct Outbox(Sender<Reply>);

impl Outbox {
    pub fn post(&self, answer: Result<impl Serialize + Send + 'static, Error>) -> ControlFlow<()> {
        match self.0.send(answer.map(|answer| Box::new(answer) as _)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }
}

struct Source {
    items: Py<PyIterator>,
    ask: Ask,
}

/// The answers to many questions, in order. Dropping the iterator stops the searches.
///
/// A bad question raises ValueError in its turn, and the iterator can go on after it.
#[pyclass(module = "monoku")]
pub struct Answers {
    /// Until it is used up. Dropping it tells the search threads so.
    source: Option<Source>,
    /// For each question that has no answer yet, its text, or why it could not be asked.
    pending: VecDeque<PyResult<Option<String>>>,
    max_pending: usize,
    job: Job<Reply>,
    /// What an error calls a question, and how many have been answered.
    noun: &'static str,
    answered: usize,
}

impl Answers {
    /// `convert` makes a question of each of the `items`, on Python's thread. `answer` answers them all.
    pub fn start<Q: Send + 'static>(
        (items, noun): (&Bound<PyAny>, &'static str),
        (loan, threads): (Loan, usize),
        convert: impl Fn(&Bound<PyAny>) -> PyResult<(Q, Option<String>)> + Send + Sync + 'static,
        answer: impl FnOnce(&mut Engine, IntoIter<Q>, Outbox) + Send + 'static,
    ) -> PyResult<Answers> {
        if items.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(format!("expected several {noun}s, not one text")));
        }
        let items = items.try_iter()?.unbind();
        let (sender, questions) = channel();
        let ask: Ask = Box::new(move |item| {
            let (question, text) = convert(item)?;
            // After a stop nobody listens, and the iterator ends.
            let _ = sender.send(question);
            Ok(text)
        });
        let job = Job::start(move |replies, is_cancelled| match loan.with_threads(is_cancelled, threads) {
            Ok(mut engine) => answer(&mut engine, questions.into_iter(), Outbox(replies)),
            Err(error) => drop(replies.send(Err(error))),
        })?;
        let (source, max_pending) = (Some(Source { items, ask }), QUESTIONS_AHEAD_PER_THREAD * threads);
        Ok(Answers { source, pending: VecDeque::new(), max_pending, job, noun, answered: 0 })
    }

    /// Asks one more question, if there is one and there is room. Says whether it did.
    fn ask_one(&mut self, py: Python) -> PyResult<bool> {
        let Some(source) = self.source.as_ref().filter(|_| self.pending.len() < self.max_pending) else {
            return Ok(false);
        };
        let asked = match source.items.bind(py).clone().next() {
            Some(Ok(item)) => {
                let number = self.answered + self.pending.len() + 1;
                (source.ask)(&item).map_err(|error| self.placed(py, number, error))
            }
            Some(Err(error)) if error.is_instance_of::<PyException>(py) => Err(error),
            Some(Err(interrupt)) => return Err(interrupt),
            None => {
                self.source = None;
                return Ok(false);
            }
        };
        self.pending.push_back(asked);
        Ok(true)
    }

    fn placed(&self, py: Python, number: usize, error: PyErr) -> PyErr {
        if !error.is_instance_of::<PyValueError>(py) {
            return error;
        }
        value_error(format_args!("{} {number}, {}", self.noun, error.value(py)))
    }

    /// The reply to the oldest question. The others are asked while it is awaited. None after a stop.
    fn next_reply(&mut self, py: Python) -> PyResult<Option<Reply>> {
        loop {
            if let Some(reply) = self.job.poll() {
                return Ok(Some(reply));
            }
            py.check_signals()?;
            if !self.ask_one(py)? {
                py.detach(|| std::thread::sleep(GATHERING));
                return self.job.wait(py);
            }
        }
    }

    /// The outer error is an interrupt, and the inner one concerns only this question.
    fn next_answer<'py>(&mut self, py: Python<'py>) -> PyResult<Option<PyResult<Bound<'py, PyAny>>>> {
        // While the searches are the quicker, nothing waits, and `list` would keep the GIL from other threads.
        if self.answered.is_multiple_of(ANSWERS_PER_TURN) {
            py.detach(|| std::thread::sleep(TURN));
        }
        py.check_signals()?;
        self.ask_one(py)?;
        let reply = match self.pending.front() {
            Some(Ok(_)) => self.next_reply(py)?,
            _ => None,
        };
        self.answered += 1;
        Ok(match (self.pending.pop_front(), reply) {
            (Some(Err(error)), _) => Some(Err(error)),
            (Some(Ok(_)), Some(Err(error))) => Some(Err(self.placed(py, self.answered, exception(error)))),
            (Some(Ok(None)), Some(Ok(answer))) => Some(answer.to_python(py)),
            (Some(Ok(Some(text))), Some(Ok(answer))) => Some(with_position(answer.to_python(py)?, &text)),
            _ => None,
        })
    }
}

#[pymethods]
impl Answers {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let next = self.next_answer(py);
        if !matches!(next, Ok(Some(_))) {
            self.close();
        }
        next?.transpose()
    }

    /// Stops the searches, and ends the iterator.
    fn close(&mut self) {
        self.job.cancel();
        self.source = None;
        self.pending.clear();
    }
}
