//! Growing a book: choosing the positions that are most worth a search, and searching them side by side.

mod frontier;
mod grower;
mod job;

pub use frontier::Plan;
pub use grower::{Growth, GrowthError};
pub use job::Job;
