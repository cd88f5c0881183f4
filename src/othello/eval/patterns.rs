//! The network's inputs: which row of its first layer each pattern of discs selects.
//!
//! Every shape is read from each of the board's four sides, and the sides share their rows. A pattern
//! is a number in balanced ternary (the mover's disc is 1, the opponent's -1), counted from the middle
//! of its shape's rows, so changing sides only negates it.

use std::array;

use crate::othello::board::{Board, Square, squares};

pub const SIDES: usize = 4;
/// As seen from the side of row 1.
const SHAPES: [&str; 12] = [
    "a1 b1 c1 d1 e1 f1 g1 h1",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b1 a2 b2 c1 c2 a3 b3",
    "a1 b1 a2 b2 c1 d1 c2 d2",
    "c1 d1 e1 f1 c2 d2 e2 f2",
    "h1 g1 h2 g2 f1 e1 f2 e2",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "f1 e2 d3 c4 b5 a6",
    "d1 e2 f3 g4 h5",
];
pub const SHAPE_COUNT: usize = SHAPES.len();
const LANES: usize = SIDES * SHAPE_COUNT;

/// The rows that all sides share: the number of empty squares, and of each player's moves.
pub const COUNTS: usize = 3;
const COUNT_RANGE: usize = 65;

const fn shape_squares(shape: usize) -> u32 {
    SHAPES[shape].len().div_ceil(3) as u32
}

/// The first row of each shape, then that of the counts.
pub const FIRST_ROWS: [usize; SHAPE_COUNT + 1] = {
    let mut first = [0; SHAPE_COUNT + 1];
    let mut shape = 0;
    while shape < SHAPE_COUNT {
        first[shape + 1] = first[shape] + 3usize.pow(shape_squares(shape));
        shape += 1;
    }
    first
};
pub const ROWS: usize = FIRST_ROWS[SHAPE_COUNT] + COUNTS * COUNT_RANGE;
const _: () = assert!(ROWS <= 1 << 16);

/// A row number for each shape and side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Patterns([u16; LANES]);

const EMPTY_BOARD: Patterns = {
    let mut lanes = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        lanes[lane] = ((FIRST_ROWS[lane / SIDES] + FIRST_ROWS[lane / SIDES + 1]) / 2) as u16;
        lane += 1;
    }
    Patterns(lanes)
};

/// What one of the mover's discs on each square adds to each lane.
static DISC_STEPS: [Patterns; 64] = {
    let mut steps = [Patterns([0; LANES]); 64];
    let mut lane = 0;
    while lane < LANES {
        let names = SHAPES[lane / SIDES].as_bytes();
        let mut digit = 0;
        while 3 * digit < names.len() {
            let (mut x, mut y) = (names[3 * digit] - b'a', names[3 * digit + 1] - b'1');
            let mut turns = 0;
            while turns < lane % SIDES {
                (x, y, turns) = (7 - y, x, turns + 1);
            }
            steps[(8 * y + x) as usize].0[lane] = 3u16.pow(digit as u32);
            digit += 1;
        }
        lane += 1;
    }
    steps
};

impl Patterns {
    #[inline(always)]
    pub fn of(board: Board) -> Patterns {
        EMPTY_BOARD.add_discs(board.player, 1).add_discs(board.opponent, -1)
    }

    /// As the opponent sees them after the mover has played `square` and turned `flips`.
    #[inline(always)]
    pub fn after(self, square: Square, flips: u64) -> Patterns {
        self.add(&DISC_STEPS[square.index()], 1).add_discs(flips, 2).passed()
    }

    #[inline(always)]
    pub fn passed(self) -> Patterns {
        EMPTY_BOARD.add(&EMPTY_BOARD, 1).add(&self, -1)
    }

    /// The row of each side for each shape.
    #[inline(always)]
    pub fn rows(&self) -> &[[u16; SIDES]] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    fn add_discs(mut self, discs: u64, times: i16) -> Patterns {
        for square in squares(discs) {
            self = self.add(&DISC_STEPS[square.index()], times);
        }
        self
    }

    /// Compiles to one vector operation for every 16 lanes.
    #[inline(always)]
    fn add(mut self, other: &Patterns, times: i16) -> Patterns {
        for (lane, step) in self.0.iter_mut().zip(&other.0) {
            *lane = lane.wrapping_add(step.wrapping_mul(times as u16));
        }
        self
    }
}

#[inline(always)]
pub fn count_rows(board: Board, moves: u64, opponent_moves: u64) -> [u16; COUNTS] {
    let sets = [board.empty(), moves, opponent_moves];
    array::from_fn(|kind| {
        (FIRST_ROWS[SHAPE_COUNT] + kind * COUNT_RANGE) as u16 + sets[kind].count_ones() as u16
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Scanner;
    use crate::othello::model;

    #[test]
    fn a_row_is_its_shape_read_as_a_ternary_number() {
        let mut rng = fastrand::Rng::with_seed(20);
        for _ in 0..200 {
            let board = model::scattered_board(&mut rng);
            for (shape, names) in SHAPES.iter().enumerate() {
                let digits = Scanner::new(names).all_moves().unwrap().into_iter().rev().map(|mv| {
                    let bit = Square::at(mv.point().unwrap()).bit();
                    1 + usize::from(board.player & bit != 0) - usize::from(board.opponent & bit != 0)
                });
                let number = digits.fold(0, |number, digit| 3 * number + digit);
                assert_eq!(usize::from(Patterns::of(board).rows()[shape][0]), FIRST_ROWS[shape] + number);
            }
        }
    }

    #[test]
    fn updates_agree_with_reading_the_board_afresh() {
        let mut rng = fastrand::Rng::with_seed(21);
        for _ in 0..2000 {
            let board = model::scattered_board(&mut rng);
            let patterns = Patterns::of(board);
            assert_eq!(patterns.passed(), Patterns::of(board.passed()));
            for square in squares(model::moves(board)) {
                let flips = model::flips(board, square);
                assert_eq!(patterns.after(square, flips), Patterns::of(board.after(square, flips)));
            }
        }
    }
}
