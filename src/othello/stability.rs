//! Discs that can never be flipped. Every answer is a subset of the truly stable discs.

use std::sync::LazyLock;

use super::bitboard::Bitboard;
use super::board::{Board, COLUMN_A, COLUMN_H, EDGES, column_byte, line_flips};
use super::masks::Masks;

const INTERIOR: u64 = !EDGES;

/// By the discs of both sides on an edge, those that survive every way of filling it.
static STABLE_ON_EDGE: LazyLock<[[u8; 256]; 256]> = LazyLock::new(|| {
    let mut stable = [[0; 256]; 256];
    // Fuller edges come first, since each answer builds on those one disc later.
    for occupied in (0..=u8::MAX).rev() {
        for first in (0..=occupied).filter(|discs| discs & !occupied == 0) {
            let second = occupied ^ first;
            let mut survivors = occupied;
            for x in (0..8).filter(|x| occupied >> x & 1 == 0) {
                for (mover, other) in [(first, second), (second, first)] {
                    let flips = line_flips(x, mover, other);
                    survivors &=
                        !flips & stable[usize::from(mover | flips | 1 << x)][usize::from(other ^ flips)];
                }
            }
            stable[usize::from(first)][usize::from(second)] = survivors;
        }
    }
    stable
});

/// By the byte of a column, its squares in column a.
static COLUMN_FROM_BYTE: [u64; 256] = {
    let mut columns = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        columns[byte] = columns[byte >> 1] << 8 | (byte & 1) as u64;
        byte += 1;
    }
    columns
};

/// The stable discs of both sides on the four edges.
#[inline(always)]
fn stable_edges(board: Board) -> u64 {
    let table = &*STABLE_ON_EDGE;
    let Board { player, opponent } = board;
    let row = |shift: u32| {
        u64::from(table[usize::from((player >> shift) as u8)][usize::from((opponent >> shift) as u8)])
            << shift
    };
    let column = |x: usize| {
        COLUMN_FROM_BYTE[usize::from(table[column_byte(player, x)][column_byte(opponent, x)])] << x
    };
    row(0) | row(56) | column(0) | column(7)
}

/// The squares with no empty one on their line, on which `shift` is one step. `linked` holds the squares that
/// a step up can reach, and those that a step down can.
#[inline(always)]
fn full_lines<B: Bitboard>(empty: B, shift: u32, linked: [B; 2]) -> B {
    let (mut up, mut down) = (empty, empty);
    let [mut up_mask, mut down_mask] = linked;
    for doubling in 0..=(B::WIDTH - 1).ilog2() {
        let distance = shift << doubling;
        up = up | up_mask & up << distance;
        down = down | down_mask & down >> distance;
        up_mask = up_mask & up_mask << distance;
        down_mask = down_mask & down_mask >> distance;
    }
    !(up | down)
}

/// Adds to `stable` those of `discs` that along each line are `safe`, or have a stable neighbour.
#[inline(always)]
fn grow<B: Bitboard>(mut stable: B, discs: B, safe: [B; 4]) -> B {
    loop {
        let mut held = discs;
        for (safe, shift) in safe.into_iter().zip(B::SHIFTS) {
            held = held & (safe | stable << shift | stable >> shift);
        }
        if stable | held == stable {
            return stable;
        }
        stable = stable | held;
    }
}

#[inline(always)]
pub fn stable_on_plain_board(board: Board) -> u64 {
    let empty = !(board.player | board.opponent);
    let rows = full_lines(empty, 1, [!COLUMN_A, !COLUMN_H]);
    let columns = full_lines(empty, 8, [!0, !0]);
    let rising = full_lines(empty, 9, [!COLUMN_A, !COLUMN_H]);
    let falling = full_lines(empty, 7, [!COLUMN_H, !COLUMN_A]);
    let interior = board.opponent & INTERIOR;
    let stable = stable_edges(board) & board.opponent | rows & columns & rising & falling & interior;
    grow(stable, interior, [rows, columns, rising, falling])
}

/// A wall ends a line, and shields the disc beside it.
#[inline(always)]
pub fn stable_among_walls<B: Bitboard>(masks: &Masks<B>, board: Board<B>) -> B {
    let (empty, mut safe) = (masks.playable & !(board.player | board.opponent), [B::EMPTY; 4]);
    for (line, linked @ [before, after]) in masks.linked.into_iter().enumerate() {
        safe[line] = full_lines(empty, B::SHIFTS[line], linked) | !(before & after);
    }
    grow(B::EMPTY, board.opponent, safe)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Backend;
    use crate::othello::kind::{BoardKind, with_kind};
    use crate::othello::{Family, model};

    #[test]
    fn stable_discs_keep_their_colour_to_the_end() {
        let mut rng = fastrand::Rng::with_seed(6);
        let mut found = [0; Family::ALL.len()];
        for _ in 0..2500 {
            let mut position = model::scattered_position(&mut rng);
            let [mut mover, mut other] = with_kind!(Backend::PORTABLE, position.geometry(), |kind| {
                [position.board().passed(), position.board()]
                    .map(|board| kind.stable_opponent_discs(board).converted::<u128>())
            });
            found[position.geometry().family() as usize] += other.count();
            while let Some(next) = rng.choice(model::successors(position)) {
                (position, mover, other) = (next, other, mover);
                let board: Board<u128> = position.board();
                assert_eq!((board.player & mover, board.opponent & other), (mover, other));
            }
        }
        assert!(found.iter().all(|&discs| discs > 300), "only {found:?} stable discs were tried");
    }

    #[test]
    fn a_run_from_a_corner_and_a_wedge_are_stable() {
        assert_eq!(stable_edges(Board { player: 0b0010_0111, opponent: 0 }), 0b111);
        assert_ne!(stable_edges(Board { player: 0b0000_1000, opponent: 0b0111_0111 }) & 0b111, 0);
    }
}
