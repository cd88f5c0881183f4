//! Many games that are stepped at once, for reinforcement learning.

mod actions;
mod five_in_a_row;
mod games;
mod othello;
mod slot;

pub use games::Batch;
pub use slot::Step;
