//! What the search has learnt about moves in other parts of its tree, as a bonus to the policy.

use crate::base::tunable;
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell};
use crate::search::Depth;

tunable! {
    /// What a move gains if it was best the last time after the enemy's move.
    COUNTER_MOVE_BONUS = 260, 100;
    /// What it gains from a perfect record everywhere, and from the enemy's on the same point.
    RECORD_BONUS = 250, 200;
    ENEMY_RECORD_BONUS = 180, 200;
    /// Likewise from one with the same shapes, as a reply to the enemy's move, and with the same own threats.
    SHAPES_BONUS = 560, 200;
    REPLY_BONUS = 280, 200;
    THREATS_BONUS = 210, 200;
    /// How far each ply of a node's depth moves the records of its best move, and of those tried before.
    REWARD_PER_PLY = 650, 200;
    PENALTY_PER_PLY = 310, 100;
}

const PERFECT: i32 = 1 << 14;
/// The narrower records come up seldom, so they move so many times as fast.
const SHAPES_HASTE: i32 = 2;
const ROW_HASTE: i32 = 3;
const SHAPES_SLOTS: usize = 8 * CELLS;
/// Each circumstance has a row that starts at one of so many places. Rows overlap, to stay in the cache.
const ROW_STARTS: usize = 16 * CELLS;
/// Any odd number that scatters the rows.
const SCATTER: usize = 2467;

/// Records are within `PERFECT` of zero.
pub struct History {
    /// By the colour to move and the enemy's last move.
    counter_moves: [[Cell; CELLS]; 2],
    /// By colour and point.
    records: [[i16; CELLS]; 2],
    /// By colour, and the point with its shapes.
    by_shapes: [[i16; SHAPES_SLOTS]; 2],
    /// A row for each last move, and for each set of the mover's threats.
    replies: [i16; ROW_STARTS + CELLS],
    by_threats: [i16; ROW_STARTS + CELLS],
}

/// In `replies` and in `by_threats`.
#[inline(always)]
fn row_starts(board: &Board) -> [usize; 2] {
    let keys = [board.last_moves()[0].index(), board.threats_key(board.turn())];
    keys.map(|key| (2 * key + board.turn().index()) * SCATTER % ROW_STARTS)
}

/// Moves a record towards `goal`, by `share` of `PERFECT` but at most half the way.
fn shift(record: &mut i16, goal: i32, share: i32) {
    *record += ((goal - i32::from(*record)) * share.clamp(0, PERFECT / 2) / PERFECT) as i16;
}

impl History {
    pub fn new() -> History {
        History {
            counter_moves: [[Cell::PASS; CELLS]; 2],
            records: [[0; CELLS]; 2],
            by_shapes: [[0; _]; 2],
            replies: [0; _],
            by_threats: [0; _],
        }
    }

    /// Gives each of the mover's points its bonus, in the policy's unit.
    #[inline(always)]
    pub fn bonuses<'a>(&'a self, board: &'a Board) -> impl Fn(Cell) -> i32 + 'a {
        let mover = board.turn().index();
        let counter_move = self.counter_moves[mover][board.last_moves()[0].index()];
        let [reply_row, threats_row] = row_starts(board);
        let replies = &self.replies[reply_row..][..CELLS];
        let by_threats = &self.by_threats[threats_row..][..CELLS];
        #[inline(always)]
        move |cell| {
            let by_records = i32::from(self.records[mover][cell.index()]) * *RECORD_BONUS
                + i32::from(self.records[1 - mover][cell.index()]) * *ENEMY_RECORD_BONUS
                + i32::from(self.by_shapes[mover][board.shapes_key(cell) % SHAPES_SLOTS]) * *SHAPES_BONUS
                + i32::from(replies[cell.index()]) * *REPLY_BONUS
                + i32::from(by_threats[cell.index()]) * *THREATS_BONUS;
            let as_counter_move = if cell == counter_move { *COUNTER_MOVE_BONUS } else { 0 };
            (by_records >> PERFECT.ilog2()) + as_counter_move
        }
    }

    /// `best` was the best of the moves `tried`.
    pub fn learn(&mut self, board: &Board, depth: Depth, best: Cell, tried: &[Cell]) {
        let mover = board.turn().index();
        self.counter_moves[mover][board.last_moves()[0].index()] = best;
        let [reply_row, threats_row] = row_starts(board);
        for &cell in tried {
            let (goal, rate) =
                if cell == best { (PERFECT, *REWARD_PER_PLY) } else { (-PERFECT, *PENALTY_PER_PLY) };
            let share = depth.times(rate);
            shift(&mut self.records[mover][cell.index()], goal, share);
            shift(
                &mut self.by_shapes[mover][board.shapes_key(cell) % SHAPES_SLOTS],
                goal,
                SHAPES_HASTE * share,
            );
            shift(&mut self.replies[reply_row + cell.index()], goal, ROW_HASTE * share);
            shift(&mut self.by_threats[threats_row + cell.index()], goal, ROW_HASTE * share);
        }
    }
}
