//! Where each of the network's parameters is in one list of vectors, for the weights file and the trainer.
//!
//! 1. At each empty point, each colour's view of each of the four lines selects a row. Half of a row says
//!    what the line means to its owner, and half what it means to the enemy.
//! 2. A point's eight rows are summed and rectified, and the points are summed over the board.
//! 3. That total and the threats on the board feed a hidden layer, which gives the value.
//! 4. The hidden layer also gives weights for a point's rectified sum. With tables over the point's shapes
//!    and its distance from the last moves, they give the policy.
//!
//! Nothing depends on where a point is or which way a line runs, so all eight symmetries give one answer,
//! and one network serves every size. Values and policies are logarithms to base 2.

use super::view::{VIEWS, View};
use crate::base::Color;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, Direction};
use crate::renju::pattern::Shape;
use crate::renju::point::{CODES, Threat};
use crate::renju::rule::Rule;

pub const WIDTH: usize = 32;
/// A point's sum must pass this to count, so that the empty parts of a board add nothing.
pub const THRESHOLD: f32 = 0.25;
pub const LARGEST_ACTIVATION: f32 = 4.0;
/// The board's total is divided by this.
pub const TOTAL_SCALE: i32 = 8;

/// A rule set as one colour has it: Renju is two.
const SIDES: usize = Rule::ALL.len() + 1;
const SHAPES: usize = 16;
const FLAGGED: [Threat; 6] =
    [Threat::DoubleThree, Threat::Foul, Threat::Four, Threat::FourPlus, Threat::FourThree, Threat::OpenFour];
pub const FLAGS: usize = 2 * FLAGGED.len();

/// The parts of a head, of which each side has its own for when it is to move.
pub const HIDDEN_COLUMNS: usize = 0;
pub const HIDDEN_BIAS: usize = HIDDEN_COLUMNS + WIDTH;
pub const FLAG_ROWS: usize = HIDDEN_BIAS + 1;
pub const POLICY_COLUMNS: usize = FLAG_ROWS + FLAGS;
pub const POLICY_BIAS: usize = POLICY_COLUMNS + WIDTH;
pub const VALUE_WEIGHTS: usize = POLICY_BIAS + 1;
const HEAD: usize = VALUE_WEIGHTS + 1;

const CODE_VECTORS: usize = CODES.div_ceil(WIDTH);
/// Distances along an axis are told apart up to this.
const FARTHEST: usize = 6;

/// Tables of one shape, which the trainer fits as one that they share plus what each adds to it.
#[derive(Clone, Copy)]
pub struct Family {
    pub first: usize,
    pub tables: usize,
    pub length: usize,
}

impl Family {
    const fn then(self, tables: usize, length: usize) -> Family {
        Family { first: self.first + self.tables * self.length, tables, length }
    }

    #[inline(always)]
    const fn table(self, table: usize) -> usize {
        self.first + table * self.length
    }
}

const VIEW_ROWS: Family = Family { first: 0, tables: 2, length: VIEWS };
pub const SHAPE_ROWS: Family = VIEW_ROWS.then(2 * SIDES, SHAPES);
pub const HEADS: Family = SHAPE_ROWS.then(SIDES, HEAD);
const OWN_CODES: Family = HEADS.then(3, CODE_VECTORS);
const ENEMY_CODES: Family = OWN_CODES.then(3, CODE_VECTORS);
const NEARNESS: Family = ENEMY_CODES.then(1, 2);
pub const FAMILIES: [Family; 6] = [VIEW_ROWS, SHAPE_ROWS, HEADS, OWN_CODES, ENEMY_CODES, NEARNESS];
pub const VECTORS: usize = NEARNESS.then(0, 0).first;

fn side(rule: Rule, color: Color) -> usize {
    if rule.has_fouls(color) { SIDES - 1 } else { rule as usize }
}

/// The two vectors whose sum is a line's row; none if the line is of no use to `color`.
#[inline(always)]
pub fn row(rule: Rule, color: Color, direction: Direction, view: View, shape: Shape) -> Option<[usize; 2]> {
    let diagonal = usize::from(direction.is_diagonal());
    (view.has_stones() && shape != Shape::Dead).then(|| {
        [
            VIEW_ROWS.table(diagonal) + view.unordered(),
            SHAPE_ROWS.table(2 * side(rule, color) + diagonal) + shape as usize,
        ]
    })
}

pub fn head(rule: Rule, mover: Color) -> usize {
    HEADS.table(side(rule, mover))
}

/// The rows for the threats that the mover and the enemy can make.
#[inline(always)]
pub fn flags(board: &Board) -> impl Iterator<Item = usize> {
    let colors = [board.turn(), !board.turn()];
    (0..FLAGS).filter(move |flag| board.has(colors[flag / FLAGGED.len()], FLAGGED[flag % FLAGGED.len()]))
}

/// Finds the single parameters that add to a point's policy.
pub struct PolicyTerms<'a> {
    board: &'a Board,
    codes: [usize; 2],
    last_moves: [Cell; 2],
}

impl<'a> PolicyTerms<'a> {
    /// `last_moves` has the latest first.
    #[inline(always)]
    pub fn new(board: &'a Board, last_moves: [Cell; 2]) -> PolicyTerms<'a> {
        let (rule, mover) = (board.lines().rule, board.turn());
        let fouls = usize::from(rule.has_fouls(mover)) + 2 * usize::from(rule.has_fouls(!mover));
        PolicyTerms {
            board,
            codes: [OWN_CODES, ENEMY_CODES].map(|family| WIDTH * family.table(fouls)),
            last_moves,
        }
    }

    /// Counted in numbers, not vectors.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> [usize; 4] {
        let code = |color| usize::from(self.board.point_value(cell, color).code);
        let nearness = |age: usize| {
            let other = self.last_moves[age];
            let (dx, dy) =
                (cell.x().abs_diff(other.x()).min(FARTHEST), cell.y().abs_diff(other.y()).min(FARTHEST));
            let place = if other == Cell::PASS { 0 } else { dx.max(dy) * (dx.max(dy) + 1) / 2 + dx.min(dy) };
            WIDTH * (NEARNESS.first + age) + place
        };
        [
            self.codes[0] + code(self.board.turn()),
            self.codes[1] + code(!self.board.turn()),
            nearness(0),
            nearness(1),
        ]
    }
}

/// A vector as the other colour sees it.
#[inline(always)]
pub fn swapped<T: Copy>(vector: [T; WIDTH]) -> [T; WIDTH] {
    std::array::from_fn(|lane| vector[(lane + WIDTH / 2) % WIDTH])
}
