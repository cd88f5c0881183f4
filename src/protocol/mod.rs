//! The line protocols. `protocol.md` is their reference.
//!
//! One thread reads the input and raises stops; another takes the lines in order, so a command that
//! arrives during a search simply waits its turn.

pub mod gomocup;
pub mod gtp;
mod input;
mod json;
mod kind;
pub mod nboard;
mod options;
mod proving;
mod recognition;
mod serve;
mod session;

pub use kind::{Protocol, UnknownProtocol};
pub use options::Options;
#[cfg(any(test, fuzzing))]
pub use serve::serve;
pub use serve::serve_stdio;
