//! The public types that stand in front of the inner ones, so that those stay free to change.

#[cfg(feature = "book")]
mod book;
mod builder;
mod engine;
mod error;
mod game;
#[cfg(feature = "records")]
mod json;
mod limits;
#[cfg(feature = "book")]
mod packed;
mod position;
mod proof;
#[cfg(feature = "records")]
pub mod record;
#[cfg(feature = "records")]
mod study;
mod variant;

#[cfg(feature = "book")]
pub use book::Book;
pub use builder::{EngineBuilder, StopHandle};
pub use engine::Engine;
pub use error::Error;
pub use game::Game;
#[cfg(feature = "records")]
pub use json::JsonSession;
#[cfg(feature = "book")]
pub use packed::packed_assets;
pub use position::Position;
pub use proof::Proof;
pub use variant::Variant;
