//! Books: games, searched scores and notes by position, in one SQLite file. `docs/books.md` gives the schema.
//!
//! | Files, each row using only those above | Job |
//! |---|---|
//! | `error`, `key`, `entry` | What is stored |
//! | `store`, `rows`, `games` | The file and its tables |
//! | `node`, `source`, `check` | A position with its moves, and what follows from them |
//! | `edit` | Changes, which end with the scores backed up |
//! | `tree`, `foreign`, `yixin`, `table`, `proof` | Other formats |

mod check;
mod edit;
mod entry;
mod error;
pub mod foreign;
mod games;
mod key;
mod node;
mod proof;
mod rows;
mod source;
mod store;
pub mod table;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod yixin;

pub use edit::{Edit, Expansion};
pub use entry::{Entry, Verdict};
pub use error::BookError;
pub use games::{Counts, GameFilter};
pub use key::Key;
pub use node::{Child, Node};
pub use proof::add_proof;
pub use source::BookSource;
pub use store::Book;
