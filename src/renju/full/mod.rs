//! Wins that may need quiet moves. A best-first proof-number graph lies above the threat search, which solves
//! its leaves, and the playing search, whose scores say only where to look.
//!
//! | File | Job |
//! |---|---|
//! | `strategies` | One copy of each strategy |
//! | `writer` | The threat search's wins, as strategies |
//! | `job`, `graph` | The positions, what is known of each, and which to work on next |
//! | `worker` | One thread's work on a position |
//! | `journal` | What has been found, on disk |
//! | `solve`, `tree` | The whole search; a proof as lines of play |

mod graph;
mod job;
mod journal;
mod solve;
mod strategies;
#[cfg(test)]
mod tests;
mod tree;
mod worker;
mod writer;

pub use solve::{FullError, FullQuestion, FullSolution, Status, solve_fully};
pub use tree::{longest_line, replies, steps};
