//! The depth-limited search: principal variation search with Multi-ProbCut.
//!
//! Scores are in hundredths of a disc, fail soft, and prove nothing. Depths are whole plies, and a pass costs none.

use super::bitboard::{Bitboard, Square};
use super::eval::FEWEST_EMPTIES;
use super::kind::BoardKind;
use super::node::Node;
use super::ordering::{self, Candidate, MoveList, ScoredMove};
use super::score::{INFINITE, UNREACHABLE_MARGIN};
use super::selectivity::Selectivity;
use super::split::{MoveTest, Prospect};
use super::table::Entry;
use super::worker::Worker;
use crate::base::{Score, tunable};
use crate::search::{Depth, Stopped, Window};

/// Below this depth the static evaluation is the only probe.
const PROBCUT_DEPTH: Depth = Depth::from_plies(3);
/// From this depth, a move's search is long enough to be worth a prefetch and a null-window try.
const SCOUT_DEPTH: Depth = Depth::from_plies(3);
const SPLIT_DEPTH: Depth = Depth::from_plies(7);

tunable! {
    /// Move order: what each of the opponent's replies takes from a move's evaluation.
    MIDGAME_REPLY_COST = 30, 25;
    /// By how much a margin grows for each move that a node has fewer than usual.
    CRAMPED_PERCENT = 5, 4;
}
/// Outranks every heuristic priority.
const TABLE_MOVE_PRIORITY: i32 = 1 << 24;
const USUAL_MOVES: i32 = 8;
const LEAST_MARGIN_PERCENT: i32 = 30;

/// The side of the window on which ProbCut expects a score.
pub enum Cut {
    FailHigh,
    FailLow,
}

/// For the moves of a node at `depth`, of which `next` is the first that is left.
pub fn midgame_prospect<B: Bitboard>(depth: Depth, next: &Candidate<B>, alpha: Score) -> Prospect {
    Prospect { height: (depth - SPLIT_DEPTH).plies(), expects_cut: -next.static_eval() > alpha }
}

/// A ProbCut `margin` for a node with these `moves`. The fewer they are, the less its evaluation is to be trusted.
#[inline(always)]
fn for_mobility(margin: i32, moves: impl Bitboard) -> i32 {
    let percent = 100 + *CRAMPED_PERCENT * (USUAL_MOVES - moves.count());
    margin * percent.max(LEAST_MARGIN_PERCENT) / 100
}

