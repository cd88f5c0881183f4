//! One interface over both games: choosing one, setting up a position, and a game in progress.

mod decisions;
mod detect;
mod kind;
mod mirrors;
mod names;
mod position;
mod spelling;
mod state;
#[cfg(test)]
mod tests;
mod variant;

pub use decisions::Decisions;
pub use kind::{Game, UnknownGame};
pub use names::OpeningName;
pub use position::Position;
pub use spelling::SpeltOut;
pub use state::{GameState, Seat};
pub use variant::{Blocks, UnsupportedBlocks, UnsupportedSize, Variant};
