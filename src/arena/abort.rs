//! Giving up the games in progress.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::StopSignal;

/// Raised by the user's interrupt, or by an error that ends the whole match.
#[derive(Default)]
pub struct Abort {
    interrupt: StopSignal,
    has_failed: AtomicBool,
}

impl Abort {
    pub fn new(interrupt: StopSignal) -> Abort {
        Abort { interrupt, has_failed: AtomicBool::new(false) }
    }

    pub fn raise(&self) {
        self.has_failed.store(true, Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.interrupt.is_raised() || self.has_failed.load(Relaxed)
    }
}
