//! The solver. Every search has a null window: it returns a bound in discs, a lower bound if that is
//! above `alpha` and an upper bound if not. The bound is proven unless the search is selective.
//!
//! The fewer squares are empty, the less a node may spend on choosing its first move:
//!
//! | Layer | Table | Move order |
//! |---|---|---|
//! | this file | shared, with transposition cuts | evaluation or a shallow search; splits between threads |
//! | `leaf` | small, private to a thread | fewest replies |
//! | `last` | none | by the square alone |

mod last;
mod leaf;

use super::bitboard::Bitboard;
use super::board::Board;
use super::kind::BoardKind;
use super::midgame::Cut;
use super::node::Node;
use super::ordering::{self, Candidate, MoveList, ScoredMove, UNRATED};
use super::score::{Discs, INFINITE};
use super::selectivity::{NullWindow, Selectivity};
use super::split::{MoveTest, Prospect};
use super::table::Entry;
use super::worker::Worker;
use crate::base::tunable;
use crate::search::{Depth, Stopped, Window};
use leaf::LeafSolver;

tunable! {
    /// The fewest empty squares at which each technique is used.
    SHARED_TABLE_EMPTIES = 12, 1;
    TRANSPOSITION_CUT_EMPTIES = 13, 1;
    PROBCUT_EMPTIES = 12, 1;
    LOOKAHEAD_EMPTIES = 17, 1;
    /// Move order: what the opponent's replies, and empty squares that may become replies, take from a score.
    REPLY_COST = 400, 70;
    CORNER_REPLY_COST = 100, 50;
    POTENTIAL_REPLY_COST = 120, 25;
    /// What a move gains for being in the table.
    FAVOURITE_BONUS = 350, 150;
    /// The plies of lookahead for each further hundred empty squares.
    LOOKAHEAD_PERCENT = 50, 15;
    /// The sixteenths of the static evaluation and of the lookahead's score that count, where there is both.
    STATIC_EVAL_WEIGHT = 12, 3;
    LOOKAHEAD_WEIGHT = 14, 4;
    /// How far below the window an evaluation must be for the moves to get no lookahead, for a move to need
    /// no exact rank, and for the moves not to be evaluated at all.
    DOUBTFUL_DISCS = 3, 2;
    HOPELESS_DISCS = 10, 3;
    LOST_DISCS = 8, 3;
}
const SPLIT_EMPTIES: i32 = 14;

/// What the table's entry, if there is one, says to `window`.
#[inline(always)]
fn settled(window: NullWindow, entry: Option<Entry>) -> Option<Discs> {
    entry?.solver_cutoff(window.selectivity, window.alpha)
}

/// For the moves of a node with so many `empties`, of which `next` is the first that is left.
pub fn solver_prospect<B: Bitboard>(empties: i32, next: &Candidate<B>, alpha: Discs) -> Prospect {
    Prospect { height: empties - SPLIT_EMPTIES, expects_cut: -next.static_eval() > alpha.to_score() }
}

