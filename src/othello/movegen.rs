//! Moves and flips in 128-bit bitboards. They are right for any board; only 10x10 has nothing quicker.

use super::bitboard::{Bitboard, Square};
use super::board::Board;

/// Where a disc can be flipped along each line. Masking the sides stops shifts from wrapping.
const FLIPPABLE: [u128; 4] = [INNER_COLUMNS, u128::MAX, INNER_COLUMNS, INNER_COLUMNS];
const INNER_COLUMNS: u128 = !(u128::FIRST_COLUMN | u128::FIRST_COLUMN << (u128::WIDTH - 1));

/// The squares, playable or not, at which the mover would close a run of the opponent's discs.
#[inline(always)]
pub fn moves(board: Board<u128>) -> u128 {
    let mut moves = 0;
    for (shift, flippable) in u128::SHIFTS.into_iter().zip(FLIPPABLE) {
        let inner = board.opponent & flippable;
        let pairs = inner & inner << shift;
        let (mut up, mut down) = (inner & board.player << shift, inner & board.player >> shift);
        up |= inner & up << shift;
        down |= inner & down >> shift;
        for _ in 0..3 {
            up |= pairs & up << (2 * shift);
            down |= pairs >> shift & down >> (2 * shift);
        }
        moves |= up << shift | down >> shift;
    }
    moves & !(board.player | board.opponent)
}

/// For each square, the squares from there to the edge along each line: towards higher bits, and towards lower.
static RAYS: [[[u128; 2]; 4]; Square::COUNT] = {
    const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [[[0; 2]; 4]; Square::COUNT];
    let mut index = 0;
    while index < 100 * 4 {
        let (square, direction) = (index / 4, index % 4);
        let (dx, dy) = STEPS[direction];
        rays[square][direction] = [ray(square, dx, dy), ray(square, -dx, -dy)];
        index += 1;
    }
    rays
};

const fn ray(square: usize, dx: i32, dy: i32) -> u128 {
    let (mut x, mut y) = ((square % 10) as i32 + dx, (square / 10) as i32 + dy);
    let mut bits = 0;
    while 0 <= x && x < 10 && 0 <= y && y < 10 {
        bits |= 1 << (y * 10 + x);
        (x, y) = (x + dx, y + dy);
    }
    bits
}

/// As in the portable kernel: a run ends at the ray's first square that is not the opponent's. Walking along the
/// lines would cost more, in mispredicted branches.
#[inline(always)]
pub fn flips(board: Board<u128>, square: Square) -> u128 {
    let mut flips = 0;
    for [up, down] in RAYS[square.index()] {
        let stops = up & !board.opponent;
        let anchor = stops & stops.wrapping_neg() & board.player;
        flips |= up & anchor.saturating_sub(1);

        // Bit 0 stands in when the ray has no stop; the ray mask then rejects it.
        let stops = down & !board.opponent;
        let anchor = 1 << (stops | 1).ilog2() & down & board.player;
        flips |= down & (anchor.wrapping_neg() << 1);
    }
    flips
}
