//! Proofs of wins by any moves: their shape, their file, and the checker. `docs/proofs.md` gives the format.
//!
//! A sceptic need read only this folder and `model`. Nothing here uses a search, a pattern or a weight.

mod board;
mod check;
mod file;
mod strategy;

pub use check::{Checker, Flaw, check};
pub use file::{Decoder, Encoder, read_proofs, recognises, write_proofs};
pub use strategy::{Answers, FullProof, Strategy};
