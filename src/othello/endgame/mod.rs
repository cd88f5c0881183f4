//! The solver. Every search has a null window: it returns a bound in discs, a lower bound if that is
//! above `alpha` and an upper bound if not. The bound is proven unless the search is selective.
//!
//! The fewer squares are empty, the less a node may spend on choosing its first move:
//!
//! | Layer | Table | Move order |
//! |---|---|---|
//! | this file | shared, with transposition cuts | evaluation or a shallow search; splits between threads |
//! | `leaf` | small, private to a thread | fewest replies |
//! | `last` | none | quadrant parity |

mod last;
mod leaf;

use super::bitboard::Bitboard;
use super::board::Board;
use super::eval::patterns::Patterns;
use super::kind::BoardKind;
use super::midgame::Cut;
use super::node::Node;
use super::ordering::{self, Candidate, MoveList, ScoredMove, TABLE_MOVE_PRIORITY};
use super::score::Discs;
use super::selectivity::Selectivity;
use super::table::Entry;
use super::worker::Worker;
use crate::base::Score;
use crate::search::{Depth, Stopped, Window};
use leaf::{LEAF_EMPTIES, LeafSolver};

/// The fewest empty squares at which each technique is used.
const SHARED_TABLE_EMPTIES: i32 = LEAF_EMPTIES + 1;
const PROBCUT_EMPTIES: i32 = 12;
const SPLIT_EMPTIES: i32 = 14;
const LOOKAHEAD_EMPTIES: i32 = 18;

/// Move order: what the opponent's replies, and empty squares that may become replies, take from a score.
const REPLY_COST: i32 = 350;
const CORNER_REPLY_COST: i32 = 100;
const POTENTIAL_REPLY_COST: i32 = 50;
/// The plies of lookahead for each further hundred empty squares.
const LOOKAHEAD_PERCENT: i32 = 50;
/// The sixteenths of the static evaluation and of the lookahead's score that count, where there is both.
const STATIC_EVAL_WEIGHT: i32 = 6;
const LOOKAHEAD_WEIGHT: i32 = 16;
const DOUBTFUL_DISCS: i32 = 3;
const HOPELESS_DISCS: i32 = 10;

/// The question that a search answers: whether the mover's margin is above `alpha`.
#[derive(Clone, Copy)]
pub struct NullWindow {
    pub alpha: Discs,
    pub selectivity: Selectivity,
}

impl NullWindow {
    /// The same question for the opponent.
    #[inline(always)]
    pub fn reversed(self) -> NullWindow {
        NullWindow { alpha: -self.alpha - 1, ..self }
    }

    #[inline(always)]
    fn settled_by(self, entry: Option<Entry>) -> Option<Discs> {
        entry?.solver_cutoff(self.selectivity, self.alpha)
    }
}

