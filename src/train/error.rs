//! What can end a training run.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{}: begun with another game, board, seed, start or round", .0.display())]
    OtherPlan(PathBuf),
    #[error("cannot allocate a search table: {0}")]
    Memory(io::Error),
    #[error("the exchange with the teacher failed: {0}")]
    Teacher(io::Error),
    #[error("a round with no games needs --samples and --validation")]
    NoSamples,
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Error {
        Error::Memory(cause)
    }
}

pub fn fault(path: &Path, cause: impl Display) -> Error {
    Error::File { path: path.into(), cause: cause.to_string() }
}
