//! Move generation and disc flipping on 64 squares, and the network, once for each instruction set.
//!
//! No kernel uses PEXT, which is microcoded on AMD processors before Zen 3.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

use super::bitboard::Square;
use super::board::{Board, COLUMN_A, COLUMN_H, column_byte, line_flips, ray};
use super::eval::network::{Head, Network, Rows};
use super::eval::patterns::Inputs;
use crate::cpu::Cpu;

pub trait Kernel: Cpu {
    /// The squares where the side to move may play.
    fn moves(self, board: Board) -> u64;

    /// The discs that a move on the empty `square` turns; none if it is illegal.
    fn flips(self, board: Board, square: Square) -> u64;

    /// The network's raw output. Its sums wrap, so any weights give one answer on every processor.
    fn infer<const MIRRORED: bool>(self, rows: &Rows, inputs: &Inputs, head: &Head) -> i32;

    #[inline(always)]
    fn output(self, network: &Network, inputs: &Inputs) -> i32 {
        let (rows, head) = (network.rows_for(inputs), &network.heads[inputs.head]);
        if network.architecture.mirrored {
            self.infer::<true>(rows, inputs, head)
        } else {
            self.infer::<false>(rows, inputs, head)
        }
    }
}

/// The four directions towards higher bits, and the shift that takes one step along each.
const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
const SHIFTS: [u64; 4] = [1, 8, 9, 7];
/// Where a disc can be flipped in each direction. Masking the sides stops shifts from wrapping.
const FLIPPABLE: [u64; 4] = [INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS];
const INNER_COLUMNS: u64 = !(COLUMN_A | COLUMN_H);

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Rays {
    up: [u64; 4],
    down: [u64; 4],
}

static RAYS: [Rays; 64] = {
    let mut rays = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, direction) = (index / 4, index % 4);
        let (dx, dy) = STEPS[direction];
        rays[square].up[direction] = ray(square, dx, dy);
        rays[square].down[direction] = ray(square, -dx, -dy);
        index += 1;
    }
    rays
};

/// By position on a full line and the mover's discs on it, the number of discs turned.
static LINE_FLIP_COUNTS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (x, player) = (index / 256, index as u8);
        counts[x][player as usize] = line_flips(x, player, !player).count_ones() as u8;
        index += 1;
    }
    counts
};

/// How many discs the owner of `player` turns on `square`, the last empty one.
#[inline(always)]
pub fn last_flip_count(player: u64, square: Square) -> i32 {
    let (x, y) = (square.index() % 8, square.index() / 8 % 8);
    let rays = &RAYS[square.index() % 64];
    let diagonal = |direction: usize| {
        ((player & (rays.up[direction] | rays.down[direction])).wrapping_mul(COLUMN_A) >> 56) as usize
    };
    let by_column = &LINE_FLIP_COUNTS[x];
    i32::from(
        by_column[usize::from((player >> (8 * y)) as u8)]
            + by_column[diagonal(2)]
            + by_column[diagonal(3)]
            + LINE_FLIP_COUNTS[y][column_byte(player, x)],
    )
}
