//! Wins that may need quiet moves, by a best-first proof-number search. The threat search solves its leaves, and
//! the playing search says where to look.
//!
//! Most replies to a quiet move change little. So the proof of one is the *template* for the next: its moves are
//! tried first, and only the parts that the new stone spoils are searched.
//!
//! | File | Job |
//! |---|---|
//! | `job`, `graph` | The positions, and what is known of each |
//! | `select`, `forget` | Which to work on next, and which to drop |
//! | `worker`, `attack`, `defend` | One thread's work on a position |
//! | `advice` | What the book suggests |
//! | `journal` | Keeping what has been found |
//! | `solve` | The whole search |

mod advice;
mod attack;
mod defend;
mod forget;
mod graph;
mod job;
mod journal;
mod select;
mod solve;
#[cfg(test)]
mod tests;
mod worker;

pub use advice::Advice;
pub use journal::{JournalReader, JournalStore};
pub use solve::{FullSearch, ProofError, ProofProgress, solve_fully};
