//! What the threads of one search tell each other, besides the table.
//!
//! The tree is too narrow for threads to drift apart by chance. So they search the same iteration, and each
//! puts off the moves that another is in (ABDADA).

use std::sync::{Mutex, PoisonError};

use super::root_move::RootMove;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::search::{Depth, Visit, Visitors};

/// A shallower search is over too soon to be worth announcing.
const SHARED_DEPTH: Depth = Depth::PLY;

pub struct Team {
    visitors: Visitors,
    lead: Mutex<Option<Standing>>,
}

/// The main thread's root after an iteration. Only it knows which moves the prover has settled.
#[derive(Clone)]
pub struct Standing {
    pub moves: Vec<RootMove>,
    pub lines: usize,
    pub depth: u32,
}

impl Team {
    pub fn new(threads: usize) -> Team {
        Team { visitors: Visitors::new(threads), lead: Mutex::default() }
    }

    /// Announces a search of the position with this `hash`, for as long as the result is held.
    pub fn visit(&self, hash: u64, depth: Depth) -> Option<Visit<'_>> {
        (depth >= SHARED_DEPTH).then(|| self.visitors.enter(hash))
    }

    /// Whether another thread is searching the position after `cell`.
    pub fn is_taken(&self, board: &Board, cell: Cell, depth: Depth) -> bool {
        depth >= SHARED_DEPTH && self.visitors.count(board.hash_after(cell)) > 0
    }

    pub fn publish(&self, standing: Standing) {
        *self.lead.lock().unwrap_or_else(PoisonError::into_inner) = Some(standing);
    }

    /// The main thread's standing, if it has reached `depth`.
    pub fn lead(&self, depth: u32) -> Option<Standing> {
        self.lead.lock().unwrap_or_else(PoisonError::into_inner).clone().filter(|lead| lead.depth >= depth)
    }
}
