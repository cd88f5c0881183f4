//! Counting the leaves of the game tree. A pass is a ply, and a game that ends early is one leaf.

use dashmap::DashMap;
use rayon::prelude::*;

use super::board::{Board, squares};
use super::kernel::Kernel;
use super::position::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PerftMethod {
    /// Walks every line, which times the move generator.
    Plain,
    /// Counts below each distinct position of the early plies once, symmetric ones included.
    Merged,
}

/// The last plies are cheaper to walk again than to merge.
const WALKED_PLIES: u32 = 3;

/// Runs on the current thread pool.
pub fn perft<K: Kernel>(kernel: K, position: &Position, mut depth: u32, method: PerftMethod) -> u128 {
    // The frontier grows about sevenfold in its last step; this keeps it near 100 MB.
    let widest = if method == PerftMethod::Merged { 200_000 } else { 1000 };
    let mut frontier = vec![(position.board, 1u128)];
    while depth > WALKED_PLIES && frontier.len() < widest {
        let next = frontier.into_par_iter().flat_map_iter(|(board, paths)| {
            successors(kernel, board).into_iter().map(move |child| (child, paths))
        });
        frontier = match method {
            PerftMethod::Plain => next.collect(),
            PerftMethod::Merged => {
                let merged = DashMap::new();
                next.for_each(|(child, paths)| *merged.entry(child.canonical()).or_default() += paths);
                merged.into_iter().collect()
            }
        };
        depth -= 1;
    }
    frontier.into_par_iter().map(|(board, paths)| paths * u128::from(walk(kernel, board, depth))).sum()
}

/// A finished game passes for ever, which keeps it one leaf at any depth.
fn successors<K: Kernel>(kernel: K, board: Board) -> Vec<Board> {
    match kernel.moves(board) {
        0 => vec![board.passed()],
        moves => squares(moves).map(|square| kernel.play(board, square)).collect(),
    }
}

fn walk<K: Kernel>(kernel: K, board: Board, depth: u32) -> u64 {
    kernel.enter(
        #[inline(always)]
        || match (depth, kernel.moves(board)) {
            (0, _) => 1,
            (_, 0) => walk(kernel, board.passed(), depth - 1),
            (_, moves) => {
                let mut leaves = 0;
                for square in squares(moves) {
                    let child = kernel.play(board, square);
                    leaves += match depth {
                        2 => u64::from(kernel.moves(child).count_ones().max(1)),
                        _ => walk(kernel, child, depth - 1),
                    };
                }
                leaves
            }
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Portable;
    use crate::othello::model;

    fn model_perft(board: Board, depth: u32) -> u128 {
        let next = if depth == 0 { Vec::new() } else { model::successors(board) };
        next.into_iter().map(|child| model_perft(child, depth - 1)).sum::<u128>().max(1)
    }

    #[test]
    fn both_methods_agree_with_the_model_through_passes_and_endings() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..60 {
            let mut position = Position::START;
            position.board = model::play_randomly(&mut rng, Board::START, 7);
            let depth = rng.u32(..11);
            for method in [PerftMethod::Plain, PerftMethod::Merged] {
                assert_eq!(perft(Portable, &position, depth, method), model_perft(position.board, depth));
            }
        }
    }
}
