//! The public types that stand in front of the inner ones, so that those stay free to change.

mod batch;
mod board_options;
#[cfg(feature = "book")]
mod book;
mod builder;
mod engine;
mod error;
mod evaluation;
#[cfg(feature = "book")]
mod file_writer;
mod game;
mod game_text;
#[cfg(feature = "records")]
mod json;
mod limits;
mod many;
#[cfg(feature = "book")]
mod packed;
mod position;
mod proof;
#[cfg(feature = "records")]
mod reader;
#[cfg(feature = "records")]
pub mod record;
#[cfg(feature = "records")]
mod record_facts;
#[cfg(feature = "records")]
mod study;
mod variant;

pub use batch::{Batch, Step};
pub use board_options::BoardOptions;
#[cfg(feature = "book")]
pub use book::Book;
pub use builder::{EngineBuilder, StopHandle};
pub use engine::Engine;
pub use error::Error;
#[cfg(feature = "book")]
pub use file_writer::FileWriter;
pub use game::Game;
#[cfg(feature = "records")]
pub use json::JsonSession;
#[cfg(feature = "book")]
pub use packed::packed_assets;
pub use position::Position;
pub use proof::Proof;
#[cfg(feature = "records")]
pub use reader::{ReadOptions, Reader};
pub use variant::Variant;
