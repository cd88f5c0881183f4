//! Making weights in rounds of self-play and fitting.
//!
//! A run is a folder. Every file in it is written atomically and depends only on the seed, the rounds and
//! the files before it, never on the number of threads or on who wrote it. So resuming is skipping the
//! files that exist, and sharding is writing a share of them.

mod adam;
mod error;
mod fit;
mod folder;
mod least_squares;
mod observer;
mod othello;
mod renju;
mod round;
mod run;
mod soap;

pub use error::Error;
use error::fault;
pub use folder::{Folder, find_samples};
pub use observer::Observer;
pub use othello::Othello;
pub use renju::Renju;
pub use round::{Round, RoundError};
pub use run::{Run, Start, Trainer};

/// Reads a file as samples of every kind, and returns how many it holds.
#[cfg(any(fuzzing, test))]
pub fn count_samples(path: &std::path::Path) -> usize {
    othello::count_samples(path) + renju::count_samples(path)
}
