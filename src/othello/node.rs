//! A board with its moves and its static evaluation.

use super::bitboard::{Bitboard, Square};
use super::board::Board;
use super::eval::network::{ACTIVATION_BITS, Network, OUTPUT_DISCS, WEIGHT_BITS};
use super::eval::patterns::Patterns;
use super::kind::BoardKind;
use super::score::{DISC, Discs};
use crate::base::Score;

#[derive(Clone, Copy)]
pub struct Node<B> {
    pub patterns: Patterns,
    pub board: Board<B>,
    pub moves: B,
    /// The expected final margin for the side to move; exact if the game is over.
    pub static_eval: Score,
}

impl<B: Bitboard> Node<B> {
    #[inline(always)]
    pub fn new(kind: impl BoardKind<Bitboard = B>, network: &Network, board: Board<B>) -> Node<B> {
        let patterns = kind.masks().reader.read(board);
        Node::evaluated(kind, network, board, kind.moves(board), patterns)
    }

    #[inline(always)]
    pub fn child(&self, kind: impl BoardKind<Bitboard = B>, network: &Network, square: Square) -> Node<B> {
        let flips = kind.flips(self.board, square);
        let board = self.board.after(square, flips);
        let moves = kind.moves(board);
        let patterns = kind.masks().reader.after(self.patterns, square, flips);
        Node::evaluated(kind, network, board, moves, patterns)
    }

    /// The node after a pass; none if the game is over.
    #[inline(always)]
    pub fn passed(&self, kind: impl BoardKind<Bitboard = B>, network: &Network) -> Option<Node<B>> {
        let board = self.board.passed();
        let moves = kind.moves(board);
        if moves.is_empty() {
            return None;
        }
        let patterns = kind.masks().reader.passed(self.patterns);
        Some(Node::evaluated(kind, network, board, moves, patterns))
    }

    /// `moves` and `patterns` must be those of `board`.
    #[inline(always)]
    pub fn evaluated(
        kind: impl BoardKind<Bitboard = B>,
        network: &Network,
        board: Board<B>,
        moves: B,
        patterns: Patterns,
    ) -> Node<B> {
        let static_eval = kind.enter(
            #[inline(always)]
            || evaluate(kind, network, board, moves, &patterns),
        );
        Node { patterns, board, moves, static_eval }
    }
}

#[inline(always)]
fn evaluate<K: BoardKind>(
    kind: K,
    network: &Network,
    board: Board<K::Bitboard>,
    moves: K::Bitboard,
    patterns: &Patterns,
) -> Score {
    let mobility = [moves.count(), kind.moves(board.passed()).count()];
    if mobility == [0, 0] {
        return kind.final_margin(board).to_score();
    }
    let inputs = kind.masks().reader.inputs(*patterns, kind.empties(board), mobility);
    let output = i64::from(kind.infer(network, &inputs));
    let points = (output * i64::from(OUTPUT_DISCS * DISC)) >> (ACTIVATION_BITS + WEIGHT_BITS);
    // Only a finished game scores the full margin.
    let largest = Discs::new(kind.squares() - 1).to_score();
    Score::new(points as i32).min(largest).max(-largest)
}
