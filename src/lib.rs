//! An Othello and Renju engine. The product is the executable, so [`run`] and the [`Allocator`] are the only
//! public items.
//!
//! `docs/architecture.md` gives the layers: each module uses only those before it there.

mod arena;
mod base;
mod book;
mod cli;
mod cpu;
mod engine;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod game;
mod growth;
mod othello;
mod protocol;
mod record;
mod renju;
mod search;
mod study;
mod sys;
mod train;

pub use cli::run;
pub use cpu::Allocator;
