//! Work on a thread of its own. Python's thread waits for it without the GIL, and still hears of Ctrl-C.
//!
//! The thread never touches Python, so it may outlive its caller, or the interpreter.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use pyo3::prelude::*;

/// As much as the program's own thread has. Python's may have far less.
const STACK_BYTES: usize = 16 << 20;
const SIGNAL_INTERVAL: Duration = Duration::from_millis(10);

/// Dropping it cancels the work.
pub struct Job<T> {
    /// The lock is never contended. It is there because a Python object must be `Sync`.
    results: Mutex<Receiver<T>>,
    thread: Option<JoinHandle<()>>,
    is_cancelled: Arc<AtomicBool>,
}

impl<T: Send + 'static> Job<T> {
    /// `work` gets the way to send its results, and the flag that cancels it.
    pub fn start(work: impl FnOnce(Sender<T>, Arc<AtomicBool>) + Send + 'static) -> PyResult<Job<T>> {
        let (sender, results) = channel();
        let is_cancelled = Arc::<AtomicBool>::default();
        let flag = is_cancelled.clone();
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(sender, flag))?;
        Ok(Job { results: Mutex::new(results), thread: Some(thread), is_cancelled })
    }

    /// The result of work that has only one.
    pub fn run(py: Python, work: impl FnOnce(Arc<AtomicBool>) -> T + Send + 'static) -> PyResult<T> {
        let mut job = Job::start(|results, is_cancelled| drop(results.send(work(is_cancelled))))?;
        Ok(job.wait(py)?.expect("work that ends has sent its result"))
    }

    /// The next result, if it is there already.
    pub fn poll(&mut self) -> Option<T> {
        self.results.get_mut().try_recv().ok()
    }

    /// The next result, or None if the work has ended. An exception from a signal's handler cancels the work.
    pub fn wait(&mut self, py: Python) -> PyResult<Option<T>> {
        loop {
            let results = self.results.get_mut();
            match py.detach(move || results.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(result) => return Ok(Some(result)),
                Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| self.cancel())?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        // PyO3 turns a panic on this thread into an exception.
        if let Some(Err(panic)) = self.thread.take().map(|thread| py.detach(|| thread.join())) {
            std::panic::resume_unwind(panic);
        }
        Ok(None)
    }
}

impl<T> Job<T> {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
