//! What every protocol's side of a conversation is given, and must do.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::dialect::Dialect;
use crate::base::{LineTooLong, printable};
use crate::search::StopSignal;

pub const NAME: &str = "monoku";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Request {
    pub line: Result<String, LineTooLong>,
    /// `None` until some line has settled it.
    pub dialect: Option<Dialect>,
    /// Raised by any later interrupt.
    pub stop: StopSignal,
    /// Raised by a later [`Interrupt::End`].
    pub ended: StopSignal,
    /// Raised by any later line, and by the end of the input.
    pub followed: StopSignal,
}

/// Where replies go. Each is written whole and flushed at once, and none can steer a terminal.
pub struct Output<'a>(pub &'a mut (dyn Write + Send));

impl Output<'_> {
    pub fn line(&mut self, text: impl std::fmt::Display) -> io::Result<()> {
        self.0.write_all(printable(&format!("{text}\n")).as_bytes())?;
        self.0.flush()
    }
}

/// One dialect's side of a conversation.
pub trait Session {
    /// Answers one line; `Break` ends the program.
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>>;

    /// Thinks until `stop`, if pondering is on and the engine has moved last.
    fn ponder(&mut self, stop: &StopSignal);
}
