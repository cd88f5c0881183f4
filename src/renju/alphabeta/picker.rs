//! Move order at one node: the table's move, then the rest by the policy and their past success.

use arrayvec::ArrayVec;

use crate::base::{Color, tunable};
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell, CellSet, MOST_POINTS};
use crate::renju::eval::{BIT, Features};
use crate::renju::movegen;

tunable! {
    /// The most that history adds to a move's policy, and what it adds for having answered the last move.
    HISTORY_WEIGHT = 300, 80;
    ANSWER_BONUS = 200, 70;
}
const HISTORY_LIMIT: i32 = 4096;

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
        self.answers[board.turn().index()][board.last_moves()[0].index()] = best;
    }

    fn adjust(&mut self, color: Color, cell: Cell, change: i32) {
        // The pull towards zero keeps the value within the limit and lets old results fade.
        let value = &mut self.by_cell[color.index()][cell.index()];
        *value += (change - i32::from(*value) * change.abs() / HISTORY_LIMIT) as i16;
    }
}

#[derive(Clone, Copy)]
pub struct Pick {
    pub cell: Cell,
    /// How unlikely it is to be best: 0 for a certain move, and one `BIT` more for each halving.
    pub surprise: i32,
}

pub struct Picker {
    /// Not to be given again, and first unless `started`.
    table_move: Option<Cell>,
    started: bool,
    /// The answers to the enemy's threat, if there is one.
    defences: Option<CellSet>,
    /// Each move's odds above its cell index; `None` until the table's move has failed.
    ranked: Option<ArrayVec<i32, MOST_POINTS>>,
    total_odds: i32,
}

impl Picker {
    pub fn new(table_move: Option<Cell>, defences: Option<CellSet>) -> Picker {
        Picker { table_move, started: false, defences, ranked: None, total_odds: 0 }
    }

    pub fn without_table_move(self) -> Picker {
        Picker { started: true, ..self }
    }

    pub fn is_defending(&self) -> bool {
        self.defences.is_some()
    }

    /// Gives no more moves that are not among `defences`.
    pub fn narrow(&mut self, defences: CellSet) {
        self.ranked.iter_mut().for_each(|ranked| ranked.retain(|key| defences.contains(cell_of(*key))));
        self.defences = Some(defences);
    }

    /// The next legal move.
    #[inline(always)]
    pub fn next(&mut self, board: &Board, features: &mut Features, history: &History) -> Option<Pick> {
        if !std::mem::replace(&mut self.started, true)
            && let Some(cell) = self.table_move
        {
            return Some(Pick { cell, surprise: 0 });
        }
        if self.ranked.is_none() {
            self.rank(board, features, history);
        }
        let ranked = self.ranked.as_mut()?;
        loop {
            let best = ranked.iter().copied().max()?;
            ranked.swap_remove(ranked.iter().position(|&key| key == best)?);
            let cell = cell_of(best);
            if Some(cell) != self.table_move && !board.is_foul(cell, board.turn()) {
                return Some(Pick { cell, surprise: self.total_odds - odds_of(best) });
            }
        }
    }

    fn rank(&mut self, board: &Board, features: &mut Features, history: &History) {
        let cells = self.defences.unwrap_or_else(|| movegen::nearby_points(board));
        let successes = &history.by_cell[board.turn().index()];
        let answer = history.answers[board.turn().index()][board.last_moves()[0].index()];
        let ranked = self.ranked.insert(ArrayVec::new());
        let (history_weight, answer_bonus) = (*HISTORY_WEIGHT, *ANSWER_BONUS);
        features.policy(
            board,
            &cells,
            #[inline(always)]
            |cell, odds| {
                let past = i32::from(successes[cell.index()]) * history_weight / HISTORY_LIMIT;
                let odds = odds + past + if cell == answer { answer_bonus } else { 0 };
                ranked.push(odds * CELLS as i32 + cell.index() as i32);
            },
        );
        self.total_odds = log_of_sum(ranked.iter().map(|&key| odds_of(key)));
    }
}

fn cell_of(key: i32) -> Cell {
    Cell::from_index(key as usize % CELLS)
}

fn odds_of(key: i32) -> i32 {
    key.div_euclid(CELLS as i32)
}

/// The logarithm of the sum of the numbers with these logarithms, to a tenth of a bit. A float's bits are
/// nearly its logarithm, and unlike the library's functions that is the same on every platform.
fn log_of_sum(logs: impl Iterator<Item = i32> + Clone) -> i32 {
    const SHIFT: u32 = 23 - BIT.ilog2();
    let top = logs.clone().max().unwrap_or(0);
    let power =
        |log: i32| f32::from_bits((((127 + 16) * BIT + (log - top).max(-20 * BIT)) as u32) << SHIFT) as i32;
    top + ((logs.map(power).sum::<i32>().max(1) as f32).to_bits() >> SHIFT) as i32 - (127 + 16) * BIT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_equal_moves_are_two_bits_each_and_a_hopeless_one_adds_nothing() {
        assert_eq!(log_of_sum([-300; 4].into_iter()), -300 + 2 * BIT);
        assert_eq!(log_of_sum([700, -60 * BIT].into_iter()), 700);
    }
}
