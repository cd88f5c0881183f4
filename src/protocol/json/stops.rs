//! Stopping a request by its `id`. This runs on the input thread, while earlier requests are searched.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use serde::Deserialize;
use serde_json::Value;

use crate::search::StopSignal;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    #[serde(rename = "do")]
    command: String,
    id: Value,
}

#[derive(Default)]
pub struct Stops {
    /// Each request's `id` and flag, oldest first. A flag is dropped once its request is answered.
    unanswered: VecDeque<(Value, Weak<AtomicBool>)>,
}

impl Stops {
    /// Carries out a `stop`. For any other line, returns `signal` as a later `stop` will raise it too.
    pub fn notice(&mut self, line: &str, signal: StopSignal) -> StopSignal {
        while self.unanswered.front().is_some_and(|(_, flag)| flag.strong_count() == 0) {
            self.unanswered.pop_front();
        }
        let Head { command, id } = serde_json::from_str(line).unwrap_or_default();
        if command == "stop" {
            let meant = self.unanswered.iter().filter(|(other, _)| id.is_null() || *other == id);
            meant.filter_map(|(_, flag)| flag.upgrade()).for_each(|flag| flag.store(true, Relaxed));
            return signal;
        }
        let flag = Arc::new(AtomicBool::new(false));
        self.unanswered.push_back((id, Arc::downgrade(&flag)));
        signal.or_when(move || flag.load(Relaxed))
    }
}
