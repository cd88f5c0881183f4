//! Making weights in rounds of self-play and fitting.
//!
//! A run is a folder. Every file in it is written atomically and depends only on the seed, the rounds and
//! the files before it, never on the number of threads or on who wrote it. So resuming is skipping the
//! files that exist, and sharding is writing a share of them.

mod adam;
mod fit;
mod folder;
mod least_squares;
mod othello;
mod renju;
mod round;
mod run;

pub use folder::Folder;
pub use othello::Othello;
pub use renju::Renju;
pub use round::Round;
pub use run::{Run, Start, Trainer};

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("cannot allocate a search table: {0}")]
    Memory(io::Error),
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Error {
        Error::Memory(cause)
    }
}

fn fault(path: &Path, cause: impl Display) -> Error {
    Error::File { path: path.into(), cause: cause.to_string() }
}

/// Reads a file as samples of every kind, and returns how many it holds.
#[cfg(any(fuzzing, test))]
pub fn count_samples(path: &Path) -> usize {
    othello::count_samples(path) + renju::count_samples(path)
}

/// Hears how a run is going, from any of its threads.
pub trait Observer: Sync {
    /// A stage of `steps` steps begins.
    fn begin(&self, stage: &str, steps: usize);
    fn advance(&self, steps: usize);
}
