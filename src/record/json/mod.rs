//! JSON: monoku's own, with one game to a line, and Quest's.

mod own;
mod quest;
mod read;
mod value;

pub use own::write;
pub use read::{read, recognises};
