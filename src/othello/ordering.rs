//! Move lists, and the cheap guess at which move to try first.

use arrayvec::ArrayVec;

use super::board::{Board, CORNERS, Square, X_SQUARES, count, dilate, squares};
use super::kernel::Kernel;

/// Outranks every heuristic priority.
pub const TABLE_MOVE_PRIORITY: i32 = 1 << 24;

#[derive(Clone, Copy)]
pub struct Candidate {
    /// The board after the move.
    pub child: Board,
    pub priority: i32,
    pub square: Square,
}

/// Room for every square, since a set-up board may have more moves than any real game.
pub type MoveList = ArrayVec<Candidate, 64>;

/// Fills `list` with the moves, ranked fastest first: few replies, and few squares to reply on later.
#[inline(always)]
pub fn list_moves<K: Kernel>(kernel: K, board: Board, moves: u64, list: &mut MoveList) {
    let risky = dilate(board.empty() & CORNERS);
    for square in squares(moves) {
        let child = kernel.play(board, square);
        let replies = kernel.moves(child);
        let on = |set: u64| i32::from(set & square.bit() != 0);
        let priority = -128 * (count(replies) + count(replies & CORNERS))
            - 24 * count(dilate(child.opponent) & child.empty())
            - 64 * on(risky & !CORNERS)
            - 64 * on(risky & X_SQUARES);
        list.push(Candidate { child, priority, square });
    }
}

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
