//! How a claim has been decided.

use super::claim::Claim;
use super::verdict::Verdict;
use crate::base::Move;
use crate::renju::cell::Cell;

/// A claim with its verdict. The claim keeps the threats and the turns that decided it, for writing its proof.
#[derive(Clone, Copy)]
pub(super) struct Ruling {
    pub claim: Claim,
    pub verdict: Verdict,
    pub is_shortest: bool,
}

impl Ruling {
    pub fn new(claim: Claim, verdict: Verdict) -> Ruling {
        Ruling { claim, verdict, is_shortest: false }
    }

    pub fn is_win(&self) -> bool {
        matches!(self.verdict, Verdict::Win(_))
    }

    /// The claim's first move, if it has one.
    pub fn first_move(&self) -> Vec<Move> {
        Vec::from_iter(self.claim.first.map(Cell::to_move))
    }
}
