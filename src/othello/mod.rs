//! Othello on the 8x8 board: rules, evaluation, midgame search and the exact endgame solver.

mod board;
mod endgame;
pub mod eval;
mod kernel;
mod midgame;
#[cfg(test)]
mod model;
mod ordering;
mod perft;
mod position;
mod probcut;
mod root;
mod stability;
mod table;
mod text;
mod worker;

pub use board::{Board, MAX_MARGIN, squares};
pub use kernel::Kernel;
pub use perft::{PerftMethod, perft};
pub use position::{Position, SIZE};
pub use probcut::{Evaluator, Selectivity};
pub use root::{Goal, appraise, search};
pub use text::{parse_position, starts_with_cells};
pub use worker::Team;
