//! Lines as people type and paste them: moves with remarks, positions, OBF and PGN.
//!
//! `docs/formats.md` states the grammar, and each file here follows one part of it: `token` the tokens, `line`
//! a line of moves or of prose, `read` the other kinds of line, and `boundary` where a game ends. A `draft` is
//! the game that is being read.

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
