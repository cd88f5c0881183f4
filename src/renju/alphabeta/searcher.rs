//! One thread's search state, and the steps that every kind of node shares.

use super::abdada::Abdada;
use super::cache::Cache;
use super::history::Histories;
use super::overlines;
use super::table::{Entry, TranspositionTable};
use crate::base::{Score, tunable};
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet, MAX_POINTS};
use crate::renju::eval::{Accumulator, Nnue};
use crate::renju::movegen;
use crate::renju::point::Threat;
use crate::renju::threat::{Scope, Start, Vcf, Zone};
use crate::search::{EvalCache, NodeCounter, Part, RootQuery, Shared, Stopped};

const NODES_PER_POLL: u64 = 32;
const VCF_MAX_FOURS: u32 = 12;

tunable! {
    /// The budget of one search for a victory by continuous fours (VCF).
    VCF_MAX_NODES = 48, 15;
}

pub struct Searcher<'a> {
    pub board: Board,
    pub table: TranspositionTable<'a>,
    pub cache: Cache<'a>,
    pub counter: NodeCounter<'a>,
    pub accumulator: Accumulator<'a>,
    pub histories: &'a mut Histories,
    pub abdada: &'a Abdada,
    /// The search stack, by ply. The path from the root may begin with a pass.
    pub static_evals: [Score; MAX_POINTS + 2],
    /// By ply: each node's best move, or a pass if it has none.
    pub best_moves: [Cell; MAX_POINTS + 2],
    /// By ply: whether the node is being searched with a late move reduction of a ply or more.
    pub is_reduced: [bool; MAX_POINTS + 2],
    vcf: Vcf<'a>,
    allows_passes: bool,
}

/// The moves that may stop the enemy's win by fours, and the score of the others.
pub struct Defences {
    pub moves: CellSet,
    pub loss: Score,
}

/// Whether the search would see the mover's win by fours at any node, without its network.
pub fn wins_by_fours(shared: Shared, board: &mut Board) -> bool {
    let mut counter = NodeCounter::new(shared.control, NODES_PER_POLL);
    let mut vcf = Vcf::new(shared.part(Part::DeadEnds), Scope::Linked);
    vcf.search(board, &mut counter, Start::Mover, (VCF_MAX_FOURS, *VCF_MAX_NODES as u64), None)
        .plies()
        .is_some()
}

impl<'a> Searcher<'a> {
    /// A searcher for the calling thread.
    pub fn new(
        board: &Board,
        nnue: Nnue<'a>,
        shared: Shared<'a>,
        abdada: &'a Abdada,
        query: &RootQuery,
        histories: &'a mut Histories,
    ) -> Searcher<'a> {
        let mut accumulator = Accumulator::new(nnue.evaluator, nnue.backend, board);
        Searcher {
            static_evals: [accumulator.evaluate(board); _],
            best_moves: [Cell::PASS; _],
            is_reduced: [false; _],
            board: board.clone(),
            accumulator,
            abdada,
            allows_passes: query.allows_passes,
            histories,
            table: TranspositionTable(shared.part(Part::RenjuTranspositions)),
            cache: EvalCache(shared.part(Part::RenjuEvaluations)),
            counter: NodeCounter::new(shared.control, NODES_PER_POLL),
            vcf: Vcf::new(shared.part(Part::DeadEnds), Scope::Linked),
        }
    }

    /// Runs `search` on the position after `cell`.
    #[inline(always)]
    pub fn after(
        &mut self,
        cell: Cell,
        search: impl FnOnce(&mut Self) -> Result<Score, Stopped>,
    ) -> Result<Score, Stopped> {
        self.table.prefetch(self.board.hash_after(cell));
        self.cache.prefetch(self.board.hash_after(cell));
        self.board.play(cell);
        let score = search(self);
        self.board.undo();
        self.accumulator.retract(&self.board);
        score
    }

    /// The points to add to the mover's score for Black's overline points, in a game with no pass.
    #[inline(always)]
    pub fn overline_penalty(&self) -> i32 {
        if self.allows_passes { 0 } else { overlines::penalty(&self.board) }
    }

    /// The score if the mover makes a five so many plies from here.
    pub fn win_in(&self, plies: u32) -> Score {
        Score::win_in(self.board.ply() as u32 + plies)
    }

    pub fn loss_in(&self, plies: u32) -> Score {
        -self.win_in(plies)
    }

    /// The score and the first move of the mover's win by fours, if a short search finds one.
    pub fn win_by_fours(&mut self) -> Option<(Score, Cell)> {
        let nodes = *VCF_MAX_NODES as u64;
        let plies = self
            .vcf
            .search(&mut self.board, &mut self.counter, Start::Mover, (VCF_MAX_FOURS, nodes), None)
            .plies()?;
        Some((self.win_in(plies), self.vcf.line().next()?))
    }

    /// Whether the enemy can make an open four or a four-three.
    pub fn is_threatened(&self) -> bool {
        let enemy = !self.board.turn();
        self.board.has(enemy, Threat::OpenFour) || self.board.has(enemy, Threat::FourThree)
    }

    /// None unless the enemy is found to win by fours after a pass.
    pub fn defences(&mut self) -> Option<Defences> {
        if let Some(threat) = self.board.first_with(!self.board.turn(), Threat::OpenFour) {
            return Some(Defences {
                moves: movegen::three_defences(&self.board, threat),
                loss: self.loss_in(4),
            });
        }
        let mut zone = Zone::new(&self.board);
        let limits = (VCF_MAX_FOURS, *VCF_MAX_NODES as u64);
        let verdict =
            self.vcf.deepen(&mut self.board, &mut self.counter, Start::AfterPass, limits, Some(&mut zone));
        let plies = verdict.plies()?;
        Some(Defences { moves: zone.0 & *self.board.empty_cells(), loss: self.loss_in(plies + 1) })
    }

    /// In the table, the distance to a five counts from the node and not from the root.
    pub fn store(&self, entry: Entry) {
        let score = entry.score.seen_from(-(self.board.ply() as i32));
        self.table.store(self.board.hash(), Entry { score, ..entry });
    }

    pub fn probe(&self) -> Option<Entry> {
        let entry = self.table.probe(self.board.hash())?;
        Some(Entry { score: entry.score.seen_from(self.board.ply() as i32), ..entry })
    }
}
