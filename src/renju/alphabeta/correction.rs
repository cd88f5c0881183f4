//! How far the network has been off after the same last moves. A local fight recurs all over the tree, and so
//! does the network's mistake about it.

use crate::base::{Score, tunable};
use crate::renju::board::Board;
use crate::renju::cell::CELLS;
use crate::search::Depth;

tunable! {
    /// The weights, in 256ths, of the errors after the last move, the one before, and the two together.
    LAST_MOVE_WEIGHT = 105, 40;
    OWN_MOVE_WEIGHT = 55, 40;
    BOTH_MOVES_WEIGHT = 85, 40;
    /// The 1024ths of the way to a new error that each ply of its search moves the stored one.
    CORRECTION_RATE = 22, 20;
    LARGEST_ERROR = 340, 80;
}

/// Errors are kept in so many parts of a point.
const GRAIN: i32 = 16;
const SLOTS: usize = 4 * CELLS;
/// Any odd number that scatters pairs of moves over the slots.
const SCATTER: usize = 1237;

/// By the colour to move and the kind of key.
pub struct Correction([[[i16; SLOTS]; 3]; 2]);

#[inline(always)]
fn keys(board: &Board) -> [usize; 3] {
    let [last, own_last] = board.last_moves().map(|cell| cell.index());
    [last, own_last, (last * SCATTER + own_last) % SLOTS]
}

impl Correction {
    pub fn new() -> Correction {
        Correction([[[0; _]; _]; _])
    }

    /// The points to add to the network's evaluation.
    #[inline(always)]
    pub fn of(&self, board: &Board) -> i32 {
        let weights = [*LAST_MOVE_WEIGHT, *OWN_MOVE_WEIGHT, *BOTH_MOVES_WEIGHT];
        let mut sum = 0;
        for ((errors, key), weight) in self.0[board.turn().index()].iter().zip(keys(board)).zip(weights) {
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
