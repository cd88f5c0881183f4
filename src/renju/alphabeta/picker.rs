//! Move order at one node: the table's move, then the rest by their shapes and their past success.

use arrayvec::ArrayVec;

use crate::base::Color;
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell, MOST_POINTS};
use crate::renju::movegen;

const HISTORY_LIMIT: i32 = 4096;

/// How promising a move looks from the shapes that it makes and the enemy's that it spoils.
#[inline(always)]
pub fn urgency(board: &Board, cell: Cell) -> i32 {
    let of = |color| i32::from(board.point_value(cell, color).urgency);
    4 * of(board.turn()) + 3 * of(!board.turn())
}

/// What has caused cutoffs so far in this search.
pub struct History {
    by_cell: [[i16; CELLS]; 2],
    /// The last good answer to each move.
    answers: [[Cell; CELLS]; 2],
}

impl History {
    pub fn new() -> History {
        History { by_cell: [[0; CELLS]; 2], answers: [[Cell::PASS; CELLS]; 2] }
    }

    /// Credits the move that cut, and debits those tried before it.
    pub fn record_cutoff(&mut self, board: &Board, best: Cell, tried: &[Cell], plies: i32) {
        let bonus = (plies * plies * 8).min(HISTORY_LIMIT / 4);
        self.adjust(board.turn(), best, bonus);
        tried.iter().for_each(|&cell| self.adjust(board.turn(), cell, -bonus));
        self.answers[board.turn().index()][board.last_move().index()] = best;
    }

    fn adjust(&mut self, color: Color, cell: Cell, change: i32) {
        // The pull towards zero keeps the value within the limit and lets old results fade.
        let value = &mut self.by_cell[color.index()][cell.index()];
        *value += (change - i32::from(*value) * change.abs() / HISTORY_LIMIT) as i16;
    }
}

pub struct Picker {
    table_move: Option<Cell>,
    /// The enemy's coming open four, if there is one to answer.
    threat: Option<Cell>,
    started: bool,
    /// Each move's priority above its cell index; `None` until the table's move has failed.
    ranked: Option<ArrayVec<i32, MOST_POINTS>>,
}

impl Picker {
    pub fn new(table_move: Option<Cell>, threat: Option<Cell>) -> Picker {
        Picker { table_move, threat, started: false, ranked: None }
    }

    /// The next legal move.
    pub fn next(&mut self, board: &Board, history: &History) -> Option<Cell> {
        if !std::mem::replace(&mut self.started, true)
            && let Some(cell) = self.table_move.filter(|&cell| board.is_legal(cell))
        {
            return Some(cell);
        }
        if self.ranked.is_none() {
            rank(board, history, self.threat, self.ranked.insert(ArrayVec::new()));
        }
        let ranked = self.ranked.as_mut()?;
        loop {
            let best = ranked.iter().copied().max()?;
            ranked.swap_remove(ranked.iter().position(|&key| key == best)?);
            let cell = Cell::from_index(best as usize % CELLS);
            if Some(cell) != self.table_move && !board.is_foul(cell, board.turn()) {
                return Some(cell);
            }
        }
    }
}

fn rank(board: &Board, history: &History, threat: Option<Cell>, ranked: &mut ArrayVec<i32, MOST_POINTS>) {
    let cells =
        threat.map_or_else(|| movegen::nearby_points(board), |cell| movegen::three_defences(board, cell));
    let successes = &history.by_cell[board.turn().index()];
    let answer = history.answers[board.turn().index()][board.last_move().index()];
    cells.iter().for_each(|cell| {
        let priority = urgency(board, cell)
            + i32::from(successes[cell.index()]) / 48
            + if cell == answer { 80 } else { 0 };
        ranked.push(priority * CELLS as i32 + cell.index() as i32);
    });
}
