//! The solver's middle layer: subtrees small enough to finish on one thread without being stopped.

use std::sync::atomic::Ordering::Relaxed;

use super::last::LastSolver;
use crate::cpu::prefetch;
use crate::othello::bitboard::Bitboard;
use crate::othello::board::Board;
use crate::othello::kind::BoardKind;
use crate::othello::score::Discs;
use crate::othello::table::{holds_board, write_board};
use crate::search::Region;

/// The fewest empty squares at which moves are sorted and results are stored.
const SORTED_EMPTIES: i32 = 6;
/// Move order: the cost of each reply, and of each corner among them.
const REPLY_COST: i32 = 16;
const CORNER_REPLY_COST: i32 = 12;
/// For each of the mover's discs that then touches an empty square.
const FRONTIER_COST: i32 = 1;
/// What a move costs for being no corner, on no edge, and next to an empty corner.
const NO_CORNER_COST: i32 = 6;
const NO_EDGE_COST: i32 = 4;
const NEAR_CORNER_COST: i32 = 3;
/// This layer takes only boards with fewer empty squares.
const MAX_MOVES: usize = 16;

pub struct LeafSolver<'a, K> {
    /// Entries of a board, a lower and an upper bound. Only this thread uses it, so none can be torn.
    table: Region<'a>,
    /// The layer below, whose count of nodes this one adds to.
    last: LastSolver<K>,
}

impl<'a, K: BoardKind> LeafSolver<'a, K> {
    pub fn new(kind: K, table: Region<'a>) -> Self {
        LeafSolver { table, last: LastSolver { kind, nodes: 0 } }
    }

    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.last.nodes
    }

    /// A bound on the margin of `board`, whose legal moves are `moves`.
    #[inline(always)]
    pub fn solve(&mut self, board: Board<K::Bitboard>, moves: K::Bitboard, alpha: Discs) -> Discs {
        let kind = self.last.kind;
        if kind.empties(board) >= SORTED_EMPTIES {
            self.sorted(board, moves, alpha)
        } else {
            self.last.solve(board, moves, alpha)
        }
    }

    #[inline(always)]
    fn sorted(&mut self, board: Board<K::Bitboard>, moves: K::Bitboard, alpha: Discs) -> Discs {
        self.last.kind.enter(
            #[inline(always)]
            move || self.sorted_node(board, moves, alpha),
        )
    }

    #[inline(always)]
    fn sorted_node(&mut self, board: Board<K::Bitboard>, moves: K::Bitboard, alpha: Discs) -> Discs {
        let kind = self.last.kind;
        self.last.nodes += 1;
        if moves.is_empty() {
            return match kind.moves(board.passed()) {
                replies if replies.is_empty() => kind.final_margin(board),
                replies => -self.sorted(board.passed(), replies, -alpha - 1),
            };
        }
        let hash = board.hash();
        let line = &self.table.line_to_write(hash).0;
        let words = Board::<K::Bitboard>::WORDS + 2;
        let slot = (hash >> 40) as usize % (line.len() / words);
        let entry = &line[slot * words..][..words];
        let (known_lower, known_upper) = (&entry[words - 2], &entry[words - 1]);
        let (mut lower, mut upper) = (Discs::MIN, Discs::MAX);
        if holds_board(entry, board) {
            lower = Discs::new(known_lower.load(Relaxed) as i32);
            upper = Discs::new(known_upper.load(Relaxed) as i32);
            if lower > alpha {
                return lower;
            }
            if upper <= alpha {
                return upper;
            }
        }
        if let Some(ceiling) = kind.stability_cutoff(board, alpha) {
            return ceiling;
        }

        let score = self.try_fastest_first(board, moves, alpha);
        if score > alpha {
            lower = score;
        } else {
            upper = score;
        }
        write_board(entry, board);
        known_lower.store(lower.count() as u64, Relaxed);
        known_upper.store(upper.count() as u64, Relaxed);
        score
    }

    #[inline(always)]
    fn try_fastest_first(&mut self, board: Board<K::Bitboard>, moves: K::Bitboard, alpha: Discs) -> Discs {
        let kind = self.last.kind;
        let children_sorted = kind.empties(board) > SORTED_EMPTIES;
        // A key is a move's cost above its place in `children`, so the least key names the next move.
        let (mut keys, mut least) = ([u16::MAX; MAX_MOVES], u16::MAX);
        let mut children = arrayvec::ArrayVec::<(Board<K::Bitboard>, K::Bitboard), MAX_MOVES>::new();
        let (corners, edges) = (kind.masks().corners, kind.masks().edges);
        let far_from_corners = !(kind.empty(board) & corners).neighbours();
        for square in moves.squares() {
            let child = kind.play(board, square);
            if children_sorted {
                prefetch(self.table.line(child.hash()));
            }
            let replies = kind.moves(child);
            let off = |region: K::Bitboard| i32::from(!region.has(square));
            let cost = REPLY_COST * replies.count()
                + CORNER_REPLY_COST * (replies & corners).count()
                + FRONTIER_COST * (child.opponent & kind.empty(child).neighbours()).count()
                + NO_CORNER_COST * off(corners)
                + NO_EDGE_COST * off(edges)
                + NEAR_CORNER_COST * off(far_from_corners);
            let key = (cost as usize * MAX_MOVES + children.len()) as u16;
            keys[children.len() % MAX_MOVES] = key;
            least = least.min(key);
            children.push((child, replies));
        }
        self.last.nodes += children.len() as u64;

        let mut best = Discs::MIN;
        for _ in 0..children.len() {
            let next = usize::from(least) % MAX_MOVES;
            let (child, replies) = children[next];
            let score = -if children_sorted {
                self.sorted(child, replies, -alpha - 1)
            } else {
                self.last.solve(child, replies, -alpha - 1)
            };
            if score > alpha {
                return score;
            }
            best = best.max(score);
            // Keys up to the last one wrap round to the top, so none need be struck out.
            let tried = least + 1;
            least = keys
                .into_iter()
                .map(|key| key.wrapping_sub(tried))
                .fold(u16::MAX, u16::min)
                .wrapping_add(tried);
        }
        best
    }
}
