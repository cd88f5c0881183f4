//! Discs that can never be flipped. Every answer is a subset of the truly stable discs.

use std::sync::LazyLock;

use super::board::{Board, COLUMN_A, COLUMN_H, EDGES, MAX_MARGIN, column_byte, count, line_flips};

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

/// The squares whose whole line is occupied, for the line on which `shift` is one step.
/// `up_entry` and `down_entry` are the columns that a step reaches only by wrapping round.
#[inline(always)]
fn full_lines(empty: u64, shift: u32, up_entry: u64, down_entry: u64) -> u64 {
    let (mut up, mut down) = (empty, empty);
    let (mut up_mask, mut down_mask) = (!up_entry, !down_entry);
    for distance in [shift, 2 * shift, 4 * shift] {
        up |= up_mask & up << distance;
        down |= down_mask & down >> distance;
        up_mask &= up_mask << distance;
        down_mask &= down_mask >> distance;
    }
    !(up | down)
}

/// The opponent's stable discs: in each direction the line is full, or a neighbour is stable too.
#[inline(always)]
fn stable_opponent_discs(board: Board) -> u64 {
    let empty = board.empty();
    let rows = full_lines(empty, 1, COLUMN_A, COLUMN_H);
    let columns = full_lines(empty, 8, 0, 0);
    let rising = full_lines(empty, 9, COLUMN_A, COLUMN_H);
    let falling = full_lines(empty, 7, COLUMN_H, COLUMN_A);
    let interior = board.opponent & INTERIOR;
    let mut stable = stable_edges(board) & board.opponent | rows & columns & rising & falling & interior;
    loop {
        let held = |full: u64, shift: u32| full | stable << shift | stable >> shift;
        let grown = stable | held(rows, 1) & held(columns, 8) & held(rising, 9) & held(falling, 7) & interior;
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// A margin that the mover cannot beat, if the opponent's stable discs hold it to `alpha` or less.
#[inline(always)]
pub fn stability_cut(board: Board, alpha: i32) -> Option<i32> {
    // The count is worth making only if it could cut with a few of the opponent's discs still loose.
    let spare_discs = count(board.opponent) - (MAX_MARGIN - alpha) / 2;
    if spare_discs < 4 || alpha < 2 * board.empties() - 8 {
        return None;
    }
    let ceiling = MAX_MARGIN - 2 * count(stable_opponent_discs(board));
    (ceiling <= alpha).then_some(ceiling)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::model;

    #[test]
    fn stable_discs_keep_their_colour_to_the_end() {
        let mut rng = fastrand::Rng::with_seed(6);
        let mut found = 0;
        for _ in 0..1500 {
            let mut board = model::scattered_board(&mut rng);
            let (mut mover, mut other) =
                (stable_opponent_discs(board.passed()), stable_opponent_discs(board));
            found += count(other & INTERIOR);
            while let Some(next) = rng.choice(model::successors(board)) {
                (board, mover, other) = (next, other, mover);
                assert_eq!((board.player & mover, board.opponent & other), (mover, other));
            }
        }
        assert!(found > 500, "only {found} stable interior discs were tried");
    }

    #[test]
    fn a_run_from_a_corner_and_a_wedge_are_stable() {
        assert_eq!(stable_edges(Board { player: 0b0010_0111, opponent: 0 }), 0b111);
        assert_ne!(stable_edges(Board { player: 0b0000_1000, opponent: 0b0111_0111 }) & 0b111, 0);
    }
}