impl<K: BoardKind> Worker<'_, K> {
    /// The score of `node` within `window`.
    #[inline(always)]
    pub fn search(
        &mut self,
        node: &Node<K::Bitboard>,
        depth: Depth,
        window: Window,
    ) -> Result<Score, Stopped> {
        if depth <= Depth::ZERO {
            return Ok(node.static_eval);
        }
        if depth < PROBCUT_DEPTH {
            let margin = for_mobility(self.static_margin(self.kind.empties(node.board), depth), node.moves);
            if node.static_eval - margin >= window.beta {
                return Ok(node.static_eval - margin);
            }
            if node.static_eval + margin <= window.alpha {
                return Ok(node.static_eval + margin);
            }
        }
        if depth == Depth::PLY && node.moves.any() {
            return Ok(self.kind.enter(
                #[inline(always)]
                || self.last_ply(node, window.beta),
            ));
        }
        self.kind.enter(
            #[inline(always)]
            || self.search_node(node, depth, window),
        )
    }

    /// The mover's score for the move to `child`, in a search to `depth`.
    #[inline(always)]
    pub fn search_move(
        &mut self,
        child: &Node<K::Bitboard>,
        depth: Depth,
        window: Window,
    ) -> Result<Score, Stopped> {
        Ok(-self.search(child, depth - Depth::PLY, window.reversed())?)
    }

    /// The same by principal variation search: unless the move is `expected_best`, a null window goes first.
    #[inline(always)]
    pub fn scout_move(
        &mut self,
        child: &Node<K::Bitboard>,
        depth: Depth,
        window: Window,
        expected_best: bool,
    ) -> Result<Score, Stopped> {
        if !expected_best && depth >= SCOUT_DEPTH {
            let score = self.search_move(child, depth, Window::above(window.alpha))?;
            if score <= window.alpha || score >= window.beta {
                return Ok(score);
            }
        }
        self.search_move(child, depth, window)
    }

    /// How many points a search to `depth` may differ from the static evaluation.
    #[inline(always)]
    fn static_margin(&self, empties: i32, depth: Depth) -> i32 {
        self.selectivity.margin(self.probes.get(empties, depth).static_deviation)
    }

    #[inline(always)]
    fn last_ply(&mut self, node: &Node<K::Bitboard>, beta: Score) -> Score {
        let mut best = -INFINITE;
        let (corners, x_squares) = (self.kind.masks().corners, self.kind.masks().x_squares);
        for group in [corners, !(corners | x_squares), x_squares] {
            for square in (node.moves & group).squares() {
                best = best.max(-self.evaluate_after(node, square));
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        node: &Node<K::Bitboard>,
        depth: Depth,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.check()?;
        if node.moves.is_empty() {
            return match node.passed(self.kind, self.network) {
                Some(passed) => Ok(-self.search(&passed, depth, window.reversed())?),
                None => Ok(node.static_eval),
            };
        }
        let entry = self.table.probe(node.board);
        if let Some(score) = entry.and_then(|entry| entry.midgame_cutoff(depth, window)) {
            return Ok(score);
        }
        if window.is_null() && depth >= PROBCUT_DEPTH {
            match self.probcut(node, depth, window, self.selectivity)? {
                Some(Cut::FailHigh) => return Ok(window.beta),
                Some(Cut::FailLow) => return Ok(window.alpha),
                None => {}
            }
        }

        // The table's move usually cuts, and then the others need no evaluation.
        let [table_move, second_move] = entry.map_or([K::Bitboard::EMPTY; 2], Entry::moves);
        let mut best = ScoredMove::NONE;
        if table_move.any() {
            let square = table_move.first();
            let child = self.child(node, square);
            let extended = depth + self.extension(node, depth, window);
            best = ScoredMove::new(self.search_move(&child, extended, window)?, square);
        }
        if best.score() < window.beta {
            best = self.search_moves(node, node.moves ^ table_move, second_move, depth, window, best)?;
        }
        self.table.store(node.board, Entry::of_midgame(depth, window, best));
        Ok(best.score())
    }

    /// The further depth that the table's move gets. The principal variation decides the root's score and
    /// move, so two in three of its plies are free.
    #[inline(always)]
    fn extension(&self, node: &Node<K::Bitboard>, depth: Depth, window: Window) -> Depth {
        let empties = self.kind.empties(node.board);
        let has_room = empties - depth.plies() > FEWEST_EMPTIES;
        if self.extends && !window.is_null() && empties % 3 < 2 && has_room {
            Depth::PLY
        } else {
            Depth::ZERO
        }
    }

    /// Where the score of a search to `depth` is likely to lie; none if the probe cannot tell.
    #[inline(always)]
    pub fn probcut(
        &mut self,
        node: &Node<K::Bitboard>,
        depth: Depth,
        window: Window,
        selectivity: Selectivity,
    ) -> Result<Option<Cut>, Stopped> {
        let probe = self.probes.get(self.kind.empties(node.board), depth);
        let mut margin = selectivity.margin(probe.deviation);
        if depth.plies() < self.kind.empties(node.board) {
            margin = for_mobility(margin, node.moves);
        }
        let (high, low) = (window.beta + margin, window.alpha - margin);
        // A probe seldom succeeds against the static evaluation's own opinion.
        let slack = selectivity.margin(probe.slack);

        let may_fail_high = node.static_eval >= high - slack && high < INFINITE;
        if may_fail_high && self.search(node, probe.depth(), Window::above(high - 1))? >= high {
            return Ok(Some(Cut::FailHigh));
        }
        let may_fail_low = node.static_eval <= low + slack && low > -INFINITE;
        if may_fail_low && self.search(node, probe.depth(), Window::above(low))? <= low {
            return Ok(Some(Cut::FailLow));
        }
        Ok(None)
    }

    /// Sorts and searches `moves`, `favourite` first. `best` is the result of the table's move, if any.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node<K::Bitboard>,
        moves: K::Bitboard,
        favourite: K::Bitboard,
        depth: Depth,
        window: Window,
        mut best: ScoredMove<Score>,
    ) -> Result<ScoredMove<Score>, Stopped> {
        // Near the leaves, a child's static evaluation may cut before any move is searched.
        let sure_margin = if depth <= PROBCUT_DEPTH {
            self.static_margin(self.kind.empties(node.board) - 1, depth - Depth::PLY)
        } else {
            UNREACHABLE_MARGIN
        };
        let mut list = MoveList::new();
        for square in moves.squares() {
            let mut candidate = self.candidate(node, square);
            let score = -candidate.static_eval();
            let sure_score = score - sure_margin;
            if sure_score >= window.beta {
                return Ok(ScoredMove::new(sure_score, square));
            }
            if depth >= SCOUT_DEPTH {
                self.table.prefetch(candidate.child);
            }
            let bonus = if favourite.has(square) { TABLE_MOVE_PRIORITY } else { 0 };
            candidate.priority = score.points() - *MIDGAME_REPLY_COST * candidate.replies.count() + bonus;
            list.push(candidate);
        }
        ordering::sort(&mut list);

        let mut rest = &mut list[..];
        while !rest.is_empty() && best.score() < window.beta {
            let window = window.raised_to(best.score());
            let mut expected_best = best.is_none() || window.is_null();
            if !best.is_none() && self.should_split((depth - SPLIT_DEPTH).plies(), rest.len()) {
                let question = MoveTest::Search { depth, alpha: window.alpha };
                let found =
                    self.split(node, rest, question, midgame_prospect(depth, &rest[0], window.alpha))?;
                if found.score() <= window.alpha || found.score() >= window.beta {
                    return Ok(best.max(found));
                }
                // That move needs a true score. The table will answer for those that have failed already.
                let place = rest.iter().position(|candidate| candidate.square == found.square());
                rest[..=place.unwrap_or(0)].rotate_right(1);
                expected_best = true;
            }
            let score = self.scout_move(&rest[0].node(self.kind, node), depth, window, expected_best)?;
            if score > best.score() {
                best = ScoredMove::new(score, rest[0].square);
            }
            rest = &mut rest[1..];
        }
        Ok(best)
    }

    #[inline(always)]
    fn child(&mut self, parent: &Node<K::Bitboard>, square: Square) -> Node<K::Bitboard> {
        self.candidate(parent, square).node(self.kind, parent)
    }

    /// Evaluated, but not yet ranked.
    #[inline(always)]
    fn candidate(&mut self, parent: &Node<K::Bitboard>, square: Square) -> Candidate<K::Bitboard> {
        let child = self.kind.play(parent.board, square);
        let mut candidate = Candidate::new(square, child, self.kind.moves(child));
        candidate.set_static_eval(self.evaluate_after(parent, square));
        candidate
    }

    /// For the opponent. Probes and iterations meet the same boards again and again, hence the cache.
    #[inline(always)]
    fn evaluate_after(&mut self, parent: &Node<K::Bitboard>, square: Square) -> Score {
        self.counter.count(1);
        let hash = self.kind.play(parent.board, square).hash() ^ self.geometry_key;
        if let Some(cached) = self.eval_cache.get(hash) {
            return Score::new((cached as i16).into());
        }
        let static_eval = parent.child(self.kind, self.network, square).static_eval;
        self.eval_cache.put_lasting(hash, (static_eval.points() as u16).into());
        static_eval
    }
}
