//! A terminal's keyboard: line editing and history at the prompt, and keys that stop a search.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{self, KeyCode};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::script::stops_a_search;
use crate::cli::interrupt::Interrupted;
use crate::search::{StopSignal, StopSwitch};

const POLL: Duration = Duration::from_millis(10);

pub struct Editor {
    lines: DefaultEditor,
    /// Whole lines that were typed during a search, or pasted together with another.
    waiting: VecDeque<String>,
    /// The start of the next of them.
    unfinished: String,
}

/// Runs `search` while another thread hands the keys to `stops`, which says whether one ends it.
fn watching_keys<T>(
    mut stops: impl FnMut(KeyCode) -> bool + Send,
    search: impl FnOnce(&StopSignal) -> T,
) -> io::Result<T> {
    let (switch, is_done) = (StopSwitch::default(), AtomicBool::new(false));
    let mut wait_for_stop = || -> io::Result<()> {
        while !is_done.load(Relaxed) {
            if event::poll(POLL)? && event::read()?.as_key_press_event().is_some_and(|key| stops(key.code)) {
                break;
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, || {
            // If the terminal has gone, nobody is waiting for the search.
            let _ = wait_for_stop();
            switch.stop_requests_before(u64::MAX);
        })?;
        let result = search(&switch.signal_for(0));
        is_done.store(true, Relaxed);
        Ok(result)
    })
}

impl Editor {
    pub fn new() -> Result<Editor> {
        Ok(Editor { lines: DefaultEditor::new()?, waiting: VecDeque::new(), unfinished: String::new() })
    }

    pub fn wait_for_line(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.waiting.is_empty() {
            let begun = std::mem::take(&mut self.unfinished);
            let text = match self.lines.readline_with_initial(prompt, (&begun, "")) {
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => return Err(Interrupted.into()),
                text => text?,
            };
            self.lines.add_history_entry(&text)?;
            // A pasted board may have a line for each row.
            return Ok(Some(text.replace('\n', " ")));
        }
        Ok(self.line_if_typed())
    }

    pub fn line_if_typed(&mut self) -> Option<String> {
        self.waiting.pop_front()
    }

    /// The terminal itself edits and echoes the lines meanwhile.
    pub fn until_now<T>(&mut self, search: impl FnOnce(&StopSignal) -> T) -> io::Result<T> {
        let Editor { waiting, unfinished, .. } = self;
        let take_key = |key: KeyCode| {
            unfinished.extend(key.as_char());
            let is_stop = key == KeyCode::Enter && stops_a_search(unfinished);
            if key == KeyCode::Enter {
                waiting.push_back(std::mem::take(unfinished));
            }
            is_stop
        };
        watching_keys(take_key, search)
    }

    pub fn until_any_key<T>(&mut self, search: impl FnOnce(&StopSignal) -> T) -> io::Result<T> {
        enable_raw_mode()?;
        let result = watching_keys(|_| true, search);
        disable_raw_mode()?;
        result
    }
}
