//! One node of the principal variation search.
//!
//! Depth is in quarter plies. A score beyond `DECIDED` is `Score::WIN` less the plies from the root to
//! the five. Nothing is pruned while every move tried so far loses, so a loss is rarely imagined.

use arrayvec::ArrayVec;

use super::picker::{History, Picker};
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::eval::Threat;
use crate::renju::movegen;
use crate::renju::table::{Bound, Entry, Table};
use crate::renju::threat::{Scope, Start, Vcf, Verdict};
use crate::search::{Meter, Score, Shared, Stopped};

pub const PLY: i32 = 4;
pub const INFINITE: i32 = Score::WIN + 1;
pub const DECIDED: i32 = Score::WIN - 1000;

const MAX_PLY: usize = 160;
const NODES_PER_POLL: u64 = 32;
const VCF_FOURS: u32 = 12;
const VCF_NODES: u64 = 60;
/// Evaluation points that one ply of search is taken to be able to change.
const FUTILITY_PER_PLY: i32 = 45;

pub struct Searcher<'a> {
    pub board: Board,
    pub table: Table<'a>,
    pub meter: Meter<'a>,
    vcf: Vcf<'a>,
    history: Box<History>,
}

/// How much less depth a move gets for having `tried` others before it.
pub fn late_move_reduction(depth: i32, tried: usize) -> i32 {
    // Base-2 logarithms in eighths, from integers, so that every platform searches the same tree.
    let log = |n: u64| n.clamp(1, 255).pow(8).ilog2() as i32;
    log((depth / PLY).max(0) as u64) * log(tried as u64 + 1) * PLY / 256
}

