//! The correction history: how far the network has erred after the same last moves, or with the same threats on
//! the board. A local fight recurs all over the tree, and so does the network's mistake about it.

use crate::base::{Score, tunable};
use crate::renju::board::Board;
use crate::renju::cell::CELLS;
use crate::search::Depth;

tunable! {
    /// The weight, in 256ths, of the stored error under each key. See `keys`.
    CORRECTION_LAST_MOVE = 115, 40;
    CORRECTION_OWN_MOVE = 51, 40;
    CORRECTION_BOTH_MOVES = 96, 40;
    CORRECTION_OWN_SHAPES = 95, 40;
    CORRECTION_BOTH_FOURS = 73, 40;
    CORRECTION_ENEMY_THREATS = 39, 40;
    /// The learning rate for each ply of a node's depth, in 1024ths.
    CORRECTION_RATE = 32, 12;
    /// One update counts an error of at most so many points.
    CORRECTION_MAX_ERROR = 290, 80;
}

/// Errors are kept in so many parts of a point.
const GRAIN: i32 = 16;
const SLOTS: usize = 4 * CELLS;
/// Any odd number that scatters pairs over the slots.
const SCATTER: usize = 1237;
const KINDS: usize = 6;

/// By the colour to move and the kind of key.
pub struct CorrectionHistory([[[i16; SLOTS]; KINDS]; 2]);

/// The enemy's last move, the mover's own, and both; the mover's last move with the shapes that it made; the
/// fours that both sides can make; and all the enemy's threats.
#[inline(always)]
fn keys(board: &Board) -> [usize; KINDS] {
    let [last, own_last] = board.last_moves();
    let (mover, enemy) = (board.turn(), !board.turn());
    [
        last.index(),
        own_last.index(),
        (last.index() * SCATTER + own_last.index()) % SLOTS,
        board.shapes_key(own_last) % SLOTS,
        (board.fours_key(mover) * SCATTER + board.fours_key(enemy)) % SLOTS,
        board.threats_key(enemy) % SLOTS,
    ]
}

#[inline(always)]
fn weights() -> [i32; KINDS] {
    [
        *CORRECTION_LAST_MOVE,
        *CORRECTION_OWN_MOVE,
        *CORRECTION_BOTH_MOVES,
        *CORRECTION_OWN_SHAPES,
        *CORRECTION_BOTH_FOURS,
        *CORRECTION_ENEMY_THREATS,
    ]
}

impl CorrectionHistory {
    pub fn new() -> CorrectionHistory {
        CorrectionHistory([[[0; _]; _]; _])
    }

    /// The points to add to the network's evaluation.
    #[inline(always)]
    pub fn of(&self, board: &Board) -> i32 {
        let mut sum = 0;
        for ((errors, key), weight) in self.0[board.turn().index()].iter().zip(keys(board)).zip(weights()) {
            sum += i32::from(errors[key]) * weight;
        }
        sum / (256 * GRAIN)
    }

    /// A search to `depth` has given `score` where the network gave `raw_eval`.
    pub fn update(&mut self, board: &Board, depth: Depth, raw_eval: Score, score: Score) {
        let unexplained =
            (score - raw_eval - self.of(board)).clamp(-*CORRECTION_MAX_ERROR, *CORRECTION_MAX_ERROR) * GRAIN;
        let rate = depth.times(*CORRECTION_RATE).clamp(0, 512);
        for (errors, key) in self.0[board.turn().index()].iter_mut().zip(keys(board)) {
            // Old errors fade, which also keeps them within four times the largest.
            let change = 2 * unexplained - i32::from(errors[key]) / 2;
            errors[key] += (change * rate / 1024) as i16;
        }
    }
}