impl<K: BoardKind> Worker<'_, K> {
    /// A bound on the mover's final margin, on the side of `alpha` where the margin lies.
    #[inline(always)]
    pub fn solve(&mut self, board: Board<K::Bitboard>, window: NullWindow) -> Result<Discs, Stopped> {
        let kind = self.kind;
        let moves = kind.moves(board);
        let node = || Node { patterns: kind.masks().reader.read(board), board, moves, static_eval: UNRATED };
        self.solve_with(board, moves, node, window)
    }

    #[inline(always)]
    pub fn solve_move(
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
            || candidate.node(kind, parent),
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
        node: impl FnOnce() -> Node<K::Bitboard>,
        window: NullWindow,
    ) -> Result<Discs, Stopped> {
        if self.kind.empties(board) < *SHARED_TABLE_EMPTIES {
            let mut solver = LeafSolver::new(self.kind, self.leaf_table);
            let score = solver.solve(board, moves, window.alpha);
            self.counter.count(solver.nodes());
            return Ok(score);
        }
        let node = node();
        self.kind.enter(
            #[inline(always)]
            || self.solve_node(&node, window),
        )
    }

    /// The static evaluation of `node` may be [`UNRATED`].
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
        if self.kind.empties(board) < *PROBCUT_EMPTIES {
            window.selectivity = Selectivity::Exact;
        }
        let entry = self.table.probe(board);
        if let Some(score) = settled(window, entry) {
            return Ok(score);
        }
        if window.selectivity != Selectivity::Exact
            && let Some(score) = self.solver_probcut(node, window)?
        {
            return Ok(score);
        }

        // The table's move usually cuts, and then the others need no ranking.
        let [table_move, second_move] = entry.map_or([K::Bitboard::EMPTY; 2], Entry::solver_moves);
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

    /// Sorts and solves `moves`, with a bonus for `favourite`. `best` is the result of the table's move, if any.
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
        let children_in_table = empties > *SHARED_TABLE_EMPTIES;
        let mut list = MoveList::new();
        for square in moves.squares() {
            let child = self.kind.play(node.board, square);
            if children_in_table {
                self.table.prefetch(child);
            }
            let mut candidate = Candidate::new(square, child, self.kind.moves(child));
            candidate.priority = if favourite.has(square) { *FAVOURITE_BONUS } else { 0 };
            list.push(candidate);
        }
        let is_first_searched = !best.is_none();
        // Enhanced transposition cutoff: a child may be known to be good enough, or not to be.
        if empties >= *TRANSPOSITION_CUT_EMPTIES {
            const SETTLED: i32 = -1;
            for candidate in &mut list {
                let Some(reply) = settled(window.reversed(), self.table.probe(candidate.child)) else {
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
        // Where every move is all but sure to fail, their order does not matter.
        let is_lost = empties < SPLIT_EMPTIES && node.static_eval < (window.alpha - *LOST_DISCS).to_score();
        if list.len() > 1 && !is_lost {
            self.rank(node, &mut list, window.alpha)?;
        }
        for (tried, candidate) in list.iter().enumerate() {
            let rest = &list[tried..];
            if (tried > 0 || is_first_searched) && self.should_split(empties - SPLIT_EMPTIES, rest.len()) {
                let prospect = solver_prospect(empties, candidate, window.alpha);
                return Ok(best.max(self.split(node, rest, MoveTest::Solve(window), prospect)?));
            }
            best = best.max(ScoredMove::new(self.solve_move(node, candidate, window)?, candidate.square));
            if best.score() > window.alpha {
                break;
            }
        }
        Ok(best)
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
        let looks_ahead = empties >= *LOOKAHEAD_EMPTIES;
        let static_eval_weight = if looks_ahead { *STATIC_EVAL_WEIGHT } else { 16 };
        for candidate in list.iter_mut() {
            self.counter.count(1);
            let Node { patterns, board, moves: replies, .. } = candidate.node(self.kind, node);
            let static_eval = Node::evaluated(self.kind, self.network, board, replies, patterns).static_eval;
            candidate.set_static_eval(static_eval);
            let potential_replies = board.opponent.dilated() & self.kind.empty(board);
            candidate.priority += -static_eval.points() * static_eval_weight / 16
                - *REPLY_COST * replies.count()
                - *CORNER_REPLY_COST * (replies & self.kind.masks().corners).count()
                - *POTENTIAL_REPLY_COST * potential_replies.count();
        }
        // Where every move is likely to fail, their order does not matter.
        let doubtful = (alpha - *DOUBTFUL_DISCS).to_score();
        if looks_ahead && list.iter().any(|candidate| -candidate.static_eval() > doubtful) {
            let depth = Depth::from_plies(1 + (empties - *LOOKAHEAD_EMPTIES) * *LOOKAHEAD_PERCENT / 100);
            // Hopeless moves need no exact rank.
            let hopeless = (alpha - *HOPELESS_DISCS).to_score().clamp(-INFINITE, INFINITE - 1);
            let window = Window { alpha: hopeless, beta: INFINITE };
            for candidate in list.iter_mut() {
                let score = -self.search(&candidate.node(self.kind, node), depth, window.reversed())?;
                candidate.priority += score.points() * *LOOKAHEAD_WEIGHT / 16;
            }
        }
        ordering::sort(list);
        Ok(())
    }
}
