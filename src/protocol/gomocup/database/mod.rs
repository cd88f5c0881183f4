//! Yixin-Board's database commands, on a `.db` file or on a book.

mod command;
mod db_file;
mod edit;
mod files;
mod filter;
mod reply;
mod session;
mod store;

pub use command::{DatabaseCommand, FileCommand};
pub use session::DatabaseSession;
