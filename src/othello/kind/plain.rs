//! The usual 8x8 board, whose shape is all constants.

use super::interface::BoardKind;
use crate::cpu::Cpu;
use crate::othello::bitboard::Square;
use crate::othello::board::{Board, EDGES};
use crate::othello::eval::network::Network;
use crate::othello::eval::patterns::{Inputs, PatternReader};
use crate::othello::kernel::{Kernel, last_flip_count};
use crate::othello::masks::Masks;
use crate::othello::stability;

const MASKS: Masks<u64> = Masks {
    playable: u64::MAX,
    squares: 64,
    corners: 0x8100_0000_0000_0081,
    x_squares: 0x0042_0000_0000_4200,
    edges: EDGES,
    reader: PatternReader::PLAIN,
    // The method that reads these is replaced below.
    linked: [[0; 2]; 4],
};

#[derive(Clone, Copy)]
pub struct Plain<C>(pub C);

impl<C: Kernel> Cpu for Plain<C> {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.enter(work)
    }
}

impl<C: Kernel> BoardKind for Plain<C> {
    type Bitboard = u64;

    #[inline(always)]
    fn masks(&self) -> &Masks<u64> {
        &MASKS
    }

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        self.0.moves(board)
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        self.0.flips(board, square)
    }

    #[inline(always)]
    fn infer(self, network: &Network, inputs: &Inputs) -> i32 {
        self.0.output(network, inputs)
    }

    #[inline(always)]
    fn last_flip_count(self, player: u64, square: Square) -> i32 {
        last_flip_count(player, square)
    }

    #[inline(always)]
    fn stable_opponent_discs(self, board: Board) -> u64 {
        stability::stable_on_plain_board(board)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::geometry::Geometry;

    #[test]
    fn the_constants_are_those_worked_out() {
        let bitboards = |masks: Masks<u64>| (masks.playable, masks.corners, masks.x_squares, masks.edges);
        assert_eq!(bitboards(Masks::new(Geometry::PLAIN)), bitboards(MASKS));
    }
}
