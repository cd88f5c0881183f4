//! Staged move ordering: first the table's move, and then the others by the network's policy and their history.

use arrayvec::ArrayVec;

use super::history::MoveHistory;
use crate::base::tunable;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet, MAX_POINTS};
use crate::renju::eval::{Accumulator, log_of_sum};
use crate::renju::movegen;

const SLOTS: usize = MAX_POINTS.next_power_of_two();
/// The key of a move that has been given or ruled out.
const SPENT: i32 = i32::MIN;

tunable! {
    /// A point is lively if `4 * the mover's urgency + the enemy's urgency` is at least this.
    LIVELY_MIN_URGENCY = 52, 9;
    /// What a point gains, in the policy's unit, each time that the enemy refutes another move by playing there.
    REFUTATION_BONUS = 331, 200;
}

/// Which points are ranked.
#[derive(Clone, Copy)]
pub enum Candidates {
    Nearby,
    /// The nearby points that do something for either side. Asking the policy about the rest is not worth its time.
    Lively,
    Among(CellSet),
}

#[derive(Clone, Copy)]
pub struct RankedMove {
    pub cell: Cell,
    /// `-log2` of the probability that it is best: 0 for a certain move, and one `BIT` more for each halving.
    pub surprise: i32,
    /// That of the position's likeliest move.
    pub least_surprise: i32,
}

impl RankedMove {
    /// A move that is searched whatever the policy says of it.
    pub fn unranked(cell: Cell) -> RankedMove {
        RankedMove { cell, surprise: 0, least_surprise: 0 }
    }
}

pub struct MovePicker {
    /// Given first, unless `started` is set from the beginning. It is never given among the ranked moves.
    table_move: Option<Cell>,
    started: bool,
    candidates: Candidates,
    /// The moves are ranked only once the table's has failed.
    is_ranked: bool,
    cells: ArrayVec<Cell, MAX_POINTS>,
    /// `log odds * SLOTS + index` for each cell, so that one scan for the maximum finds the best and its index.
    keys: ArrayVec<i32, MAX_POINTS>,
    total_odds: i32,
    best_odds: i32,
    /// The enemy's answer to the last move given, until it has had its bonus.
    refutation: Option<Cell>,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(table_move: Option<Cell>, candidates: Candidates) -> MovePicker {
        let (cells, keys) = (ArrayVec::new(), ArrayVec::new());
        MovePicker {
            table_move,
            started: false,
            candidates,
            is_ranked: false,
            cells,
            keys,
            total_odds: 0,
            best_odds: 0,
            refutation: None,
        }
    }

    /// Gives every move but `cell`.
    pub fn excluding(cell: Cell, candidates: Candidates) -> MovePicker {
        MovePicker { started: true, ..MovePicker::new(Some(cell), candidates) }
    }

    /// Gives no more moves that are not among `defences`.
    pub fn narrow(&mut self, defences: CellSet) {
        for (key, &cell) in self.keys.iter_mut().zip(&self.cells) {
            if !defences.contains(cell) {
                *key = SPENT;
            }
        }
        self.candidates = Candidates::Among(defences);
    }

    /// The last move given has failed to the enemy's stone on `cell`, so that point is worth taking first.
    pub fn note_refutation(&mut self, cell: Cell) {
        self.refutation = Some(cell);
    }

    /// The next legal move.
    #[inline(always)]
    pub fn next(
        &mut self,
        board: &Board,
        accumulator: &mut Accumulator,
        history: &MoveHistory,
    ) -> Option<RankedMove> {
        if !std::mem::replace(&mut self.started, true)
            && let Some(cell) = self.table_move
        {
            return Some(RankedMove::unranked(cell));
        }
        if !std::mem::replace(&mut self.is_ranked, true) {
            self.rank(board, accumulator, history);
        }
        if let Some(refutation) = self.refutation.take()
            && let Some(slot) = self.cells.iter().position(|&cell| cell == refutation)
            && self.keys[slot] != SPENT
        {
            self.keys[slot] += *REFUTATION_BONUS * SLOTS as i32;
        }
        loop {
            let best = self.best_key();
            if best == SPENT {
                return None;
            }
            let slot = best.rem_euclid(SLOTS as i32) as usize;
            self.keys[slot] = SPENT;
            let cell = self.cells[slot];
            if Some(cell) != self.table_move && !board.is_foul(cell, board.turn()) {
                let [surprise, least_surprise] =
                    [odds_of(best), self.best_odds].map(|odds| (self.total_odds - odds).max(0));
                return Some(RankedMove { cell, surprise, least_surprise });
            }
        }
    }

    #[inline(always)]
    fn best_key(&self) -> i32 {
        self.keys.iter().fold(SPENT, |best, &key| best.max(key))
    }

    fn rank(&mut self, board: &Board, accumulator: &mut Accumulator, history: &MoveHistory) {
        let cells = match self.candidates {
            Candidates::Among(cells) => cells,
            Candidates::Nearby => movegen::nearby_points(board),
            Candidates::Lively => lively_points(board),
        };
        let bonus = history.bonuses(board);
        accumulator.policy(
            board,
            &cells,
            #[inline(always)]
            |cell, odds| {
                let odds = odds + bonus(cell);
                self.keys.push(odds * SLOTS as i32 + self.cells.len() as i32);
                self.cells.push(cell);
            },
        );
        self.total_odds = log_of_sum(self.keys.iter().map(|&key| odds_of(key)));
        self.best_odds = odds_of(self.best_key());
    }
}

/// All the nearby points, if none of them is lively.
#[inline(always)]
fn lively_points(board: &Board) -> CellSet {
    let nearby = movegen::nearby_points(board);
    let mut lively = CellSet::default();
    nearby.iter().for_each(|cell| {
        let urgency = |color| i32::from(board.point_value(cell, color).urgency);
        lively.toggle_if(cell, 4 * urgency(board.turn()) + urgency(!board.turn()) >= *LIVELY_MIN_URGENCY);
    });
    if lively == CellSet::default() { nearby } else { lively }
}

fn odds_of(key: i32) -> i32 {
    key.div_euclid(SLOTS as i32)
}
