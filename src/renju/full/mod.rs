//! Wins that may need quiet moves, by a best-first proof-number search. The threat search solves its leaves, and
//! the playing search says where to look.
//!
//! | File | Job |
//! |---|---|
//! | `job`, `graph` | The positions, what is known of each, and which to work on next |
//! | `worker` | One thread's work on a position |
//! | `journal` | Keeping what has been found |
//! | `solve` | The whole search |

mod graph;
mod job;
mod journal;
mod solve;
#[cfg(test)]
mod tests;
mod worker;

pub use journal::{JournalReader, JournalStore};
pub use solve::{FullSearch, ProofError, ProofProgress, solve_fully};