impl<K: BoardKind> Worker<'_, K> {
    /// A bound on the mover's final margin, on the side of `alpha` where the margin lies.
    #[inline(always)]
    pub fn solve(&mut self, board: Board<K::Bitboard>, window: NullWindow) -> Result<Discs, Stopped> {
        let kind = self.kind;
        self.solve_with(board, kind.moves(board), || kind.masks().reader.read(board), window)
    }

    #[inline(always)]
    fn solve_move(
        &mut self,
        parent: &Node<K::Bitboard>,
        candidate: &Candidate<K::Bitboard>,
        window: NullWindow,
    ) -> Result<Discs, Stopped> {
        let kind = self.kind;
        let reply = self.solve_with(
            candidate.child,
            candidate.replies,
            #[inline(always)]
            || candidate.node(kind, parent).patterns,
            window.reversed(),
        )?;
        Ok(-reply)
    }

    /// The lower layers need no patterns.
    #[inline(always)]
    fn solve_with(
        &mut self,
        board: Board<K::Bitboard>,
        moves: K::Bitboard,
        patterns: impl FnOnce() -> Patterns,
        window: NullWindow,
    ) -> Result<Discs, Stopped> {
        if self.kind.empties(board) < SHARED_TABLE_EMPTIES {
            let mut solver = LeafSolver::new(self.kind, self.scratch);
            let score = solver.solve(board, moves, window.alpha);
            self.counter.count(solver.nodes());
            return Ok(score);
        }
        let node = Node { patterns: patterns(), board, moves, static_eval: Score::DRAW };
        self.kind.enter(
            #[inline(always)]
            || self.solve_node(&node, window),
        )
    }

    /// `node` has no static evaluation.
    #[inline(always)]
    fn solve_node(&mut self, node: &Node<K::Bitboard>, mut window: NullWindow) -> Result<Discs, Stopped> {
        let (board, moves) = (node.board, node.moves);
        self.counter.count(1);
        self.check()?;
        if moves.is_empty() {
            if self.kind.moves(board.passed()).is_empty() {
                return Ok(self.kind.final_margin(board));
            }
            return Ok(-self.solve(board.passed(), window.reversed())?);
        }
        if let Some(ceiling) = self.kind.stability_cutoff(board, window.alpha) {
            return Ok(ceiling);
        }
        if self.kind.empties(board) < PROBCUT_EMPTIES {
            window.selectivity = Selectivity::Exact;
        }
        let entry = self.table.probe(board);
        if let Some(score) = window.settled_by(entry) {
            return Ok(score);
        }
        if window.selectivity != Selectivity::Exact
            && let Some(score) = self.solver_probcut(node, window)?
        {
            return Ok(score);
        }

        // The table's move usually cuts, and then the others need no ranking.
        let [table_move, second_move] = entry.map_or([K::Bitboard::EMPTY; 2], Entry::moves);
        let mut best = ScoredMove::NONE;
        if table_move.any() {
            let square = table_move.first();
            let child = self.kind.play(board, square);
            let candidate = Candidate::new(square, child, self.kind.moves(child));
            best = ScoredMove::new(self.solve_move(node, &candidate, window)?, square);
        }
        if best.score() <= window.alpha {
            best = self.solve_moves(node, moves ^ table_move, second_move, window, best)?;
        }
        self.table.store(board, Entry::of_solver(window.selectivity, window.alpha, best));
        Ok(best.score())
    }

    /// The likely answer, if a midgame search is confident of it.
    #[inline(always)]
    fn solver_probcut(
        &mut self,
        node: &Node<K::Bitboard>,
        window: NullWindow,
    ) -> Result<Option<Discs>, Stopped> {
        // Margins come in steps of two, so the number between the two answers is the fair threshold.
        let wrong_parity = (window.alpha.count() ^ self.kind.squares()) & 1;
        let low = window.alpha - wrong_parity;
        let threshold = (low + 1).to_score();

        let node = Node::evaluated(self.kind, self.network, node.board, node.moves, node.patterns);
        let to_the_end = Depth::from_plies(self.kind.empties(node.board));
        let at_threshold = Window { alpha: threshold, beta: threshold };
        Ok(match self.probcut(&node, to_the_end, at_threshold, window.selectivity)? {
            Some(Cut::FailHigh) => Some(low + 2),
            Some(Cut::FailLow) => Some(low),
            None => None,
        })
    }

    /// Sorts and solves `moves`, `favourite` first. `best` is the result of the table's move, if any.
    #[inline(always)]
    fn solve_moves(
        &mut self,
        node: &Node<K::Bitboard>,
        moves: K::Bitboard,
        favourite: K::Bitboard,
        window: NullWindow,
        mut best: ScoredMove<Discs>,
    ) -> Result<ScoredMove<Discs>, Stopped> {
        let empties = self.kind.empties(node.board);
        let children_in_table = empties > SHARED_TABLE_EMPTIES;
        let mut list = MoveList::new();
        for square in moves.squares() {
            let child = self.kind.play(node.board, square);
            if children_in_table {
                self.table.prefetch(child);
            }
            let mut candidate = Candidate::new(square, child, self.kind.moves(child));
            candidate.priority = if favourite.has(square) { TABLE_MOVE_PRIORITY } else { 0 };
            list.push(candidate);
        }
        // Enhanced transposition cutoff: a child may be known to be good enough, or not to be.
        if children_in_table {
            const SETTLED: i32 = -1;
            for candidate in &mut list {
                let Some(reply) = window.reversed().settled_by(self.table.probe(candidate.child)) else {
                    continue;
                };
                let known = ScoredMove::new(-reply, candidate.square);
                if -reply > window.alpha {
                    return Ok(known);
                }
                best = best.max(known);
                candidate.priority = SETTLED;
            }
            list.retain(|candidate| candidate.priority != SETTLED);
        }
        if list.len() > 1 {
            self.rank(node, &mut list, window.alpha)?;
        }
        self.try_moves(
            &list,
            window.alpha,
            best,
            empties >= SPLIT_EMPTIES,
            #[inline(always)]
            |worker, candidate| worker.solve_move(node, candidate, window),
        )
    }

    /// Sorts by a blend of how likely a move is to cut and how small its subtree is.
    #[inline(always)]
    fn rank(
        &mut self,
        node: &Node<K::Bitboard>,
        list: &mut [Candidate<K::Bitboard>],
        alpha: Discs,
    ) -> Result<(), Stopped> {
        let empties = self.kind.empties(node.board);
        let looks_ahead = empties >= LOOKAHEAD_EMPTIES;
        let static_eval_weight = if looks_ahead { STATIC_EVAL_WEIGHT } else { 16 };
        for candidate in list.iter_mut() {
            self.counter.count(1);
            let Node { patterns, board, moves: replies, .. } = candidate.node(self.kind, node);
            let static_eval = Node::evaluated(self.kind, self.network, board, replies, patterns).static_eval;
            candidate.set_static_eval(static_eval);
            let potential_replies = board.opponent.dilated() & self.kind.empty(board);
            candidate.priority += -static_eval.points() * static_eval_weight / 16
                - REPLY_COST * replies.count()
                - CORNER_REPLY_COST * (replies & self.kind.masks().corners).count()
                - POTENTIAL_REPLY_COST * potential_replies.count();
        }
        // Where every move is likely to fail, their order does not matter.
        let doubtful = (alpha - DOUBTFUL_DISCS).to_score();
        if looks_ahead && list.iter().any(|candidate| -candidate.static_eval() > doubtful) {
            let depth = Depth::from_plies(1 + (empties - LOOKAHEAD_EMPTIES) * LOOKAHEAD_PERCENT / 100);
            self.rank_by_lookahead(node, list, depth, (alpha - HOPELESS_DISCS).to_score(), LOOKAHEAD_WEIGHT)?;
        }
        ordering::sort(list);
        Ok(())
    }
}
