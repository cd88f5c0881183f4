//! Ctrl-C and the other requests to end: the command winds up its work, and exits with 130.
//!
//! A process can catch them only once. A hang-up that is ignored, as under `nohup`, stays ignored.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::{RwLock, RwLockReadGuard};

use crate::cpu::keeping_hangup_ignored;
use crate::search::{StopSignal, StopSwitch};

const EXIT_CODE: u8 = 130;
/// A command that has not ended by then is waiting for a terminal or a pipe.
const GRACE: Duration = Duration::from_millis(500);

/// Ends a command early, without a message.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(super) struct Interrupted;

impl From<Interrupted> for ExitCode {
    fn from(_: Interrupted) -> ExitCode {
        ExitCode::from(EXIT_CODE)
    }
}

#[derive(Clone, Default)]
pub struct Interrupt {
    switch: StopSwitch,
    /// Read by each piece of work under way.
    busy: Arc<RwLock<()>>,
}

impl Interrupt {
    /// For a command that never waits long without looking at the interrupt.
    pub fn catch() -> Result<Interrupt> {
        Interrupt::catch_and(|_| {})
    }

    /// For a command that may be waiting for input. Unless it ends soon by itself, `wind_up` runs on another
    /// thread and the program exits.
    pub fn catch_or_exit(wind_up: impl Fn() + Send + 'static) -> Result<Interrupt> {
        Interrupt::catch_and(move |interrupt| {
            // The grace counts from the end of the work, whose result may still have to be printed.
            drop(interrupt.busy.write());
            std::thread::sleep(GRACE);
            let _no_more_work = interrupt.busy.write();
            wind_up();
            std::process::exit(EXIT_CODE.into());
        })
    }

    fn catch_and(then: impl Fn(&Interrupt) + Send + 'static) -> Result<Interrupt> {
        let interrupt = Interrupt::default();
        let shared = interrupt.clone();
        let handler = move || {
            shared.switch.stop_requests_before(u64::MAX);
            then(&shared);
        };
        keeping_hangup_ignored(|| ctrlc::set_handler(handler)).context("cannot catch Ctrl-C")?;
        Ok(interrupt)
    }

    /// Keeps the program from being ended while the guard lives, for work that stops at the interrupt itself.
    pub fn postpone_exit(&self) -> RwLockReadGuard<'_, ()> {
        self.busy.read()
    }

    /// Stops a search at the interrupt.
    pub fn stop_signal(&self) -> StopSignal {
        self.switch.signal_for(0)
    }

    pub fn is_raised(&self) -> bool {
        self.stop_signal().is_raised()
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_raised() { Err(Interrupted) } else { Ok(()) }
    }

    /// 130 after an interrupt.
    pub fn exit_code(&self, otherwise: ExitCode) -> ExitCode {
        if self.is_raised() { Interrupted.into() } else { otherwise }
    }
}
