//! The web module's clock, which JavaScript supplies. It has the parts of `std::time::Instant` that are used.

use std::ops::Add;
use std::time::Duration;

// SAFETY: the function takes nothing, and touches no memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Instant {
        Instant(Duration::from_micros((milliseconds() * 1e3) as u64))
    }

    pub fn elapsed(self) -> Duration {
        Instant::now().saturating_duration_since(self)
    }

    pub fn saturating_duration_since(self, earlier: Instant) -> Duration {
        self.0.saturating_sub(earlier.0)
    }

    pub fn checked_add(self, time: Duration) -> Option<Instant> {
        self.0.checked_add(time).map(Instant)
    }
}

impl Add<Duration> for Instant {
    type Output = Instant;

    fn add(self, time: Duration) -> Instant {
        Instant(self.0 + time)
    }
}
