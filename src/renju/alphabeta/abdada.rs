//! The parallel search, ABDADA (Weill 1996).
//!
//! The tree is too narrow for Lazy SMP, in which threads drift apart by chance. So all threads search the same
//! iteration, and each defers the moves that another is searching.

use parking_lot::Mutex;

use super::root_move::RootMove;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::search::{Depth, Visit, Visitors};

/// A shallower search is over too soon to be worth announcing.
const MIN_SHARED_DEPTH: Depth = Depth::PLY;

pub struct Abdada {
    visitors: Visitors,
    main_root: Mutex<Option<RootSnapshot>>,
}

/// The main thread's root after an iteration. Only it knows which moves the prover has settled.
#[derive(Clone)]
pub struct RootSnapshot {
    pub moves: Vec<RootMove>,
    pub lines: usize,
    pub depth: u32,
}

impl Abdada {
    pub fn new(threads: usize) -> Abdada {
        Abdada { visitors: Visitors::new(threads), main_root: Mutex::default() }
    }

    /// Announces a search of the position with this `hash`, for as long as the result is held.
    pub fn visit(&self, hash: u64, depth: Depth) -> Option<Visit<'_>> {
        (depth >= MIN_SHARED_DEPTH).then(|| self.visitors.enter(hash))
    }

    /// Whether another thread is searching the position after `cell`.
    pub fn is_busy(&self, board: &Board, cell: Cell, depth: Depth) -> bool {
        depth >= MIN_SHARED_DEPTH && self.visitors.count(board.hash_after(cell)) > 0
    }

    pub fn publish(&self, snapshot: RootSnapshot) {
        *self.main_root.lock() = Some(snapshot);
    }

    /// The main thread's root, if it has reached `depth`.
    pub fn main_root(&self, depth: u32) -> Option<RootSnapshot> {
        self.main_root.lock().clone().filter(|root| root.depth >= depth)
    }
}
