//! 4x4, 6x6 and blocked 8x8: the usual kernels, for which a wall is an empty square that nobody plays on.

use super::interface::BoardKind;
use crate::cpu::Cpu;
use crate::othello::bitboard::Square;
use crate::othello::board::Board;
use crate::othello::eval::network::Network;
use crate::othello::eval::patterns::Inputs;
use crate::othello::kernel::Kernel;
use crate::othello::masks::Masks;

#[derive(Clone, Copy)]
pub struct Walled<'a, C> {
    pub kernel: C,
    pub masks: &'a Masks<u64>,
}

impl<C: Kernel> Cpu for Walled<'_, C> {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.kernel.enter(work)
    }
}

impl<C: Kernel> BoardKind for Walled<'_, C> {
    type Bitboard = u64;

    #[inline(always)]
    fn masks(&self) -> &Masks<u64> {
        self.masks
    }

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        self.kernel.moves(board) & self.masks.playable
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        self.kernel.flips(board, square)
    }

    #[inline(always)]
    fn infer(self, network: &Network, inputs: &Inputs) -> i32 {
        self.kernel.output(network, inputs)
    }
}
