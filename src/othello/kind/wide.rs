//! 10x10, in 128-bit words.

use super::interface::BoardKind;
use crate::cpu::{Backend, Cpu, with_token};
use crate::othello::bitboard::Square;
use crate::othello::board::Board;
use crate::othello::eval::network::Network;
use crate::othello::eval::patterns::Inputs;
use crate::othello::kernel::Kernel;
use crate::othello::masks::Masks;
use crate::othello::movegen;

/// Only its network is compiled for each instruction set, which keeps the program small.
#[derive(Clone, Copy)]
pub struct Wide<'a> {
    pub backend: Backend,
    pub masks: &'a Masks<u128>,
}

impl Cpu for Wide<'_> {
    /// A call, so that the search's functions are not all inlined into each other.
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl BoardKind for Wide<'_> {
    type Bitboard = u128;

    #[inline(always)]
    fn masks(&self) -> &Masks<u128> {
        self.masks
    }

    fn moves(self, board: Board<u128>) -> u128 {
        movegen::moves(board) & self.masks.playable
    }

    fn flips(self, board: Board<u128>, square: Square) -> u128 {
        movegen::flips(board, square)
    }

    fn infer(self, network: &Network, inputs: &Inputs) -> i32 {
        with_token!(self.backend, |kernel| kernel.enter(
            #[inline(always)]
            || kernel.output(network, inputs)
        ))
    }
}
