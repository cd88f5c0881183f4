//! The library's engines behind one `monoku.Engine`.
//!
//! A call borrows the idle engine, with its tables. If another call has it, a new one is made. So no call waits for
//! another, whether that is on another thread or is an iterator that was left open.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use monoku::{Engine, EngineBuilder, Error};
use parking_lot::Mutex;

struct Idle {
    engine: Engine,
    /// A forked process has the engine, but not its threads.
    process: u32,
}

pub struct Engines {
    pub builder: EngineBuilder,
    idle: Mutex<Option<Idle>>,
    /// Each ends the calls that began before it.
    stops: Arc<AtomicU64>,
}

/// One call's right to an engine.
pub struct Loan {
    engines: Arc<Engines>,
    earlier_stops: u64,
    uses_book: bool,
}

impl Engines {
    pub fn new(builder: EngineBuilder) -> Engines {
        Engines { builder, idle: Mutex::new(None), stops: Arc::default() }
    }

    pub fn stop(&self) {
        self.stops.fetch_add(1, Relaxed);
    }

    pub fn loan(self: &Arc<Engines>, uses_book: bool) -> Loan {
        Loan { engines: self.clone(), earlier_stops: self.stops.load(Relaxed), uses_book }
    }

    fn take(&self) -> Result<Engine, Error> {
        let idle = self.idle.lock().take();
        match idle {
            Some(idle) if idle.process == std::process::id() => Ok(idle.engine),
            inherited => {
                // Dropping it would take locks that the lost threads may hold.
                std::mem::forget(inherited);
                self.builder.clone().build()
            }
        }
    }
}

impl Loan {
    fn prepare(&self, engine: &mut Engine, is_cancelled: Arc<AtomicBool>) {
        let (stops, earlier_stops) = (self.engines.stops.clone(), self.earlier_stops);
        engine.stop_when(move || is_cancelled.load(Relaxed) || stops.load(Relaxed) > earlier_stops);
        engine.use_book(self.uses_book);
    }

    pub fn run<T>(
        self,
        is_cancelled: Arc<AtomicBool>,
        call: impl FnOnce(&mut Engine) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut engine = self.engines.take()?;
        self.prepare(&mut engine, is_cancelled);
        let result = call(&mut engine);
        let _replaced = self.engines.idle.lock().replace(Idle { engine, process: std::process::id() });
        result
    }

    /// A new engine for many questions, which makes its tables for itself.
    pub fn with_threads(self, is_cancelled: Arc<AtomicBool>, threads: usize) -> Result<Engine, Error> {
        let mut engine = self.engines.builder.clone().threads(threads).build()?;
        self.prepare(&mut engine, is_cancelled);
        Ok(engine)
    }
}
