//! A node's moves: which are searched, and how deep.
//!
//! Nothing is pruned while every move tried so far loses, so a loss is rarely imagined.

use arrayvec::ArrayVec;

use super::node::{DECIDED, INFINITE, PLY, Searcher, Window};
use super::picker::{Pick, Picker};
use crate::base::tunable;
use crate::renju::cell::Cell;
use crate::renju::eval::BIT;
use crate::renju::point::Threat;
use crate::search::Stopped;

tunable! {
    /// The depth that an answer to a threat costs. They are few, so they can be searched deeper.
    DEFENCE_COST = 3, 1;
    /// The moves that a node tries, in sixteenths: so many, and so many more for each ply.
    MOVES_BASE = 31, 14;
    MOVES_PER_PLY = 28, 8;
    /// Likewise for the most surprise that a move may have.
    SURPRISE_BASE = 886, 150;
    SURPRISE_PER_PLY = 188, 40;
    /// Reductions, in 256ths of a ply: by the logarithms of depth and rank, and for each bit of surprise.
    REDUCTION_BASE = -64, 50;
    LATE_REDUCTION = 43, 10;
    SURPRISE_REDUCTION = 79, 15;
    /// A four that makes nothing else only puts off the real question.
    BARE_FOUR_REDUCTION = 67, 70;
    /// The percentage of a reduction that applies on the principal variation, and in defence.
    PRINCIPAL_PERCENT = 82, 10;
    DEFENCE_PERCENT = 76, 12;
}

const MOST_PUT_OFF: usize = 16;

/// Base-2 logarithms in eighths, from integers, so that every platform searches the same tree.
const LOGS: [u8; 256] = {
    let (mut logs, mut number) = ([0; 256], 1);
    while number < 256 {
        logs[number] = (number as u64).pow(8).ilog2() as u8;
        number += 1;
    }
    logs
};

struct Best {
    score: i32,
    cell: Cell,
}

impl Searcher<'_> {
    /// How much less depth a move gets at first, having `tried` others before it.
    pub fn reduction(&self, pick: Pick, depth: i32, tried: usize, window: Window, defending: bool) -> i32 {
        let log = |number: usize| i32::from(LOGS[number.min(255)]);
        let is_bare_four = self.board.threat(pick.cell, self.board.turn()) == Threat::Four;
        let mut reduction = *REDUCTION_BASE
            + *LATE_REDUCTION * log((depth / PLY).max(0) as usize) * log(tried + 1) / 64
            + *SURPRISE_REDUCTION * pick.surprise / BIT
            + if is_bare_four { *BARE_FOUR_REDUCTION } else { 0 };
        if !window.is_null() {
            reduction = reduction * *PRINCIPAL_PERCENT / 100;
        }
        if defending {
            reduction = reduction * *DEFENCE_PERCENT / 100;
        }
        reduction.max(0) * PLY / 256
    }

    /// The best score, and its move if that beats the window's floor. `loss` is the score of the moves that the
    /// picker leaves out.
    pub(super) fn search_moves(
        &mut self,
        mut picker: Picker,
        depth: i32,
        window: Window,
        loss: i32,
    ) -> Result<(i32, Cell), Stopped> {
        let defending = picker.is_defending();
        let next_depth = depth - if defending { (*DEFENCE_COST).max(1) } else { PLY };
        let breadth = depth + if window.is_null() { 0 } else { 2 * PLY };
        let most_moves = ((*MOVES_BASE + *MOVES_PER_PLY * breadth / PLY) / 16) as usize;
        let most_surprise = *SURPRISE_BASE + *SURPRISE_PER_PLY * breadth / PLY;
        let mut best = Best { score: loss, cell: Cell::PASS };
        let (mut tried, mut put_off) = (0, ArrayVec::<_, MOST_PUT_OFF>::new());

        while best.score < window.beta
            && let Some(pick) = picker.next(&self.board, &mut self.accumulator)
        {
            let has_way_out = best.score > -DECIDED;
            if has_way_out && (tried >= most_moves || pick.surprise > most_surprise) {
                break;
            }
            let reduction = (tried > 0).then(|| self.reduction(pick, depth, tried, window, defending));
            tried += 1;
            if has_way_out && !put_off.is_full() && self.team.is_taken(&self.board, pick.cell, next_depth) {
                put_off.push((pick.cell, reduction));
                continue;
            }
            self.try_move(&mut best, pick.cell, next_depth, reduction, window)?;
            // Two losses suggest a threat, and then most of the other moves need no search.
            if tried == 2
                && best.score <= -DECIDED
                && !defending
                && let Some(menace) = self.menace()
            {
                picker.narrow(menace.defences);
                best.score = best.score.max(menace.loss);
            }
        }
        for &(cell, reduction) in &put_off {
            if best.score < window.beta {
                self.try_move(&mut best, cell, next_depth, reduction, window)?;
            }
        }
        // With no move and no threat, there is nowhere left to play.
        Ok((if best.score == -INFINITE { 0 } else { best.score }, best.cell))
    }

    fn try_move(
        &mut self,
        best: &mut Best,
        cell: Cell,
        depth: i32,
        reduction: Option<i32>,
        window: Window,
    ) -> Result<(), Stopped> {
        let rest = Window { alpha: window.alpha.max(best.score), ..window };
        let score = self.score_move(cell, depth, reduction, rest)?;
        best.score = best.score.max(score);
        if score > rest.alpha {
            best.cell = cell;
        }
        Ok(())
    }
}
