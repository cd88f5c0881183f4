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

#[inline(always)]
pub fn flips(board: Board<u128>, square: Square) -> u128 {
    #[inline(always)]
    fn run(player: u128, inner: u128, start: u128, step: impl Fn(u128) -> u128) -> u128 {
        let (mut run, mut next) = (0, step(start));
        while next & inner != 0 {
            (run, next) = (run | next, step(next));
        }
        if next & player == 0 { 0 } else { run }
    }
    let mut flips = 0;
    for (shift, flippable) in u128::SHIFTS.into_iter().zip(FLIPPABLE) {
        let (inner, start) = (board.opponent & flippable, u128::of(square));
        flips |= run(board.player, inner, start, |bit| bit << shift);
        flips |= run(board.player, inner, start, |bit| bit >> shift);
    }
    flips
}
