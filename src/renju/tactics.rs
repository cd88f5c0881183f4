//! A quick look for a win by fours, for callers that make no search.

use super::board::Board;
use super::cell::Cell;
use super::position::Position;
use super::threat::{Scope, Start, Vcf};
use crate::base::Move;
use crate::search::{NodeCounter, Shared, with_own_tables};

/// These keep the look to about a millisecond.
const MAX_FOURS: u32 = 12;
const MAX_NODES: u64 = 5000;

/// The mover's five or short VCF: the plies to the five, and both sides' moves.
pub fn short_vcf(position: &Position) -> Option<(u32, Vec<Move>)> {
    if position.outcome().is_some() {
        return None;
    }
    let search = |shared: Shared| {
        let mut counter = NodeCounter::new(shared.control, MAX_NODES as _);
        let mut vcf = Vcf::new(shared.storage.whole(), Scope::Exhaustive);
        let found =
            vcf.deepen(&mut Board::new(position), &mut counter, Start::Mover, (MAX_FOURS, MAX_NODES), None);
        Some((found.plies()?, vcf.line().map(Cell::to_move).collect()))
    };
    with_own_tables(0, search).ok()?
}
