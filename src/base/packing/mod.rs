//! Lossless packing of a network's weights, for the web module. It saves about a sixth of their gzipped size.
//!
//! The same code packs and unpacks. Each step takes a number by `&mut`: an encoder reads it, and a decoder
//! overwrites it. So the two cannot come to differ.

mod rows;
mod symbols;

pub use rows::{Hints, RowCoder};
#[cfg(any(test, web_module))]
pub use symbols::Decoder;
pub use symbols::{Coder, Encoder};
