//! One node of the principal variation search, up to its moves.
//!
//! Depth is in eighths of a ply. A score beyond `DECIDED` is `Score::WIN.points()` less the plies from the root to
//! the five.

use super::picker::Picker;
use super::team::Team;
use crate::base::{Score, tunable};
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet};
use crate::renju::eval::Accumulator;
use crate::renju::movegen;
use crate::renju::point::Threat;
use crate::renju::table::{Bound, Entry, Table};
use crate::renju::threat::{Scope, Start, Vcf, Zone};
use crate::search::{NodeCounter, Shared, Stopped};

pub const PLY: i32 = 8;
pub const INFINITE: i32 = Score::WIN.points() + 1;
pub const DECIDED: i32 = Score::DECIDED.points();

const MAX_PLY: usize = 160;
const NODES_PER_POLL: u64 = 32;
const VCF_FOURS: u32 = 12;
/// The table keeps depth in coarser steps, so that it fits a byte.
const TABLE_STEP: i32 = 2;

tunable! {
    VCF_NODES = 65, 15;
    /// A node is cut if its estimate is above the window by this much, and this much for each ply.
    FUTILITY_BASE = 8, 20;
    FUTILITY_PER_PLY = 60, 12;
    /// The depth lost by a node that looks good enough as it stands, and by one that the table has no move for.
    FAIL_HIGH_REDUCTION = 4, 2;
    UNKNOWN_REDUCTION = 4, 2;
}

pub struct Searcher<'a> {
    pub board: Board,
    pub table: Table<'a>,
    pub counter: NodeCounter<'a>,
    pub accumulator: Accumulator<'a>,
    pub team: &'a Team,
    vcf: Vcf<'a>,
}

