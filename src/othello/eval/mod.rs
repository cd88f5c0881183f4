//! The evaluation: a small quantised network over patterns of discs, made by `monoku train`.

pub mod network;
pub mod patterns;
pub mod spread;
mod weights;

pub use weights::Weights;

use super::board::{Board, MAX_MARGIN, Square};
use super::kernel::Kernel;
use network::{ACTIVATION_BITS, Network, OUTPUT_DISCS, WEIGHT_BITS};
use patterns::{Patterns, count_rows};

/// Midgame scores are in hundredths of a disc.
pub const DISC: i32 = 100;
/// The network is trained on no position with fewer empty squares; a search that would reach one solves.
pub const FEWEST_EMPTIES: i32 = 5;
/// Only a finished game scores the full margin.
const LARGEST_ESTIMATE: i32 = (MAX_MARGIN - 1) * DISC;

/// A board with what the midgame search needs to know of it.
#[derive(Clone, Copy)]
pub struct Node {
    pub patterns: Patterns,
    pub board: Board,
    pub moves: u64,
    /// The expected final margin for the side to move; exact if the game is over.
    pub estimate: i32,
}

impl Network {
    #[inline(always)]
    pub fn node<K: Kernel>(&self, kernel: K, board: Board) -> Node {
        self.judge(kernel, board, kernel.moves(board), Patterns::of(board))
    }

    #[inline(always)]
    pub fn child<K: Kernel>(&self, kernel: K, parent: &Node, square: Square) -> Node {
        let flips = kernel.flips(parent.board, square);
        let board = parent.board.after(square, flips);
        self.judge(kernel, board, kernel.moves(board), parent.patterns.after(square, flips))
    }

    /// The node after a pass; none if the game is over.
    #[inline(always)]
    pub fn passed<K: Kernel>(&self, kernel: K, parent: &Node) -> Option<Node> {
        let board = parent.board.passed();
        match kernel.moves(board) {
            0 => None,
            moves => Some(self.judge(kernel, board, moves, parent.patterns.passed())),
        }
    }

    /// `moves` and `patterns` must be those of `board`.
    #[inline(always)]
    pub fn judge<K: Kernel>(&self, kernel: K, board: Board, moves: u64, patterns: Patterns) -> Node {
        let estimate = kernel.enter(
            #[inline(always)]
            || self.estimate(kernel, board, moves, &patterns),
        );
        Node { patterns, board, moves, estimate }
    }

    #[inline(always)]
    fn estimate<K: Kernel>(&self, kernel: K, board: Board, moves: u64, patterns: &Patterns) -> i32 {
        let opponent_moves = kernel.moves(board.passed());
        if moves | opponent_moves == 0 {
            return board.final_margin() * DISC;
        }
        let counts = count_rows(board, moves, opponent_moves);
        let output = kernel.infer(&self.rows, patterns, counts, &self.heads[board.empties() as usize]);
        let estimate =
            (i64::from(output) * i64::from(OUTPUT_DISCS * DISC)) >> (ACTIVATION_BITS + WEIGHT_BITS);
        (estimate as i32).clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{Backend, Portable, with_token};
    use crate::othello::model;

    /// Weights over their whole range, so that sums overflow.
    fn noise(rng: &mut fastrand::Rng) -> Network {
        let mut network = Network::zeroed();
        network.used_rows().iter_mut().for_each(|row| row.0.fill_with(|| rng.i8(..)));
        for head in network.heads.iter_mut() {
            let shift = rng.u32(..16);
            head.weights.as_flattened_mut().fill_with(|| rng.i16(..) >> shift);
            head.bias = rng.i32(..);
        }
        network
    }

    #[test]
    fn every_backend_gives_the_same_output_for_any_weights() {
        let mut rng = fastrand::Rng::with_seed(22);
        for network in [&noise(&mut rng), &Weights::built_in().network] {
            for _ in 0..3000 {
                let board = model::scattered_board(&mut rng);
                let (patterns, counts) = (Patterns::of(board), count_rows(board, rng.u64(..), rng.u64(..)));
                let head = &network.heads[board.empties() as usize];
                assert_eq!(
                    with_token!(Backend::detect(), |kernel| kernel.infer(
                        &network.rows,
                        &patterns,
                        counts,
                        head
                    )),
                    Portable.infer(&network.rows, &patterns, counts, head)
                );
            }
        }
    }

    #[test]
    fn turning_the_board_keeps_its_estimate() {
        let mut rng = fastrand::Rng::with_seed(23);
        let network = Weights::built_in().network;
        let estimate = |board| network.node(Portable, board).estimate;
        for _ in 0..500 {
            let board = model::scattered_board(&mut rng);
            assert_eq!(estimate(board.mirrored().transposed()), estimate(board));
        }
    }
}
