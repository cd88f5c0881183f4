//! Books: games, searched scores and notes by position, in one SQLite file. `docs/books.md` gives the schema.
//!
//! `store` is the file, and `rows` and `games` are its tables. A `node` is a position with its moves. Every change
//! is an `edit`, which ends with the scores backed up. The engine asks through `source`, people through `summary`,
//! and other formats come and go through `import` and `export`. `filter`, `repertoire`, `branch` and `audit` serve a
//! player's preparation.

mod audit;
mod branch;
mod check;
mod edit;
mod entry;
mod error;
mod export;
mod filter;
pub mod foreign;
mod games;
mod import;
mod key;
mod labels;
mod node;
mod proof;
mod repertoire;
mod rows;
mod source;
mod store;
mod summary;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod yixin;

pub use audit::{Audit, Auditor, Claim, ClaimVerdict};
pub use branch::Removed;
pub use edit::{Changes, Expansion};
pub use entry::{BookScore, Source};
pub use error::BookError;
pub use export::ExportFormat;
pub use filter::GameFilter;
pub use games::Counts;
pub use import::InputKind;
pub use key::Key;
pub use node::Node;
pub use repertoire::LineOptions;
pub use source::BookSource;
pub use store::Book;
pub use summary::{Facts, MoveSummary, Summary};
