//! How the tables' memory is divided among the things that searches remember.

use super::storage::Region;
use super::tables::Shared;

/// Parts that overlap belong to different kinds of search. The tables are emptied between those.
#[derive(Clone, Copy)]
pub enum Part {
    OthelloTranspositions,
    /// The calling thread's results for the last few empty squares.
    OthelloLeaves,
    /// The calling thread's static evaluations.
    OthelloEvaluations,
    RenjuTranspositions,
    /// The calling thread's static evaluations.
    RenjuEvaluations,
    /// Proof numbers, beside the transpositions.
    Proofs,
    /// Proof numbers, where no alpha-beta search needs room.
    ProofsAlone,
    /// Positions that have no win by fours.
    DeadEnds,
}

impl<'a> Shared<'a> {
    pub fn part(self, part: Part) -> Region<'a> {
        match part {
            Part::OthelloTranspositions => self.storage.whole(),
            Part::OthelloLeaves => self.scratch().eighths(0..4),
            Part::OthelloEvaluations => self.scratch().eighths(4..8),
            Part::RenjuTranspositions => self.storage.eighths(0..6),
            Part::RenjuEvaluations => self.scratch().whole(),
            Part::Proofs => self.storage.eighths(6..7),
            Part::ProofsAlone => self.storage.eighths(0..7),
            Part::DeadEnds => self.storage.eighths(7..8),
        }
    }
}
