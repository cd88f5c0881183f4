//! Move lists, and sorting them.

use arrayvec::ArrayVec;

use super::board::{Board, Square};
use super::eval::Node;

/// Outranks every heuristic priority.
pub const TABLE_MOVE_PRIORITY: i32 = 1 << 24;

#[derive(Clone, Copy)]
pub struct Candidate {
    /// The board after the move, with its moves and its evaluation.
    pub child: Board,
    pub replies: u64,
    pub estimate: i16,
    pub priority: i32,
    pub square: Square,
}

impl Candidate {
    /// The patterns are quicker to update again than to keep and sort.
    #[inline(always)]
    pub fn node(&self, parent: &Node) -> Node {
        let patterns = parent.patterns.after(self.square, parent.board.opponent ^ self.child.player);
        Node { patterns, board: self.child, moves: self.replies, estimate: self.estimate.into() }
    }
}

/// Room for every square, since a set-up board may have more moves than any real game.
pub type MoveList = ArrayVec<Candidate, 64>;

#[inline(always)]
pub fn sort(list: &mut [Candidate]) {
    // An insertion sort: the lists are short, and it keeps ties in the same order on every platform.
    for next in 1..list.len() {
        let candidate = list[next];
        let mut place = next;
        while place > 0 && list[place - 1].priority < candidate.priority {
            list[place] = list[place - 1];
            place -= 1;
        }
        list[place] = candidate;
    }
}
