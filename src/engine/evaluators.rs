//! The weights that an engine plays with: the user's own, or else the built-in ones.

use std::path::Path;
use std::sync::Arc;

use crate::base::ArchiveError;
use crate::{othello, renju};

#[derive(Clone, Default)]
pub struct Evaluators {
    othello: Option<Arc<othello::Evaluator>>,
    renju: Option<Arc<renju::eval::Evaluator>>,
}

impl Evaluators {
    /// Uses a file of weights for whichever game it is for.
    pub fn load(&mut self, path: &Path) -> Result<(), ArchiveError> {
        match othello::eval::Weights::read(path) {
            Err(ArchiveError::OtherKind { found, .. }) if found == renju::eval::Weights::KIND => {
                self.renju = Some(Arc::new(renju::eval::Evaluator::new(renju::eval::Weights::read(path)?)));
            }
            Err(ArchiveError::OtherKind { found, .. }) => {
                return Err(ArchiveError::OtherKind { found, wanted: "weights" });
            }
            Err(ArchiveError::Foreign(_)) => return Err(ArchiveError::Foreign("weights")),
            weights => self.othello = Some(Arc::new(othello::Evaluator::new(weights?))),
        }
        Ok(())
    }

    pub fn othello(&self) -> &othello::Evaluator {
        self.othello.as_deref().unwrap_or_else(|| othello::Evaluator::built_in())
    }

    pub fn renju(&self) -> &renju::eval::Evaluator {
        self.renju.as_deref().unwrap_or_else(|| renju::eval::Evaluator::built_in())
    }
}
