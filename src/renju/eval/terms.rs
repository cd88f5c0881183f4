//! The policy's single numbers, laid out so that a point costs four look-ups.

use super::inputs::nearness;
use super::layout::Layout;
use super::weights::Weights;
use crate::base::Color;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, GRID};
use crate::renju::point::CODES;
use crate::renju::rule::Rule;

/// Each difference along an axis has a place of its own in a grid twice as wide.
const SPAN: usize = 2 * GRID;
const CODE_SLOTS: usize = CODES.next_power_of_two();

type ByOffset = [i16; SPAN * SPAN];

pub struct PolicyTerms {
    /// By the colour to move, and then for it and for the enemy.
    codes: [[[i16; CODE_SLOTS]; 2]; 2],
    /// From the last move, and from the one before.
    nearness: [ByOffset; 2],
}

#[inline(always)]
fn widened(cell: Cell) -> usize {
    cell.y() * SPAN + cell.x()
}

impl PolicyTerms {
    pub fn new(weights: &Weights, layout: &Layout, rule: Rule) -> Box<PolicyTerms> {
        let numbers = weights.vectors.as_flattened();
        let mut terms = Box::new(PolicyTerms { codes: [[[0; _]; 2]; 2], nearness: [[0; _]; 2] });
        for mover in Color::BOTH {
            for (table, first) in terms.codes[mover.index()].iter_mut().zip(layout.code_terms(rule, mover)) {
                table[..CODES].copy_from_slice(&numbers[first..][..CODES]);
            }
        }
        for (table, first) in terms.nearness.iter_mut().zip(layout.nearness_terms()) {
            for (place, term) in table.iter_mut().enumerate() {
                *term =
                    numbers[first + nearness((place % SPAN).abs_diff(GRID), (place / SPAN).abs_diff(GRID))];
            }
        }
        terms
    }

    /// Gives each point the sum of its terms, in the unit of the weights.
    #[inline(always)]
    pub fn on<'a>(&'a self, board: &'a Board) -> impl Fn(Cell) -> i32 + 'a {
        /// No point is nearer to a pass than another.
        static FROM_A_PASS: ByOffset = [0; _];
        let mover = board.turn();
        let [own, enemy] = &self.codes[mover.index()];
        let last_moves = board.last_moves();
        let tables =
            [0, 1].map(|age| if last_moves[age] == Cell::PASS { &FROM_A_PASS } else { &self.nearness[age] });
        let origins = last_moves.map(|cell| GRID * SPAN + GRID - widened(cell));
        #[inline(always)]
        move |cell| {
            let code = |color| usize::from(board.point_value(cell, color).code) % CODE_SLOTS;
            let near = |age: usize| tables[age][(origins[age] + widened(cell)) % (SPAN * SPAN)];
            i32::from(own[code(mover)])
                + i32::from(enemy[code(!mover)])
                + i32::from(near(0))
                + i32::from(near(1))
        }
    }
}
