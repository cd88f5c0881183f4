//! CSV and TSV: a game to a row, or a score sheet with a move or a pair of moves to a row.

mod cell;
mod column;
mod formula;
mod layout;
mod read;
mod row;
mod sheet;
mod write;

pub use formula::guarded;
pub use layout::Layout;
pub use read::Parser;
pub use write::{csv_line, is_own, names_row, write};
