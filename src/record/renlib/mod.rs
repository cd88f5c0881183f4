//! RenLib's `.lib`: one tree of moves on 15x15 in preorder, each a point and a byte of flags.

mod layout;
mod read;
mod write;

pub use read::{read, recognises};
pub use write::{Library, holds_property};
