//! The depth-limited search: principal variation search with Multi-ProbCut.
//!
//! Scores are in hundredths of a disc, fail soft, and prove nothing. Depths are whole plies, and a pass costs none.

use super::bitboard::{Bitboard, Square};
use super::kind::BoardKind;
use super::node::Node;
use super::ordering::{self, Candidate, MoveList, ScoredMove, TABLE_MOVE_PRIORITY};
use super::score::{DISC, INFINITE, UNREACHABLE_MARGIN};
use super::selectivity::Selectivity;
use super::split::{Prospect, Question};
use super::table::Entry;
use super::worker::Worker;
use crate::base::Score;
use crate::search::{Depth, Stopped, Window};

/// Below this depth the static evaluation is the only probe.
const PROBCUT_DEPTH: Depth = Depth::from_plies(3);
/// From this depth, a move's search is long enough to be worth a prefetch and a null-window try.
const SCOUT_DEPTH: Depth = Depth::from_plies(3);
const SPLIT_DEPTH: Depth = Depth::from_plies(7);

/// Move order: what each of the opponent's replies takes from a move's evaluation.
const REPLY_COST: i32 = 20;
/// From this depth a shallow search ranks the moves too, as `rank_by_lookahead` describes.
const LOOKAHEAD_DEPTH: Depth = Depth::from_plies(7);
const LOOKAHEAD_WEIGHT: i32 = 32;
const HOPELESS_MARGIN: i32 = 8 * DISC;

/// The side of the window on which ProbCut expects a score.
pub enum Cut {
    FailHigh,
    FailLow,
}

/// For the moves of a node at `depth`, of which `next` is the first that is left.
pub fn midgame_prospect<B: Bitboard>(depth: Depth, next: &Candidate<B>, alpha: Score) -> Prospect {
    Prospect { height: (depth - SPLIT_DEPTH).plies(), expects_cut: -next.static_eval() > alpha }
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
            let margin = self.static_margin(self.kind.empties(node.board), depth);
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
                best = best.max(-self.child(node, square).static_eval);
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
            best = ScoredMove::new(self.search_move(&child, depth, window)?, square);
        }
        if best.score() < window.beta {
            best = self.search_moves(node, node.moves ^ table_move, second_move, depth, window, best)?;
        }
        self.table.store(node.board, Entry::of_midgame(depth, window, best));
        Ok(best.score())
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
        let margin = selectivity.margin(probe.deviation);
        let (high, low) = (window.beta + margin, window.alpha - margin);
        // A probe seldom succeeds against the static evaluation's own opinion.
        let slack = selectivity.margin(probe.static_deviation);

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
            let child = self.child(node, square);
            let sure_score = -child.static_eval - sure_margin;
            if sure_score >= window.beta {
                return Ok(ScoredMove::new(sure_score, square));
            }
            if depth >= SCOUT_DEPTH {
                self.table.prefetch(child.board);
            }
            let bonus = if favourite.has(square) { TABLE_MOVE_PRIORITY } else { 0 };
            let mut candidate = Candidate::new(square, child.board, child.moves);
            candidate.set_static_eval(child.static_eval);
            candidate.priority = -child.static_eval.points() - REPLY_COST * child.moves.count() + bonus;
            list.push(candidate);
        }
        if depth >= LOOKAHEAD_DEPTH && list.len() > 1 {
            let lookahead = Depth::from_plies(1 + (depth - LOOKAHEAD_DEPTH).plies() / 3);
            self.rank_by_lookahead(
                node,
                &mut list,
                lookahead,
                window.alpha - HOPELESS_MARGIN,
                LOOKAHEAD_WEIGHT,
            )?;
        }
        ordering::sort(&mut list);

        let mut rest = &mut list[..];
        while !rest.is_empty() && best.score() < window.beta {
            let window = window.raised_to(best.score());
            let mut expected_best = best.is_none() || window.is_null();
            if !best.is_none() && self.should_split((depth - SPLIT_DEPTH).plies(), rest.len()) {
                let question = Question::Search { depth, alpha: window.alpha };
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

    /// Adds each move's score at `depth` to its priority, `weight` sixteenths of a point for a point.
    /// Moves below `hopeless` need no exact rank.
    #[inline(always)]
    pub fn rank_by_lookahead(
        &mut self,
        node: &Node<K::Bitboard>,
        list: &mut [Candidate<K::Bitboard>],
        depth: Depth,
        hopeless: Score,
        weight: i32,
    ) -> Result<(), Stopped> {
        let window = Window { alpha: hopeless.clamp(-INFINITE, INFINITE - 1), beta: INFINITE };
        for candidate in list {
            let score = -self.search(&candidate.node(self.kind, node), depth, window.reversed())?;
            candidate.priority += score.points() * weight / 16;
        }
        Ok(())
    }

    #[inline(always)]
    fn child(&mut self, parent: &Node<K::Bitboard>, square: Square) -> Node<K::Bitboard> {
        self.counter.count(1);
        parent.child(self.kind, self.network, square)
    }
}
