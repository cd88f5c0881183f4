//! A book's answers in a small read-only form, for the web module, which has no SQLite.
//!
//! It holds what the real book's probe said of each of its positions. The positions themselves are not
//! stored: the reader finds them by playing the listed moves, depth first, as the writer did.

mod layout;
#[cfg(any(test, web_module))]
mod read;
mod write;

#[cfg(test)]
pub use read::PackedBook;
#[cfg(web_module)]
pub use read::PackedBooks;
pub use write::pack_book;
