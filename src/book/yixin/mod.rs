//! The position database of Yixin and Rapfi, whole in memory.
//!
//! It keeps every record as the file has it, also those that a book has no place for, so that saving loses nothing.

mod branch;
mod convert;
mod database;
mod file;
mod probe;
mod record;
mod stones;
mod table;

pub use database::Database;
pub use file::recognises;
pub use record::{Bound, DbRecord, FORCED, LOST, MAX_COMMENT_BYTES, UNDECIDED, WON};
pub use stones::Stones;
