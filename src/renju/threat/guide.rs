//! What the network tells the prover. It only says where to look first, and so cannot make a proof false.

use arrayvec::ArrayVec;

use crate::base::Score;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet, MAX_POINTS};
use crate::renju::eval::{Accumulator, BIT, Nnue, log_of_sum};

const MAX_SURPRISE: i32 = 16 * BIT;

pub(super) struct Guide<'a> {
    nnue: Nnue<'a>,
    /// Made when it is first needed: a win by fours is found sooner than the network is unpacked.
    accumulator: Option<Accumulator<'a>>,
}

impl<'a> Guide<'a> {
    pub fn new(nnue: Nnue<'a>) -> Guide<'a> {
        Guide { nnue, accumulator: None }
    }

    /// Must follow a change to another board.
    pub fn forget(&mut self) {
        self.accumulator = None;
    }

    /// Must follow each undo on the board.
    pub fn retract(&mut self, board: &Board) {
        if let Some(accumulator) = &mut self.accumulator {
            accumulator.retract(board);
        }
    }

    fn accumulator(&mut self, board: &Board) -> &mut Accumulator<'a> {
        self.accumulator.get_or_insert_with(|| {
            let mut fresh = board.clone();
            (0..board.ply()).for_each(|_| fresh.undo());
            Accumulator::new(self.nnue.evaluator, self.nnue.backend, &fresh)
        })
    }

    /// The logarithm of the mover's odds of winning, in [`BIT`]s.
    pub fn odds(&mut self, board: &Board) -> i32 {
        self.accumulator(board).evaluate(board).points() * (BIT / Score::POINTS_PER_BIT)
    }

    /// For each of `cells` in order, the [`BIT`]s of surprise should it be the best of them.
    pub fn surprises(&mut self, board: &Board, cells: &CellSet) -> ArrayVec<(Cell, i32), MAX_POINTS> {
        let mut moves = ArrayVec::new();
        if cells.iter().nth(1).is_none() {
            moves.extend(cells.iter().map(|only| (only, 0)));
            return moves;
        }
        self.accumulator(board).policy(board, cells, |cell, odds| moves.push((cell, odds)));
        let total = log_of_sum(moves.iter().map(|&(_, odds)| odds));
        for (_, odds) in &mut moves {
            *odds = (total - *odds).min(MAX_SURPRISE);
        }
        moves
    }
}
