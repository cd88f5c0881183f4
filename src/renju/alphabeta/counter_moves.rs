//! The move that last refuted each move of the enemy's, which is tried a little sooner the next time.

use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell};

/// By the colour to move and the enemy's last move.
pub struct CounterMoves([[Cell; CELLS]; 2]);

impl CounterMoves {
    pub fn new() -> CounterMoves {
        CounterMoves([[Cell::PASS; CELLS]; 2])
    }

    #[inline(always)]
    pub fn get(&self, board: &Board) -> Cell {
        self.0[board.turn().index()][board.last_moves()[0].index()]
    }

    pub fn set(&mut self, board: &Board, best: Cell) {
        self.0[board.turn().index()][board.last_moves()[0].index()] = best;
    }
}
