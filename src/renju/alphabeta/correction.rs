//! How far the network has been off after the same last moves, or with the same threats on the board. A local
//! fight recurs all over the tree, and so does the network's mistake about it.

use crate::base::{Score, tunable};
use crate::renju::board::Board;
use crate::renju::cell::CELLS;
use crate::search::Depth;

tunable! {
    /// The weights, in 256ths, of the errors after the last move, the one before, and the two together.
    LAST_MOVE_WEIGHT = 112, 40;
    OWN_MOVE_WEIGHT = 75, 40;
    BOTH_MOVES_WEIGHT = 120, 40;
    /// Likewise for the move before the last with the shapes that it made.
    OWN_SHAPES_WEIGHT = 100, 40;
    /// Likewise for the fours that both sides can make, the enemy's alone, and all the enemy's threats.
    BOTH_FOURS_WEIGHT = 68, 40;
    ENEMY_FOURS_WEIGHT = 42, 40;
    ENEMY_THREATS_WEIGHT = 52, 40;
    /// The 1024ths of the way to a new error that each ply of its search moves the stored one.
    CORRECTION_RATE = 28, 12;
    LARGEST_ERROR = 340, 80;
}

/// Errors are kept in so many parts of a point.
const GRAIN: i32 = 16;
const SLOTS: usize = 4 * CELLS;
/// Any odd number that scatters pairs over the slots.
const SCATTER: usize = 1237;
const KINDS: usize = 7;

/// By the colour to move and the kind of key.
pub struct Correction([[[i16; SLOTS]; KINDS]; 2]);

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
        board.fours_key(enemy) % SLOTS,
        board.threats_key(enemy) % SLOTS,
    ]
}

#[inline(always)]
fn weights() -> [i32; KINDS] {
    [
        *LAST_MOVE_WEIGHT,
        *OWN_MOVE_WEIGHT,
        *BOTH_MOVES_WEIGHT,
        *OWN_SHAPES_WEIGHT,
        *BOTH_FOURS_WEIGHT,
        *ENEMY_FOURS_WEIGHT,
        *ENEMY_THREATS_WEIGHT,
    ]
}

impl Correction {
    pub fn new() -> Correction {
        Correction([[[0; _]; _]; _])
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
    pub fn learn(&mut self, board: &Board, depth: Depth, raw_eval: Score, score: Score) {
        let unexplained = (score - raw_eval - self.of(board)).clamp(-*LARGEST_ERROR, *LARGEST_ERROR) * GRAIN;
        let rate = depth.times(*CORRECTION_RATE).clamp(0, 512);
        for (errors, key) in self.0[board.turn().index()].iter_mut().zip(keys(board)) {
            // Old errors fade, which also keeps them within four times the largest.
            let change = 2 * unexplained - i32::from(errors[key]) / 2;
            errors[key] += (change * rate / 1024) as i16;
        }
    }
}
