//! The Smart Game Format, version 4.

mod board;
mod info;
mod moves;
mod points;
pub mod proof;
mod read;
mod timing;
mod tree;
mod walk;
mod write;

pub(super) use info::holds_clocks;
pub(super) use points::coordinates;
pub use points::read_coordinates;
pub(super) use read::{read, read_tree};
pub(super) use tree::{Node, Parts};
pub use write::write;
