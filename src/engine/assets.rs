//! What an engine plays with besides its search: a book, and the user's own weights or else the built-in ones.

use std::sync::Arc;

use super::book::{OpeningBook, Probe};
use crate::base::ArchiveError;
use crate::game::Position;
use crate::othello::{self, Family};
use crate::renju;

#[derive(Clone, Default)]
pub struct Assets {
    pub book: Option<Arc<dyn OpeningBook + Send + Sync>>,
    othello: [Option<Arc<othello::Evaluator>>; Family::ALL.len()],
    renju: Option<Arc<renju::eval::Evaluator>>,
}

impl Assets {
    /// Takes the contents of a file of weights, and uses them for whichever game and board they are for.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), ArchiveError> {
        match renju::eval::Weights::from_bytes(bytes) {
            Err(ArchiveError::OtherKind { found, .. }) => {
                let family = othello::eval::Weights::family_of(&found);
                let family = family.ok_or(ArchiveError::OtherKind { found, wanted: "weights" })?;
                let weights = othello::eval::Weights::from_bytes(family, bytes)?;
                self.othello[family as usize] = Some(Arc::new(othello::Evaluator::new(weights)));
            }
            Err(ArchiveError::Foreign(_)) => return Err(ArchiveError::Foreign("weights")),
            weights => self.renju = Some(Arc::new(renju::eval::Evaluator::new(weights?))),
        }
        Ok(())
    }

    /// Empty if there is no book.
    pub fn probe(&self, position: &Position) -> Probe {
        self.book.as_ref().map(|book| book.probe(position)).unwrap_or_default()
    }

    pub fn othello(&self, family: Family) -> &othello::Evaluator {
        self.othello[family as usize].as_deref().unwrap_or_else(|| othello::Evaluator::built_in(family))
    }

    pub fn renju(&self) -> &renju::eval::Evaluator {
        self.renju.as_deref().unwrap_or_else(|| renju::eval::Evaluator::built_in())
    }
}
