//! The evaluation and the move policy: an NNUE (an efficiently updatable neural network) over line patterns,
//! made by `monoku train`.

mod accumulator;
mod differences;
mod dimensions;
mod filter;
mod head;
pub mod inputs;
mod kernel;
pub mod layout;
mod links;
mod mixing;
mod network;
mod nnue;
mod odds;
mod packed;
mod terms;
#[cfg(test)]
mod tests;
pub mod tiling;
mod uncertainty;
mod view;
mod weights;

pub use accumulator::{Accumulator, BIT};
pub use dimensions::{Dimensions, LANES};
pub use kernel::row::ACTIVATION_BITS;
pub use network::Evaluator;
pub use nnue::Nnue;
pub use odds::{log_of_sum, power};
pub use uncertainty::{Predictor, Uncertainty};
pub use weights::{WEIGHT_BITS, Weights};
