//! Lines from a pipe, read on a thread of their own so that one can stop a search.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use crate::base::LineReader;
use crate::search::{StopSignal, StopSwitch};

/// How many lines may wait behind a search before reading pauses.
const QUEUED_LINES: usize = 4096;

pub struct Script {
    lines: Receiver<String>,
    read: u64,
    stops: StopSwitch,
}

pub fn stops_a_search(line: &str) -> bool {
    match line.trim().to_ascii_lowercase().as_str() {
        "now" | "move now" => true,
        // A script that ends with it still wants its answers.
        "quit" => io::stdin().is_terminal(),
        _ => false,
    }
}

fn forward_lines(sender: &SyncSender<String>, stops: &StopSwitch) {
    let mut reader = LineReader::new(io::stdin());
    for number in 1.. {
        let Ok(Some(line)) = reader.read_line() else { return };
        let line = line.unwrap_or_else(|too_long| too_long.to_string());
        let is_stop = stops_a_search(&line);
        if sender.send(line).is_err() {
            return;
        }
        if is_stop {
            stops.stop_requests_before(number);
        }
    }
}

impl Script {
    pub fn new() -> io::Result<Script> {
        let (sender, lines) = sync_channel(QUEUED_LINES);
        let stops = StopSwitch::default();
        let switch = stops.clone();
        std::thread::Builder::new().spawn(move || forward_lines(&sender, &switch))?;
        Ok(Script { lines, read: 0, stops })
    }

    /// None at the end of the input.
    pub fn wait_for_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        write!(io::stdout(), "{prompt}")?;
        io::stdout().flush()?;
        Ok(self.lines.recv().ok().inspect(|_| self.read += 1))
    }

    pub fn line_if_typed(&mut self) -> Option<String> {
        self.lines.try_recv().ok().inspect(|_| self.read += 1)
    }

    pub fn stop(&self) -> StopSignal {
        self.stops.signal_for(self.read)
    }
}
