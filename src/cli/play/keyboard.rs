//! The lines typed, read on a thread of their own so that one can stop a search.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{Receiver, sync_channel};

use crate::base::LineReader;
use crate::search::{StopSignal, StopSwitch};

pub struct Keyboard {
    lines: Receiver<String>,
    read: u64,
    stops: StopSwitch,
}

impl Keyboard {
    pub fn new() -> io::Result<Keyboard> {
        let ((sender, lines), stops) = (sync_channel(4096), StopSwitch::default());
        let (switch, mut reader) = (stops.clone(), LineReader::new(io::stdin()));
        std::thread::Builder::new().spawn(move || {
            for (number, line) in (1..).zip(std::iter::from_fn(|| reader.read_line().ok()?)) {
                let line = line.unwrap_or_else(|error| error.to_string());
                let is_stop = match line.trim().to_ascii_lowercase().as_str() {
                    "now" | "move now" => true,
                    // A script that ends with it still wants its answers.
                    "quit" => io::stdin().is_terminal(),
                    _ => false,
                };
                if sender.send(line).is_err() {
                    break;
                } else if is_stop {
                    switch.stop_requests_before(number);
                }
            }
        })?;
        Ok(Keyboard { lines, read: 0, stops })
    }

    /// None at the end of the input.
    pub fn wait_for_line(&mut self) -> Option<String> {
        self.lines.recv().ok().inspect(|_| self.read += 1)
    }

    pub fn line_if_typed(&mut self) -> Option<String> {
        self.lines.try_recv().ok().inspect(|_| self.read += 1)
    }

    pub fn stop(&self) -> StopSignal {
        self.stops.signal_for(self.read)
    }
}
