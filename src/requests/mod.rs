//! The JSON protocol's requests and replies, apart from how the lines travel. `protocol.md` is their reference.
//!
//! The program and the browser both answer through a [`Responder`].

mod board;
mod defaults;
mod fields;
mod proofs;
mod question;
mod records;
mod responder;
mod searches;
mod study;
#[cfg(test)]
mod tests;

pub use defaults::{Defaults, built_in_book};
pub use responder::{Responder, Signals};
