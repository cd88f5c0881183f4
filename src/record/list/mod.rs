//! Lines as people type and paste them: moves with remarks, positions, OBF and PGN.
//!
//! `token` cuts a line up and `line` says what it holds. Nothing marks where one game ends and the next
//! begins, so `read` asks `boundary` whether each line goes on with the `draft` of the game before it.

mod boundary;
mod draft;
mod line;
pub mod pgn;
mod position;
mod read;
mod tag;
mod token;
mod write;

pub use draft::Draft;
pub use line::{are_moves, holds_moves};
pub use position::{is_position, parse_position};
pub use read::Parser;
pub use tag::starts_with_tag;
pub use token::has_point;
pub use write::{write, write_obf};
