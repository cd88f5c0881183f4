//! What every protocol's side of a conversation is given, and must do.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::kind::Protocol;
use crate::base::{LineTooLong, printable};
use crate::search::{StopSignal, StopSwitch};

pub const NAME: &str = "monoku";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Request {
    pub line: Result<String, LineTooLong>,
    /// `None` until some line has settled it.
    pub protocol: Option<Protocol>,
    /// Raised by a later stop command, and when nobody reads the output any more.
    pub stop: StopSignal,
    /// Raised by a later Gomocup `END`, and in JSON by the end of the input.
    pub ended: StopSignal,
    /// Raised by any later line, and by the end of the input.
    pub followed: StopSignal,
}

/// What raises the three signals of each [`Request`].
#[derive(Clone, Default)]
pub struct Switches {
    pub stop: StopSwitch,
    pub ended: StopSwitch,
    pub followed: StopSwitch,
}

impl Switches {
    /// Ends every search, now and later, because nobody would read its answer.
    pub fn stop_everything(&self) {
        self.stop.stop_requests_before(u64::MAX);
        self.followed.stop_requests_before(u64::MAX);
    }
}

/// Where replies go. Each is written whole and flushed at once, and none can steer a terminal.
pub struct Output<'a> {
    pub writer: &'a mut (dyn Write + Send),
    pub switches: Switches,
}

impl Output<'_> {
    /// A write that fails also ends every search.
    pub fn line(&mut self, text: impl std::fmt::Display) -> io::Result<()> {
        let written = self.writer.write_all(printable(&format!("{text}\n")).as_bytes());
        written.and_then(|()| self.writer.flush()).inspect_err(|_| self.switches.stop_everything())
    }
}

/// One protocol's side of a conversation.
pub trait Session {
    /// Answers one line; `Break` ends the program.
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>>;

    /// Thinks until `stop`, if pondering is on and the engine has moved last.
    fn ponder(&mut self, stop: &StopSignal);
}
