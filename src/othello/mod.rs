//! Othello on the 8x8 board: rules, evaluation, midgame search and the exact endgame solver.

mod board;
mod endgame;
mod eval;
mod kernel;
mod midgame;
#[cfg(test)]
mod model;
mod ordering;
mod perft;
mod position;
mod root;
mod stability;
mod table;
mod text;
mod worker;

pub use perft::{PerftMethod, perft};
pub use position::{Position, SIZE};
pub use root::{Goal, search};
pub use text::{parse_position, starts_with_cells};