impl<'a> Searcher<'a> {
    /// A searcher for the calling thread.
    pub fn new(board: Board, shared: Shared<'a>) -> Searcher<'a> {
        Searcher {
            board,
            table: Table(shared.storage.eighths(0..6)),
            meter: Meter::new(shared.control, NODES_PER_POLL),
            vcf: Vcf::new(shared.storage.eighths(7..8), Scope::Linked),
            history: Box::new(History::new()),
        }
    }

    /// The mover's score for `cell`, searched to `depth` after it. Unless it is `expected_best`, it must
    /// first beat `alpha` in a null window and with `reduction` less depth.
    pub fn score_move(
        &mut self,
        cell: Cell,
        depth: i32,
        reduction: i32,
        alpha: i32,
        beta: i32,
        expected_best: bool,
    ) -> Result<i32, Stopped> {
        self.table.prefetch(self.board.hash_after(cell));
        self.board.play(cell);
        let score = (|| {
            if !expected_best {
                let mut score = -self.node(depth - reduction, -alpha - 1, -alpha)?;
                if score > alpha && reduction > 0 && depth > 0 {
                    score = -self.node(depth, -alpha - 1, -alpha)?;
                }
                if score <= alpha || score >= beta {
                    return Ok(score);
                }
            }
            Ok(-self.node(depth, -beta, -alpha)?)
        })();
        self.board.undo();
        score
    }

    fn win_in(&self, plies: u32) -> i32 {
        Score::WIN - self.board.ply() as i32 - plies as i32
    }

    fn node(&mut self, mut depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        self.meter.count(1);
        if depth > 0 {
            self.meter.check()?;
        }
        let (mover, null_window) = (self.board.turn(), alpha + 1 == beta);

        // Fives and fours leave no choice.
        if self.board.has(mover, Threat::Five) {
            return Ok(self.win_in(1));
        }
        if self.board.has(!mover, Threat::Five) {
            return self.block_five(depth, alpha, beta);
        }
        if self.board.first_with(mover, Threat::OpenFour).is_some() {
            return Ok(self.win_in(3));
        }
        if self.win_in(3) <= alpha {
            return Ok(self.win_in(3));
        }
        if -self.win_in(4) >= beta {
            return Ok(-self.win_in(4));
        }

        let threat = self.board.first_with(!mover, Threat::OpenFour);
        let estimate = self.board.evaluate();
        if depth <= 0 || self.board.ply() >= MAX_PLY {
            return Ok(if estimate >= beta { estimate } else { self.vcf_score().unwrap_or(estimate) });
        }

        let entry = self.table.probe(self.board.hash());
        if null_window && let Some(score) = entry.and_then(|entry| self.table_cutoff(entry, depth, alpha)) {
            return Ok(score);
        }
        if let Some(score) = self.vcf_score().filter(|&score| score >= beta) {
            self.store(self.vcf.line().next().unwrap_or(Cell::PASS), score, depth, Bound::Lower);
            return Ok(score);
        }

        // Far from the window, a quiet position is trusted to stay there.
        if null_window && threat.is_none() && alpha.abs() < DECIDED {
            let margin = FUTILITY_PER_PLY * depth / PLY;
            if estimate - margin >= beta && !self.board.has(!mover, Threat::FourThree) {
                return Ok(estimate);
            }
            if estimate + 2 * margin + 2 * FUTILITY_PER_PLY <= alpha && depth <= 4 * PLY {
                return Ok(estimate);
            }
        }

        // With no move to try first, a shallower search now finds one for the next iteration.
        let table_move = entry.map(|entry| entry.best).filter(|&cell| cell != Cell::PASS);
        if table_move.is_none() && depth >= 4 * PLY {
            depth -= PLY / 2;
        }
        self.search_moves(Picker::new(table_move, threat), threat.is_some(), depth, alpha, beta)
    }

    /// A forced block costs no depth.
    fn block_five(&mut self, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let mut best = -self.win_in(2);
        for block in movegen::five_blocks(&self.board) {
            best = best.max(self.score_move(block, depth, 0, alpha.max(best), beta, true)?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }

    fn vcf_score(&mut self) -> Option<i32> {
        match self.vcf.search(&mut self.board, &mut self.meter, Start::Mover, VCF_FOURS, VCF_NODES) {
            Verdict::Win(plies) => Some(self.win_in(plies)),
            Verdict::None | Verdict::Unknown => None,
        }
    }

    fn search_moves(
        &mut self,
        mut picker: Picker,
        defending: bool,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let (mover, null_window, plies) = (self.board.turn(), alpha + 1 == beta, (depth + PLY - 1) / PLY);
        // Answers to a three are few, so they are searched deeper for the same cost.
        let next_depth = depth - if defending { PLY / 2 } else { PLY };
        let most_moves = (4 + 2 * plies + plies * plies / 4) as usize * if null_window { 1 } else { 2 };
        let mut failed = ArrayVec::<Cell, 16>::new();
        let (mut best, mut best_cell, mut tried) = (-INFINITE, Cell::PASS, 0);

        while let Some(cell) = picker.next(&self.board, &self.history) {
            if tried >= most_moves && best > -DECIDED {
                break;
            }
            let mut reduction = late_move_reduction(depth, tried);
            match self.board.threat(cell, mover) {
                // A four that makes nothing else only puts off the real question.
                Threat::Four if best > -DECIDED => reduction += PLY,
                Threat::None if !defending => {}
                _ => reduction /= 2,
            }
            if !null_window {
                reduction = reduction * 2 / 3;
            }
            let floor = alpha.max(best);
            let score = self.score_move(cell, next_depth, reduction, floor, beta, tried == 0)?;
            tried += 1;
            best = best.max(score);
            if score > floor {
                best_cell = cell;
            }
            if score >= beta {
                self.history.record_cutoff(&self.board, cell, &failed, plies);
                break;
            }
            let _ = failed.try_push(cell);
        }
        if tried == 0 {
            // No defence, or else nowhere left to play.
            return Ok(if defending { -self.win_in(4) } else { 0 });
        }

        // A stop also cuts the VCF searches below short, and their results must not be kept.
        self.meter.check()?;
        let bound = match best {
            _ if best >= beta => Bound::Lower,
            _ if best > alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        self.store(best_cell, best, depth, bound);
        Ok(best)
    }

    /// What to add to a score for the table, where distances count from the node and not the root.
    fn table_offset(&self, score: i32) -> i32 {
        if score.abs() >= DECIDED { score.signum() * self.board.ply() as i32 } else { 0 }
    }

    fn store(&self, best: Cell, score: i32, depth: i32, bound: Bound) {
        let score = (score + self.table_offset(score)) as i16;
        self.table.store(self.board.hash(), Entry { best, score, depth: depth as u8, bound });
    }

    fn table_cutoff(&self, entry: Entry, depth: i32, alpha: i32) -> Option<i32> {
        let score = i32::from(entry.score) - self.table_offset(entry.score.into());
        let (useful, decided) = match score > alpha {
            true => (entry.bound != Bound::Upper, score >= DECIDED),
            false => (entry.bound != Bound::Lower, score <= -DECIDED),
        };
        (useful && (decided || i32::from(entry.depth) >= depth)).then_some(score)
    }
}
