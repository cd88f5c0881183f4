//! The Generic Game Format of the GGS server, which NBoard uses too.

mod game;
mod property;
mod read;
mod time;
mod write;

pub use game::Game;
pub(super) use read::{read, recognises};
pub(super) use write::{holds_property, holds_result};
pub use write::{move_name, write, write_position};
