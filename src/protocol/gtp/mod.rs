//! The Go Text Protocol, version 2, for every game.

mod commands;
mod error;
mod live;
mod load;
mod session;
mod setup;
mod study;
mod timer;
mod views;
mod wire;

pub(super) use commands::{is_stop, recognises};
pub(super) use session::Gtp;
pub use views::game_id;
pub use wire::{NOTATION, vertex, vertex_name};
