//! Growing a book: choosing the positions that are most worth a search, and searching them side by side.

mod frontier;
mod grower;
mod leaf;
mod rule;

pub use frontier::DropOut;
pub use grower::{Growth, GrowthError, learn};
