//! The discs as two bitboards, and arithmetic on the lines of the 8x8 board.

use super::bitboard::{Bitboard, Square};

pub const COLUMN_A: u64 = u64::FIRST_COLUMN;
pub const COLUMN_H: u64 = COLUMN_A << 7;
pub const EDGES: u64 = 0xff81_8181_8181_81ff;
/// On the largest board.
pub const MAX_MARGIN: i32 = 100;

/// The squares from `square` (not included) to the edge, in steps of `(dx, dy)`.
pub const fn ray(square: usize, dx: i32, dy: i32) -> u64 {
    let (mut x, mut y) = ((square % 8) as i32 + dx, (square / 8) as i32 + dy);
    let mut bits = 0;
    while 0 <= x && x < 8 && 0 <= y && y < 8 {
        bits |= 1 << (y * 8 + x);
        (x, y) = (x + dx, y + dy);
    }
    bits
}

/// Column `x` of a bitboard as one byte, with row 1 in bit 0.
#[inline(always)]
pub const fn column_byte(bits: u64, x: usize) -> usize {
    (((bits >> x) & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize
}

/// The discs of a line of eight that a disc at `x` turns, given those of both sides.
pub const fn line_flips(x: usize, player: u8, opponent: u8) -> u8 {
    let (mut up, mut down) = (0, 0);
    let mut next = (1u8 << x) << 1;
    while next & opponent != 0 {
        up |= next;
        next <<= 1;
    }
    if next & player == 0 {
        up = 0;
    }
    next = (1u8 << x) >> 1;
    while next & opponent != 0 {
        down |= next;
        next >>= 1;
    }
    if next & player == 0 { up } else { up | down }
}

/// The discs as the side to move sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board<B = u64> {
    pub player: B,
    pub opponent: B,
}

impl<B: Bitboard> Board<B> {
    /// Its size in words of 64 bits.
    pub const WORDS: usize = 2 * B::WORDS;

    #[inline(always)]
    pub fn passed(self) -> Self {
        Board { player: self.opponent, opponent: self.player }
    }

    #[inline(always)]
    pub fn after(self, square: Square, flips: B) -> Self {
        Board { player: self.opponent ^ flips, opponent: self.player ^ flips ^ B::of(square) }
    }

    /// The mover's margin if the game ends here; empty squares go to the winner.
    #[inline(always)]
    pub fn final_margin(self, empties: i32) -> i32 {
        let lead = self.player.count() - self.opponent.count();
        lead + lead.signum() * empties
    }

    #[inline(always)]
    pub fn word(self, index: usize) -> u64 {
        if index.is_multiple_of(2) { self.player } else { self.opponent }.word(index / 2)
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        let mut hash = 0u64;
        for index in 0..B::WORDS {
            let (player, opponent) = (self.player.word(index) ^ hash, self.opponent.word(index));
            let player = (player ^ player >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            hash = player.wrapping_add((opponent ^ opponent >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9));
        }
        hash
    }

    pub fn converted<T: Bitboard>(self) -> Board<T> {
        Board { player: self.player.converted(), opponent: self.opponent.converted() }
    }
}

/// The symmetries of the 8x8 board.
impl Board {
    #[inline(always)]
    pub const fn mirrored(self) -> Board {
        Board { player: self.player.swap_bytes(), opponent: self.opponent.swap_bytes() }
    }

    pub fn transposed(self) -> Board {
        Board { player: transpose(self.player), opponent: transpose(self.opponent) }
    }

    /// The same representative for all eight reflections and rotations.
    pub fn canonical(self) -> Board {
        let (mut board, mut least) = (self, self);
        // Alternating two reflections 45 degrees apart walks through the whole symmetry group.
        for reflect in [Board::mirrored, Board::transposed].into_iter().cycle().take(7) {
            board = reflect(board);
            least = least.min(board);
        }
        least
    }
}

fn transpose(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped | swapped << shift;
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Symmetry;

    #[test]
    fn all_eight_orientations_have_one_canonical_form() {
        let mut rng = fastrand::Rng::with_seed(3);
        let player = rng.u64(..);
        let board = Board { player, opponent: rng.u64(..) & !player };
        for symmetry in Symmetry::ALL {
            let turn = |bits: u64| u64::of_points(bits.points().map(|point| symmetry.map_point(point, 8)));
            let turned = Board { player: turn(board.player), opponent: turn(board.opponent) };
            assert_eq!(turned.canonical(), board.canonical());
        }
    }

    #[test]
    fn empty_squares_go_to_the_winner() {
        assert_eq!(Board { player: 0b111u64, opponent: 0b1000 }.final_margin(60), 62);
        assert_eq!(Board { player: 0u64, opponent: 0b1000 }.final_margin(63), -64);
        assert_eq!(Board { player: 1u64, opponent: 2 }.final_margin(62), 0);
    }
}
