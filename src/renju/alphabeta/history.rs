//! The history heuristic: a move that was best elsewhere in the tree gets a bonus on top of its policy.
//!
//! Keying these histories and the correction history by shapes too, and keeping them from move to
//! move, gained 28 Elo together with their tuning.

use super::correction::CorrectionHistory;
use crate::base::tunable;
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell};
use crate::search::Depth;

tunable! {
    /// The bonus of the counter move, which was best the last time after the enemy's move. In the policy's unit.
    COUNTER_MOVE_BONUS = 123, 100;
    /// The bonus for a full entry in each history, in the policy's unit.
    MAIN_HISTORY_BONUS = 273, 200;
    ENEMY_MAIN_HISTORY_BONUS = 210, 200;
    SHAPE_HISTORY_BONUS = 762, 200;
    CONTINUATION_HISTORY_BONUS = 196, 200;
    /// For each ply of depth, how far the best move's entries rise and the other moves' entries fall.
    HISTORY_REWARD_PER_PLY = 548, 200;
    HISTORY_MALUS_PER_PLY = 500, 100;
}

/// Entries lie between this and its negative.
const MAX_HISTORY: i32 = 1 << 14;
/// The narrower histories are updated seldom, so each update counts so many times.
const SHAPE_UPDATE_FACTOR: i32 = 2;
const ROW_UPDATE_FACTOR: i32 = 3;
const SHAPE_SLOTS: usize = 8 * CELLS;
/// A row has an entry for each point, and starts at one of so many places. Rows overlap, to stay in the cache.
const ROW_STARTS: usize = 16 * CELLS;
/// Any odd number that scatters the rows.
const SCATTER: usize = 2467;

/// What a search learns besides the table's entries. Most of it still holds at the game's next move.
pub struct Histories {
    pub(super) moves: MoveHistory,
    pub(super) correction: CorrectionHistory,
}

impl Histories {
    /// They take over 150 KB. Building them in a frame of their own keeps that off the search's stack.
    #[inline(never)]
    pub fn new() -> Box<Histories> {
        let moves = MoveHistory {
            counter_moves: [[Cell::PASS; _]; _],
            main: [[0; _]; _],
            shape: [[0; _]; _],
            continuation: [0; _],
        };
        Box::new(Histories { moves, correction: CorrectionHistory::new() })
    }
}

pub struct MoveHistory {
    /// By the colour to move and the enemy's last move.
    counter_moves: [[Cell; CELLS]; 2],
    /// The main (butterfly) history, by colour and point.
    main: [[i16; CELLS]; 2],
    /// By colour, and the point together with the shapes that a stone makes there.
    shape: [[i16; SHAPE_SLOTS]; 2],
    /// The continuation history has a row for each last move of the enemy.
    continuation: [i16; ROW_STARTS + CELLS],
}

/// Where the position's row starts in the continuation history.
#[inline(always)]
fn row_start(board: &Board) -> usize {
    (2 * board.last_moves()[0].index() + board.turn().index()) * SCATTER % ROW_STARTS
}

/// The gravity update: an entry moves `amount / MAX_HISTORY` of the way to `goal`, and at most half the way.
fn apply_gravity(entry: &mut i16, goal: i32, amount: i32) {
    *entry += ((goal - i32::from(*entry)) * amount.clamp(0, MAX_HISTORY / 2) / MAX_HISTORY) as i16;
}

impl MoveHistory {
    /// Gives each of the mover's points its bonus, in the policy's unit.
    #[inline(always)]
    pub fn bonuses<'a>(&'a self, board: &'a Board) -> impl Fn(Cell) -> i32 + 'a {
        let mover = board.turn().index();
        let counter_move = self.counter_moves[mover][board.last_moves()[0].index()];
        let continuation = &self.continuation[row_start(board)..][..CELLS];
        #[inline(always)]
        move |cell| {
            let weighted_sum = i32::from(self.main[mover][cell.index()]) * *MAIN_HISTORY_BONUS
                + i32::from(self.main[1 - mover][cell.index()]) * *ENEMY_MAIN_HISTORY_BONUS
                + i32::from(self.shape[mover][board.shapes_key(cell) % SHAPE_SLOTS]) * *SHAPE_HISTORY_BONUS
                + i32::from(continuation[cell.index()]) * *CONTINUATION_HISTORY_BONUS;
            let as_counter_move = if cell == counter_move { *COUNTER_MOVE_BONUS } else { 0 };
            (weighted_sum >> MAX_HISTORY.ilog2()) + as_counter_move
        }
    }

    /// `best` was the best of the moves `tried`.
    pub fn update(&mut self, board: &Board, depth: Depth, best: Cell, tried: &[Cell]) {
        let mover = board.turn().index();
        self.counter_moves[mover][board.last_moves()[0].index()] = best;
        let row = row_start(board);
        for &cell in tried {
            let (goal, amount) = if cell == best {
                (MAX_HISTORY, depth.times(*HISTORY_REWARD_PER_PLY))
            } else {
                (-MAX_HISTORY, depth.times(*HISTORY_MALUS_PER_PLY))
            };
            let (point, shape_slot) = (cell.index(), board.shapes_key(cell) % SHAPE_SLOTS);
            apply_gravity(&mut self.main[mover][point], goal, amount);
            apply_gravity(&mut self.shape[mover][shape_slot], goal, SHAPE_UPDATE_FACTOR * amount);
            apply_gravity(&mut self.continuation[row + point], goal, ROW_UPDATE_FACTOR * amount);
        }
    }
}
