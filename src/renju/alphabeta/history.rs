//! What the search has learnt about moves in other parts of its tree, as a bonus to the policy.

use crate::base::tunable;
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell};
use crate::search::Depth;

tunable! {
    /// What a move gains if it was best the last time after the enemy's move.
    COUNTER_MOVE_BONUS = 330, 100;
    /// What it gains from a perfect record everywhere, and from one as a reply to the enemy's move.
    RECORD_BONUS = 380, 200;
    REPLY_BONUS = 500, 200;
    /// How far each ply of a node's depth moves the records of its best move, and of those tried before.
    REWARD_PER_PLY = 650, 200;
    PENALTY_PER_PLY = 200, 100;
}

const PERFECT: i32 = 1 << 14;
/// The same reply comes up seldom, so its record moves so many times as fast.
const REPLY_HASTE: i32 = 3;
/// Each move's replies have a row that starts at one of so many places. Rows overlap, to stay in the cache.
const ROW_STARTS: usize = 16 * CELLS;
/// Any odd number that scatters the rows.
const SCATTER: usize = 2467;

/// Records are within `PERFECT` of zero.
pub struct History {
    /// By the colour to move and the enemy's last move.
    counter_moves: [[Cell; CELLS]; 2],
    /// By colour and point.
    records: [[i16; CELLS]; 2],
    replies: [i16; ROW_STARTS + CELLS],
}

fn row_start(board: &Board) -> usize {
    (2 * board.last_moves()[0].index() + board.turn().index()) * SCATTER % ROW_STARTS
}

/// Moves a record towards `goal`, by `share` of `PERFECT` but at most half the way.
fn shift(record: &mut i16, goal: i32, share: i32) {
    *record += ((goal - i32::from(*record)) * share.clamp(0, PERFECT / 2) / PERFECT) as i16;
}

impl History {
    pub fn new() -> History {
        History { counter_moves: [[Cell::PASS; CELLS]; 2], records: [[0; CELLS]; 2], replies: [0; _] }
    }

    /// Gives each of the mover's points its bonus, in the policy's unit.
    #[inline(always)]
    pub fn bonuses<'a>(&'a self, board: &Board) -> impl Fn(Cell) -> i32 + 'a {
        let mover = board.turn().index();
        let counter_move = self.counter_moves[mover][board.last_moves()[0].index()];
        let records = &self.records[mover];
        let replies = &self.replies[row_start(board)..][..CELLS];
        #[inline(always)]
        move |cell| {
            let by_record = i32::from(records[cell.index()]) * *RECORD_BONUS;
            let by_reply = i32::from(replies[cell.index()]) * *REPLY_BONUS;
            let as_counter_move = if cell == counter_move { *COUNTER_MOVE_BONUS } else { 0 };
            ((by_record + by_reply) >> PERFECT.ilog2()) + as_counter_move
        }
    }

    /// `best` was the best of the moves `tried`.
    pub fn learn(&mut self, board: &Board, depth: Depth, best: Cell, tried: &[Cell]) {
        let mover = board.turn().index();
        self.counter_moves[mover][board.last_moves()[0].index()] = best;
        for &cell in tried {
            let (goal, rate) =
                if cell == best { (PERFECT, *REWARD_PER_PLY) } else { (-PERFECT, *PENALTY_PER_PLY) };
            let share = depth.times(rate);
            shift(&mut self.records[mover][cell.index()], goal, share);
            shift(&mut self.replies[row_start(board) + cell.index()], goal, REPLY_HASTE * share);
        }
    }
}
