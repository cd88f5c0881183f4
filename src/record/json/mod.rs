//! JSON: monoku's own, with one game to a line, Quest's and Egaroucid's.

mod egaroucid;
mod own;
mod quest;
mod read;
mod value;

pub use own::write;
pub use read::{Parser, recognises};
