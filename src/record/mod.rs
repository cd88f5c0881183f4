//! Game records: one file or folder to a format, to and from one checked tree of moves.
//!
//! No reader skips what it does not know: every token is understood, kept as a comment, or reported.

mod board;
mod c5;
mod date;
mod decode;
mod ending;
mod error;
mod facts;
mod fit;
mod flat;
mod format;
pub mod ggf;
mod header;
mod hints;
mod json;
mod list;
mod loss;
mod opening;
mod outside;
mod parser;
mod piskvork;
mod read;
mod remarks;
mod renlib;
mod rif;
pub mod sgf;
mod sink;
mod table;
#[cfg(test)]
mod tests;
mod traverse;
mod tree;
mod writer;
mod wthor;
mod yixin;

pub use board::PositionLines;
pub use date::iso_date;
pub use decode::{Text, detect as detect_encoding};
pub use ending::{Ending, Forfeit};
pub use error::{ReadError, RecordError, Unwritable};
pub use flat::FlatRecord;
pub use format::{Format, UnknownFormat};
pub use hints::{Hints, Lines};
pub use opening::RecordedOpening;
pub use read::{Records, read};
pub use renlib::recognises as is_library;
pub use sink::Notice;
pub use table::{csv_line, guarded};
pub use tree::{Branch, Notes, PlayedMove, Record, Tags};
pub use writer::Writer;
