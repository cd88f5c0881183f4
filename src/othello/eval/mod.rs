//! The evaluation's data: a small quantised network over patterns of discs, made by `monoku train`.

pub mod error_model;
pub mod mirror;
pub mod network;
mod packed;
pub mod patterns;
pub mod shapes;
mod weights;

pub use weights::Weights;

/// The network is trained on no position with fewer empty squares; a search that would reach one solves.
pub const FEWEST_EMPTIES: i32 = 5;
