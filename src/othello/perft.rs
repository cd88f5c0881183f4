//! Counting the leaves of the game tree. A pass is a ply, and a game that ends early is one leaf.

use dashmap::DashMap;

use super::bitboard::Bitboard;
use super::board::Board;
use super::geometry::Geometry;
use super::kind::{BoardKind, Plain, with_kind};
use super::position::Position;
use crate::cpu::{Backend, with_token};
use crate::search::threads;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PerftMethod {
    /// Walks every line, which times the move generator.
    Plain,
    /// Counts below each distinct position of the early plies once; on plain 8x8, symmetric ones too.
    Merged,
}

/// The last plies are cheaper to walk again than to merge.
const WALKED_PLIES: u32 = 3;

/// Runs on the current thread pool.
pub fn perft(backend: Backend, position: &Position, depth: u32, method: PerftMethod) -> u128 {
    let geometry = position.geometry();
    if geometry == Geometry::PLAIN {
        return with_token!(backend, |kernel| count(
            Plain(kernel),
            position.board(),
            depth,
            method,
            Board::canonical
        ));
    }
    with_kind!(backend, geometry, |kind| count(kind, position.board(), depth, method, |board| board))
}

/// Boards with the same `representative` are merged.
fn count<K: BoardKind>(
    kind: K,
    board: Board<K::Bitboard>,
    mut depth: u32,
    method: PerftMethod,
    representative: fn(Board<K::Bitboard>) -> Board<K::Bitboard>,
) -> u128 {
    // The frontier grows about sevenfold in its last step; this keeps it near 100 MB.
    let widest = if method == PerftMethod::Merged { 200_000 } else { 1000 };
    let mut frontier = vec![(board, 1u128)];
    while depth > WALKED_PLIES && frontier.len() < widest {
        let children = |&(board, paths): &(Board<K::Bitboard>, u128)| {
            successors(kind, board).into_iter().map(move |child| (child, paths))
        };
        frontier = match method {
            PerftMethod::Plain => frontier.iter().flat_map(children).collect(),
            PerftMethod::Merged => {
                let merged = DashMap::new();
                let add = |(child, paths)| *merged.entry(representative(child)).or_default() += paths;
                threads::map(&frontier, |parent| children(parent).for_each(add));
                merged.into_iter().collect()
            }
        };
        depth -= 1;
    }
    threads::map(&frontier, |&(board, paths)| paths * u128::from(walk(kind, board, depth))).iter().sum()
}

/// A finished game passes for ever, which keeps it one leaf at any depth.
fn successors<K: BoardKind>(kind: K, board: Board<K::Bitboard>) -> Vec<Board<K::Bitboard>> {
    match kind.moves(board) {
        moves if moves.is_empty() => vec![board.passed()],
        moves => moves.squares().map(|square| kind.play(board, square)).collect(),
    }
}

fn walk<K: BoardKind>(kind: K, board: Board<K::Bitboard>, depth: u32) -> u64 {
    kind.enter(
        #[inline(always)]
        || match (depth, kind.moves(board)) {
            (0, _) => 1,
            (_, moves) if moves.is_empty() => walk(kind, board.passed(), depth - 1),
            (_, moves) => {
                let mut leaves = 0;
                for square in moves.squares() {
                    let child = kind.play(board, square);
                    leaves += match depth {
                        2 => kind.moves(child).count().max(1) as u64,
                        _ => walk(kind, child, depth - 1),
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
    use crate::othello::model;

    fn model_perft(position: Position, depth: u32) -> u128 {
        let next = if depth == 0 { Vec::new() } else { model::successors(position) };
        next.into_iter().map(|child| model_perft(child, depth - 1)).sum::<u128>().max(1)
    }

    #[test]
    fn both_methods_agree_with_the_model_through_passes_and_endings() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..60 {
            let start = Position::start(model::random_geometry(&mut rng));
            let (position, depth) = (model::play_randomly(&mut rng, start, 7), rng.u32(..11));
            for method in [PerftMethod::Plain, PerftMethod::Merged] {
                assert_eq!(perft(Backend::PORTABLE, &position, depth, method), model_perft(position, depth));
            }
        }
    }
}
