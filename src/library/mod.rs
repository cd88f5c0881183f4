//! The public types that stand in front of the inner ones, so that those stay free to change.

#[cfg(feature = "book")]
mod book;
mod builder;
mod engine;
mod error;
mod game;
mod limits;
mod position;
mod proof;
#[cfg(feature = "records")]
pub mod record;
mod variant;

#[cfg(feature = "book")]
pub use book::Book;
pub use builder::{EngineBuilder, StopHandle};
pub use engine::Engine;
pub use error::Error;
pub use game::Game;
pub use position::Position;
pub use proof::Proof;
pub use variant::Variant;
