//! The vocabulary that both games share: colours, points, moves, outcomes, scores and their text.

mod archive;
mod bits;
mod build;
mod color;
mod evaluation;
mod moves;
mod outcome;
pub mod packing;
mod point;
mod random;
mod reader;
mod score;
mod shard;
mod symmetry;
mod terminal;
mod text;
mod tuning;

pub use archive::{Archive, ArchiveError, Fields};
pub use bits::Bits;
pub use build::IS_GOMOCUP_ONLY;
#[cfg(web_module)]
pub(crate) use build::packed_asset;
pub use color::Color;
pub use evaluation::{Evaluation, serialize_number};
pub use moves::{IllegalMove, Move, spaced};
pub use outcome::Outcome;
pub use point::Point;
pub use random::{Random, scramble};
pub use reader::{LineReader, LineTooLong};
pub use score::Score;
pub use shard::Shard;
pub use symmetry::Symmetry;
pub use terminal::printable;
pub use text::{NotOneMove, ParseError, Scanner, excerpt, plain, split_word};
pub(crate) use tuning::tunable;
