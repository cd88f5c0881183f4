//! Proofs of forced wins, and their checker. `docs/proofs.md` gives the formats.
//!
//! To trust a proof you need read only this folder and `model`. Nothing here uses a search, a pattern or a weight.

mod board;
mod check;
mod file;
mod flaw;
mod limits;
mod strategy;
#[cfg(test)]
mod tests;
mod tree;

pub use check::{Checker, Verifier};
pub use file::{Decoder, Encoder, read_proofs, recognises, write_proofs};
pub use flaw::Flaw;
pub use limits::read_proof_file;
pub use strategy::{Answers, Proof, Root, Strategy};
pub use tree::{Passes, TreeTooLarge, Variation, replies};
