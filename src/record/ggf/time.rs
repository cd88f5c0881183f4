//! Clocks: `main/increment/grace`.
//!
//! NBoard and NTest read only whole seconds, and take a dot for the end of a number of days. They ignore what
//! follows the third time, so an engine that is sent a finer clock gets it there: `0:01/0:00/0:00,1.25+0.01`.

use std::time::Duration;

use crate::record::error::RecordError;
use crate::search::Clock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    pub left: Duration,
    pub increment: Duration,
    pub grace: Duration,
}

impl Time {
    /// A time of zero means an untimed game.
    pub fn parse(value: &str) -> Result<Option<Time>, RecordError> {
        // Flags such as a move count may follow each time after a comma.
        let mut fields = value.split('/').map(|field| field.split(',').next().unwrap_or(""));
        let mut next = || parse_duration(fields.next().unwrap_or(""));
        let mut time = Time { left: next()?, increment: next()?, grace: next()? };
        if let Some((left, increment)) = value.rsplit_once(',').and_then(|(_, exact)| exact.split_once('+')) {
            (time.left, time.increment) = (parse_duration(left)?, parse_duration(increment)?);
        }
        Ok((!time.left.is_zero()).then_some(time))
    }

    pub fn of(clock: Clock, grace: Duration) -> Option<Time> {
        // Zero would mean no clock at all.
        let left = clock.remaining?.max(Duration::from_millis(1));
        Some(Time { left, increment: clock.increment, grace })
    }

    /// Grace time is not offered while there is main time: using it loses.
    pub fn clock(time: Option<Time>) -> Clock {
        let Some(time) = time else { return Clock::default() };
        Clock { remaining: Some(time.left), increment: time.increment, ..Clock::default() }
    }

    pub fn spend(&mut self, spent: Duration) {
        if spent > self.left {
            self.left += std::mem::take(&mut self.grace);
        }
        self.left = self.left.saturating_sub(spent) + self.increment;
    }

    /// In whole seconds.
    pub fn text(self) -> String {
        let seconds = [self.left.as_secs().max(1), self.increment.as_secs(), self.grace.as_secs()];
        seconds.map(|seconds| format!("{}:{:02}", seconds / 60, seconds % 60)).join("/")
    }

    pub fn exact_text(self) -> String {
        if self.left.subsec_millis() == 0 && self.increment.subsec_millis() == 0 {
            return self.text();
        }
        format!("{},{:.3}+{:.3}", self.text(), self.left.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// `[[hours:]minutes:]seconds`; nothing at all is zero.
pub fn parse_duration(text: &str) -> Result<Duration, RecordError> {
    const MAX_SECONDS: f64 = 1e9;
    if text.trim().is_empty() {
        return Ok(Duration::ZERO);
    }
    let mut seconds = 0.0;
    for part in text.split(':') {
        seconds = seconds * 60.0 + part.trim().parse().unwrap_or(f64::NAN);
    }
    if (0.0..MAX_SECONDS).contains(&seconds) {
        Ok(Duration::from_secs_f64(seconds))
    } else {
        Err(RecordError::expected("a time", text))
    }
}
