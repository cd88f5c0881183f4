//! A hand-set evaluation from the classic features: mobility, frontier, corners, edges and parity.

use super::board::{Board, CORNERS, MAX_MARGIN, X_SQUARES, count, dilate};
use super::kernel::Kernel;
use super::stability::stable_edges;

/// Midgame scores are in hundredths of a disc.
pub const DISC: i32 = 100;
/// Only a finished game scores the full margin.
const LARGEST_ESTIMATE: i32 = (MAX_MARGIN - 1) * DISC;

const FRONTIER: i32 = 30;
const CORNER: i32 = 450;
const CORNER_MOVE: i32 = 250;
const STABLE_EDGE_DISC: i32 = 110;
const C_SQUARE: i32 = 110;
const LAST_MOVE: i32 = 100;

/// The worth of having so many moves: 5.5 discs times the square root, so the first few count most.
static MOBILITY: [i32; 65] = {
    let mut values = [0; 65];
    let mut moves = 0;
    while moves < values.len() {
        values[moves] = (550 * 550 * moves).isqrt() as i32;
        moves += 1;
    }
    values
};

/// The expected final margin for the side to move.
#[inline(always)]
pub fn evaluate<K: Kernel>(kernel: K, board: Board) -> i32 {
    let (own_moves, their_moves) = (kernel.moves(board), kernel.moves(board.passed()));
    if own_moves | their_moves == 0 {
        return board.final_margin() * DISC;
    }
    let (empty, empties) = (board.empty(), board.empties());
    let lead = |set: u64| count(board.player & set) - count(board.opponent & set);
    let beside_open_corner = dilate(empty & CORNERS);
    let x_square = 150 + 9 * empties;
    let disc = (24 - empties).max(0) * 2;

    let score = MOBILITY[own_moves.count_ones() as usize] - MOBILITY[their_moves.count_ones() as usize]
        + FRONTIER * (count(dilate(board.opponent) & empty) - count(dilate(board.player) & empty))
        - FRONTIER * lead(dilate(empty))
        + CORNER * lead(CORNERS)
        + CORNER_MOVE * (2 * count(own_moves & CORNERS) - count(their_moves & CORNERS)) / 2
        + STABLE_EDGE_DISC * lead(stable_edges(board))
        - x_square * lead(beside_open_corner & X_SQUARES)
        - C_SQUARE * lead(beside_open_corner & !X_SQUARES)
        + disc * lead(u64::MAX)
        + if empties % 2 == 1 { LAST_MOVE } else { -LAST_MOVE };
    score.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE)
}
