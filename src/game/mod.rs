//! One interface over both games: choosing one, setting up a position, and a game in progress.

mod board_options;
mod decisions;
mod detect;
mod fouls;
mod history;
mod kind;
mod mirrors;
mod names;
mod native_names;
mod opening_text;
mod position;
mod spelling;
mod state;
#[cfg(test)]
mod tests;
mod variant;

pub use board_options::{BoardError, BoardOptions, PositionError};
pub use decisions::Decisions;
pub use fouls::Fouls;
pub use kind::{Game, UnknownGame};
pub use names::OpeningName;
pub use opening_text::{OpeningReader, OpeningTextError};
pub use position::Position;
pub use spelling::SpeltOut;
pub use state::{GameState, Seat};
pub use variant::{Blocks, UnsupportedBlocks, UnsupportedSize, Variant};
