//! Move order at one node: the table's move, then the rest by the policy.

use arrayvec::ArrayVec;

use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell, CellSet, MOST_POINTS};
use crate::renju::eval::{Accumulator, BIT};
use crate::renju::movegen;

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
    pub fn next(&mut self, board: &Board, accumulator: &mut Accumulator) -> Option<Pick> {
        if !std::mem::replace(&mut self.started, true)
            && let Some(cell) = self.table_move
        {
            return Some(Pick { cell, surprise: 0 });
        }
        if self.ranked.is_none() {
            self.rank(board, accumulator);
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

    fn rank(&mut self, board: &Board, accumulator: &mut Accumulator) {
        let cells = self.defences.unwrap_or_else(|| movegen::nearby_points(board));
        let ranked = self.ranked.insert(ArrayVec::new());
        accumulator.policy(
            board,
            &cells,
            #[inline(always)]
            |cell, odds| ranked.push(odds * CELLS as i32 + cell.index() as i32),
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
