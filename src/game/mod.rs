//! One interface over both games: choosing one, setting up a position, and a game in progress.

mod detect;
mod kind;
mod position;
mod state;
#[cfg(test)]
mod tests;
mod variant;

pub use kind::{Game, UnknownGame};
pub use position::Position;
pub use state::{GameState, Seat};
pub use variant::{Blocks, UnsupportedBlocks, UnsupportedSize, Variant};