#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub fn above(alpha: i32) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    pub fn is_null(self) -> bool {
        self.alpha + 1 == self.beta
    }

    fn reversed(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The moves that may stop a win by fours, and the score of the others.
pub struct Menace {
    pub defences: CellSet,
    pub loss: i32,
}

impl<'a> Searcher<'a> {
    /// A searcher for the calling thread.
    pub fn new(
        board: Board,
        accumulator: Accumulator<'a>,
        shared: Shared<'a>,
        team: &'a Team,
    ) -> Searcher<'a> {
        Searcher {
            board,
            accumulator,
            team,
            table: Table(shared.storage.eighths(0..6)),
            counter: NodeCounter::new(shared.control, NODES_PER_POLL),
            vcf: Vcf::new(shared.storage.eighths(7..8), Scope::Linked),
        }
    }

    /// The mover's score for `cell`, searched to `depth` after it. With a `reduction`, even of nothing, it
    /// must first beat the window's floor in a null window and with that much less depth.
    pub fn score_move(
        &mut self,
        cell: Cell,
        depth: i32,
        reduction: Option<i32>,
        window: Window,
    ) -> Result<i32, Stopped> {
        let hash = self.board.hash_after(cell);
        self.table.prefetch(hash);
        let _visit = self.team.visit(hash, depth);
        self.board.play(cell);
        let score = (|| {
            if let Some(reduction) = reduction {
                let test = Window::above(window.alpha).reversed();
                let mut score = -self.node(depth - reduction, test)?;
                if score > window.alpha && reduction > 0 && depth > 0 {
                    score = -self.node(depth, test)?;
                }
                if score <= window.alpha || score >= window.beta {
                    return Ok(score);
                }
            }
            Ok(-self.node(depth, window.reversed())?)
        })();
        self.board.undo();
        self.accumulator.retract(&self.board);
        score
    }

    fn win_in(&self, plies: u32) -> i32 {
        Score::WIN.points() - self.board.ply() as i32 - plies as i32
    }

    fn node(&mut self, mut depth: i32, window: Window) -> Result<i32, Stopped> {
        self.counter.count(1);
        if depth > 0 {
            self.counter.check()?;
        }
        let (mover, Window { alpha, beta }) = (self.board.turn(), window);

        // Fives and fours leave no choice.
        if self.board.has(mover, Threat::Five) {
            return Ok(self.win_in(1));
        }
        if self.board.has(!mover, Threat::Five) {
            return self.block_five(depth, window);
        }
        if self.board.first_with(mover, Threat::OpenFour).is_some() || self.win_in(3) <= alpha {
            return Ok(self.win_in(3));
        }
        if -self.win_in(4) >= beta {
            return Ok(-self.win_in(4));
        }
        if depth <= 0 || self.board.ply() >= MAX_PLY {
            let estimate = self.accumulator.evaluate(&self.board);
            return Ok(if estimate >= beta { estimate } else { self.vcf_score().unwrap_or(estimate) });
        }

        let entry = self.probe();
        if window.is_null()
            && let Some(score) = entry.and_then(|entry| table_cutoff(entry, depth, alpha))
        {
            return Ok(score);
        }

        // Far above the window, a position is trusted to stay there.
        let estimate = self.accumulator.evaluate(&self.board);
        let may_prune = window.is_null() && alpha.abs() < DECIDED;
        let is_calm = !self.board.has(!mover, Threat::OpenFour) && !self.board.has(!mover, Threat::FourThree);
        if may_prune && is_calm && estimate - *FUTILITY_BASE - *FUTILITY_PER_PLY * depth / PLY >= beta {
            return Ok(estimate);
        }
        if let Some(score) = self.vcf_score().filter(|&score| score >= beta) {
            self.store(self.vcf.line().next().unwrap_or(Cell::PASS), score, depth, Bound::Lower);
            return Ok(score);
        }

        let table_move = entry.map(|entry| entry.best).filter(|&cell| self.board.is_legal(cell));
        let full_depth = depth;
        if depth >= 3 * PLY {
            depth -= if table_move.is_none() { *UNKNOWN_REDUCTION } else { 0 };
            depth -= if may_prune && is_calm && estimate >= beta { *FAIL_HIGH_REDUCTION } else { 0 };
        }
        let menace = if is_calm { None } else { self.menace() };
        let loss = menace.as_ref().map_or(-INFINITE, |menace| menace.loss);
        let picker = Picker::new(table_move, menace.map(|menace| menace.defences));
        let (best, best_cell) = self.search_moves(picker, depth, window, loss)?;
        // A stop also cuts the VCF searches below short, and their results must not be kept.
        self.counter.check()?;
        let bound = match best {
            _ if best >= beta => Bound::Lower,
            _ if best > alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        self.store(best_cell, best, full_depth, bound);
        Ok(best)
    }

    /// A forced block costs no depth.
    fn block_five(&mut self, depth: i32, window: Window) -> Result<i32, Stopped> {
        let mut best = -self.win_in(2);
        for block in movegen::five_blocks(&self.board) {
            if best < window.beta {
                best = best.max(self.score_move(
                    block,
                    depth,
                    None,
                    Window { alpha: window.alpha.max(best), ..window },
                )?);
            }
        }
        Ok(best)
    }

    fn vcf_score(&mut self) -> Option<i32> {
        let verdict =
            self.vcf.search(&mut self.board, &mut self.counter, Start::Mover, VCF_FOURS, *VCF_NODES as u64);
        verdict.plies().map(|plies| self.win_in(plies))
    }

    /// The enemy's win by fours after a pass, if one is found.
    pub(super) fn menace(&mut self) -> Option<Menace> {
        if let Some(threat) = self.board.first_with(!self.board.turn(), Threat::OpenFour) {
            return Some(Menace {
                defences: movegen::three_defences(&self.board, threat),
                loss: -self.win_in(4),
            });
        }
        let (mut zone, limits) = (Zone::new(&self.board), (VCF_FOURS, *VCF_NODES as u64));
        let plies = self
            .vcf
            .deepen(&mut self.board, &mut self.counter, Start::AfterPass, limits, Some(&mut zone))
            .plies()?;
        Some(Menace { defences: zone.0 & *self.board.empty_cells(), loss: -self.win_in(plies + 1) })
    }

    /// What to add to a score for the table, where distances count from the node and not the root.
    fn table_offset(&self, score: i32) -> i32 {
        if score.abs() >= DECIDED { score.signum() * self.board.ply() as i32 } else { 0 }
    }

    fn store(&self, best: Cell, score: i32, depth: i32, bound: Bound) {
        let (score, depth) =
            ((score + self.table_offset(score)) as i16, ((depth + 1) / TABLE_STEP).min(255) as u8);
        self.table.store(self.board.hash(), Entry { best, score, depth, bound });
    }

    fn probe(&self) -> Option<Entry> {
        let entry = self.table.probe(self.board.hash())?;
        Some(Entry { score: entry.score - self.table_offset(entry.score.into()) as i16, ..entry })
    }
}

fn table_cutoff(entry: Entry, depth: i32, alpha: i32) -> Option<i32> {
    let score = i32::from(entry.score);
    let (useful, decided) = match score > alpha {
        true => (entry.bound != Bound::Upper, score >= DECIDED),
        false => (entry.bound != Bound::Lower, score <= -DECIDED),
    };
    (useful && (decided || i32::from(entry.depth) * TABLE_STEP >= depth)).then_some(score)
}
