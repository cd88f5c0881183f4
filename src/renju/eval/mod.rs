//! The evaluation and the move policy: a small quantised network over line patterns, made by `monoku train`.

mod accumulator;
mod dimensions;
mod head;
pub mod inputs;
mod kernel;
pub mod layout;
mod network;
mod terms;
#[cfg(test)]
mod tests;
pub mod view;
mod weights;

pub use accumulator::{Accumulator, BIT};
pub use dimensions::{Dimensions, LANES};
pub use network::Evaluator;
pub use weights::{WEIGHT_BITS, Weights};
