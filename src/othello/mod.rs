//! Othello on every board: rules, evaluation, midgame search and the exact endgame solver.
//!
//! | Files, each row using only those above | Job |
//! |---|---|
//! | `bitboard`, `board`, `geometry`, `movegen`, `position`, `text` | The rules |
//! | `score`, `selectivity`, `eval`, `kernel`, `masks`, `stability`, `kind` | What the search is compiled over |
//! | `node`, `probcut`, `evaluator`, `ordering`, `table`, `split`, `worker` | The search's data and threads |
//! | `midgame`, `endgame`, `root`, `perft` | The searches |

mod bitboard;
mod board;
mod endgame;
pub mod eval;
mod evaluator;
mod geometry;
mod kernel;
mod kind;
mod masks;
mod midgame;
#[cfg(test)]
mod model;
pub mod movegen;
mod names;
mod node;
mod ordering;
mod perft;
mod position;
mod probcut;
mod root;
mod score;
mod selectivity;
mod split;
mod stability;
mod table;
mod text;
mod worker;

pub use bitboard::{Bitboard, Square};
pub use board::Board;
pub use evaluator::Evaluator;
pub use geometry::{BadBlock, Family, Geometry};
pub use kernel::Kernel;
pub use names::{MAX_NAMED_PLIES, OPENINGS, opening_name};
pub use perft::{PerftMethod, perft};
pub use position::{BLOCKED, Position};
pub use root::{SearchParams, SolveMode, search, search_to_depth};
pub use score::DISC;
pub use selectivity::Selectivity;
pub use text::{is_only_cells, parse_board, parse_position, starts_with_cells};
