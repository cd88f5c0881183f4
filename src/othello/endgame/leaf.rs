//! The solver's middle layer: subtrees small enough to finish on one thread without being stopped.

use std::sync::atomic::Ordering::Relaxed;

use super::last::{odd_quadrants, quadrant_of};
use crate::cpu::prefetch;
use crate::othello::board::{Board, CORNERS, EDGES, MAX_MARGIN, count, dilate, squares};
use crate::othello::kernel::Kernel;
use crate::othello::stability::stability_cut;
use crate::search::Storage;

/// The fewest empty squares at which moves are sorted and results are stored.
const SORTED_EMPTIES: i32 = 7;
/// Move order: the cost of each reply, of each corner among them, and of each empty square that may become one.
const REPLY_COST: i32 = 16;
const CORNER_REPLY_COST: i32 = 16;
const ROOM_COST: i32 = 2;
/// What a move costs for being in an even quadrant, next to an empty square, no corner, and on no edge.
const EVEN_COST: i32 = 6;
const CROWDED_COST: i32 = 10;
const NO_CORNER_COST: i32 = 4;
const NO_EDGE_COST: i32 = 5;
/// The most moves of a node in this layer, rounded up to a power of two.
const MOST_MOVES: usize = 16;
const _: () = assert!(super::SHARED_TABLE_EMPTIES as usize <= MOST_MOVES);

pub struct LeafSolver<'a, K> {
    pub(super) kernel: K,
    /// Entries of (player, opponent, lower, upper). Only this thread uses it, so none can be torn.
    table: &'a Storage,
    pub nodes: u64,
}

impl<'a, K: Kernel> LeafSolver<'a, K> {
    pub fn new(kernel: K, table: &'a Storage) -> Self {
        LeafSolver { kernel, table, nodes: 0 }
    }

    /// A bound on the margin of `board`, whose legal moves are `moves`.
    #[inline(always)]
    pub fn solve(&mut self, board: Board, moves: u64, alpha: i32) -> i32 {
        let odd = odd_quadrants(board.empty());
        if board.empties() >= SORTED_EMPTIES {
            self.sorted(board, moves, alpha, odd)
        } else {
            self.unsorted(board, moves, alpha, odd)
        }
    }

    #[inline(always)]
    fn sorted(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || self.sorted_node(board, moves, alpha, odd),
        )
    }

    #[inline(always)]
    fn sorted_node(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.nodes += 1;
        if moves == 0 {
            return match self.kernel.moves(board.passed()) {
                0 => board.final_margin(),
                replies => -self.sorted(board.passed(), replies, -alpha - 1, odd),
            };
        }
        let hash = board.hash();
        let (entries, _) = self.table.line(hash).0.as_chunks();
        let [player, opponent, known_lower, known_upper] = &entries[(hash >> 40) as usize % 2];
        let (mut lower, mut upper) = (-MAX_MARGIN, MAX_MARGIN);
        if player.load(Relaxed) == board.player && opponent.load(Relaxed) == board.opponent {
            (lower, upper) = (known_lower.load(Relaxed) as i32, known_upper.load(Relaxed) as i32);
            if lower > alpha {
                return lower;
            }
            if upper <= alpha {
                return upper;
            }
        }
        if let Some(ceiling) = stability_cut(board, alpha) {
            return ceiling;
        }

        let score = self.try_fastest_first(board, moves, alpha, odd);
        *(if score > alpha { &mut lower } else { &mut upper }) = score;
        player.store(board.player, Relaxed);
        opponent.store(board.opponent, Relaxed);
        known_lower.store(lower as u64, Relaxed);
        known_upper.store(upper as u64, Relaxed);
        score
    }

    #[inline(always)]
    fn try_fastest_first(&mut self, board: Board, moves: u64, alpha: i32, odd: u64) -> i32 {
        let children_sorted = board.empties() > SORTED_EMPTIES;
        // A key is a move's cost above its place in `children`, so the least key names the next move.
        let (mut keys, mut least) = ([u16::MAX; MOST_MOVES], u16::MAX);
        let mut children = arrayvec::ArrayVec::<(Board, u64), MOST_MOVES>::new();
        for square in squares(moves) {
            let child = self.kernel.play(board, square);
            if children_sorted {
                prefetch(self.table.line(child.hash()));
            }
            let replies = self.kernel.moves(child);
            let off = |set: u64| i32::from(set & square.bit() == 0);
            let cost = REPLY_COST * count(replies)
                + CORNER_REPLY_COST * count(replies & CORNERS)
                + ROOM_COST * count(dilate(child.opponent) & child.empty())
                + EVEN_COST * off(odd)
                + NO_EDGE_COST * off(EDGES)
                + CROWDED_COST * i32::from(dilate(square.bit()) & child.empty() != 0)
                + NO_CORNER_COST * off(CORNERS);
            let key = (cost as usize * MOST_MOVES + children.len()) as u16;
            (keys[children.len() % MOST_MOVES], least) = (key, least.min(key));
            children.push((child, replies));
        }
        self.nodes += children.len() as u64;

        let mut best = -MAX_MARGIN;
        for _ in 0..children.len() {
            let next = usize::from(least) % MOST_MOVES;
            let (child, replies) = children[next];
            let odd = odd ^ quadrant_of(board.empty() ^ child.empty());
            let score = -if children_sorted {
                self.sorted(child, replies, -alpha - 1, odd)
            } else {
                self.unsorted(child, replies, -alpha - 1, odd)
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
