//! The depth-limited search: principal variation search with Multi-ProbCut.
//!
//! Scores are in hundredths of a disc, fail soft, and are estimates. A pass costs no depth.

use super::board::MAX_MARGIN;
use super::eval::{DISC, Node};
use super::field::Field;
use super::ordering::{self, Candidate, MoveList, TABLE_MOVE_PRIORITY};
use super::set::{Set, Square};
use super::table::{Entry, TO_THE_END};
use super::worker::{Best, Worker};
use crate::search::Stopped;

pub const INFINITE: i32 = MAX_MARGIN * DISC + 1;

/// Below this depth the evaluation alone is the probe.
const PROBCUT_DEPTH: i32 = 3;
const STATIC_MARGIN_PERCENT: i32 = 100;
const SPLIT_DEPTH: i32 = 7;

/// Move order: what each of the opponent's replies takes from a move's evaluation.
const REPLY_COST: i32 = 20;
/// From this depth a shallow search ranks the moves too, as `rank_by_lookahead` describes.
const LOOKAHEAD_DEPTH: i32 = 7;
const LOOKAHEAD_WEIGHT: i32 = 32;
const HOPELESS_DISCS: i32 = 8;

impl<F: Field> Worker<'_, F> {
    /// The score of `node` within the window `(alpha, beta)`.
    #[inline(always)]
    pub fn midgame(
        &mut self,
        node: &Node<F::Set>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        if depth <= 0 {
            return Ok(node.estimate);
        }
        if depth < PROBCUT_DEPTH {
            let margin = self.static_margin(self.field.empties(node.board), depth);
            if node.estimate - margin >= beta {
                return Ok(node.estimate - margin);
            }
            if node.estimate + margin <= alpha {
                return Ok(node.estimate + margin);
            }
        }
        if depth == 1 && node.moves.any() {
            return Ok(self.field.enter(
                #[inline(always)]
                || self.last_ply(node, beta),
            ));
        }
        self.field.enter(
            #[inline(always)]
            || self.midgame_node(node, depth, alpha, beta),
        )
    }

    #[inline(always)]
    fn static_margin(&self, empties: i32, depth: i32) -> i32 {
        self.selectivity.margin(self.probes.get(empties, depth).static_deviation) * STATIC_MARGIN_PERCENT
            / 100
    }

    #[inline(always)]
    fn last_ply(&mut self, node: &Node<F::Set>, beta: i32) -> i32 {
        let mut best = -INFINITE;
        let (corners, x_squares) = (self.field.terrain().corners, self.field.terrain().x_squares);
        for group in [corners, !(corners | x_squares), x_squares] {
            for square in (node.moves & group).squares() {
                best = best.max(-self.child(node, square).estimate);
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn midgame_node(
        &mut self,
        node: &Node<F::Set>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        self.check()?;
        if node.moves.is_empty() {
            return match self.network.passed(self.field, node) {
                Some(passed) => Ok(-self.midgame(&passed, depth, -beta, -alpha)?),
                None => Ok(node.estimate),
            };
        }
        let entry = self.table.probe(node.board);
        if let Some(score) = entry.and_then(|entry| table_cutoff(entry, depth, alpha, beta)) {
            return Ok(score);
        }
        if alpha + 1 == beta
            && depth >= PROBCUT_DEPTH
            && let Some(high) = self.probcut(node, depth, (alpha, beta), self.selectivity)?
        {
            return Ok(if high { beta } else { alpha });
        }

        // The table's move usually cuts, and then the others need no evaluation.
        let [first, second] = entry.map_or([F::Set::NONE; 2], Entry::moves);
        let mut best = Best::NONE;
        if first.any() {
            let child = self.child(node, first.first());
            best = Best::new(-self.midgame(&child, depth - 1, -beta, -alpha)?, first.first());
        }
        if best.score() < beta {
            best = self.other_moves(node, node.moves ^ first, second, depth, (alpha, beta), best)?;
        }
        self.table.store(node.board, Entry::new(depth, alpha, beta, best.score(), best.square()));
        Ok(best.score())
    }

    #[inline(always)]
    fn other_moves(
        &mut self,
        node: &Node<F::Set>,
        moves: F::Set,
        favourite: F::Set,
        depth: i32,
        (alpha, beta): (i32, i32),
        mut best: Best,
    ) -> Result<Best, Stopped> {
        let null_window = alpha + 1 == beta;
        let sure_margin = match depth <= PROBCUT_DEPTH {
            true => self.static_margin(self.field.empties(node.board) - 1, depth - 1),
            false => 2 * INFINITE,
        };
        let mut list = MoveList::new();
        for square in moves.squares() {
            let child = self.child(node, square);
            if -child.estimate - sure_margin >= beta {
                return Ok(Best::new(-child.estimate - sure_margin, square));
            }
            if depth > 2 {
                self.table.prefetch(child.board);
            }
            let priority = -child.estimate - REPLY_COST * child.moves.count()
                + if favourite.has(square) { TABLE_MOVE_PRIORITY } else { 0 };
            list.push(Candidate {
                child: child.board,
                replies: child.moves,
                estimate: child.estimate as i16,
                priority,
                square,
            });
        }
        if depth >= LOOKAHEAD_DEPTH && list.len() > 1 {
            let lookahead = 1 + (depth - LOOKAHEAD_DEPTH) / 3;
            self.rank_by_lookahead(
                node,
                &mut list,
                lookahead,
                alpha - HOPELESS_DISCS * DISC,
                LOOKAHEAD_WEIGHT,
            )?;
        }
        ordering::sort(&mut list);

        if null_window {
            return self.try_moves(
                &list,
                alpha,
                best,
                depth >= SPLIT_DEPTH,
                #[inline(always)]
                |worker, candidate| {
                    Ok(-worker.midgame(&worker.node_of(candidate, node), depth - 1, -beta, -alpha)?)
                },
            );
        }
        for candidate in &list {
            let floor = alpha.max(best.score());
            let score =
                self.score_move(&self.node_of(candidate, node), depth, floor, beta, best == Best::NONE)?;
            if score > best.score() {
                best = Best::new(score, candidate.square);
            }
            if score >= beta {
                break;
            }
        }
        Ok(best)
    }

    /// Adds each move's score at `depth` to its priority, `weight` sixteenths of a point for a point.
    /// Moves below `hopeless` need no exact rank.
    #[inline(always)]
    pub fn rank_by_lookahead(
        &mut self,
        node: &Node<F::Set>,
        list: &mut [Candidate<F::Set>],
        depth: i32,
        hopeless: i32,
        weight: i32,
    ) -> Result<(), Stopped> {
        let hopeless = hopeless.clamp(-INFINITE, INFINITE - 1);
        for candidate in list.iter_mut().filter(|candidate| candidate.priority > -TABLE_MOVE_PRIORITY / 2) {
            let score = -self.midgame(&self.node_of(candidate, node), depth, -INFINITE, -hopeless)?;
            candidate.priority += score * weight / 16;
        }
        Ok(())
    }

    /// The mover's score for the move to `child`. Unless it is `expected_best`, a null window goes first.
    #[inline(always)]
    pub fn score_move(
        &mut self,
        child: &Node<F::Set>,
        depth: i32,
        alpha: i32,
        beta: i32,
        expected_best: bool,
    ) -> Result<i32, Stopped> {
        if !expected_best && depth > 2 {
            let score = -self.midgame(child, depth - 1, -alpha - 1, -alpha)?;
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        Ok(-self.midgame(child, depth - 1, -beta, -alpha)?)
    }

    #[inline(always)]
    pub fn child(&mut self, parent: &Node<F::Set>, square: Square) -> Node<F::Set> {
        self.counter.count(1);
        self.network.child(self.field, parent, square)
    }

    #[inline(always)]
    pub fn node_of(&self, candidate: &Candidate<F::Set>, parent: &Node<F::Set>) -> Node<F::Set> {
        candidate.node(&self.field.terrain().reader, parent)
    }
}

#[inline(always)]
fn table_cutoff(entry: Entry, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
    let unit = if entry.depth() >= TO_THE_END { DISC } else { 1 };
    let (lower, upper) = (entry.lower() * unit, entry.upper() * unit);
    let score = if lower >= beta || lower == upper { Some(lower) } else { (upper <= alpha).then_some(upper) };
    score.filter(|_| entry.depth() >= depth)
}
