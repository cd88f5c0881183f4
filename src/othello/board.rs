//! Bitboards. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.

use crate::base::{Bits, Point};

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares diagonally next to a corner.
pub const X_SQUARES: u64 = 0x0042_0000_0000_4200;
pub const COLUMN_A: u64 = 0x0101_0101_0101_0101;
pub const COLUMN_H: u64 = COLUMN_A << 7;
pub const EDGES: u64 = 0xff81_8181_8181_81ff;
pub const MAX_MARGIN: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square(u8);

impl Square {
    pub fn at(point: Point) -> Square {
        Square(point.y * 8 + point.x)
    }

    #[inline(always)]
    pub const fn from_index(index: u32) -> Square {
        Square(index as u8)
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub const fn first(set: u64) -> Square {
        Square::from_index(set.trailing_zeros())
    }

    /// Masked, so that table look-ups need no bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub const fn bit(self) -> u64 {
        1 << self.index()
    }

    pub const fn point(self) -> Point {
        Point::new(self.0 % 8, self.0 / 8)
    }
}

#[inline(always)]
pub fn squares(set: u64) -> impl Iterator<Item = Square> {
    Bits(set).map(Square::from_index)
}

#[inline(always)]
pub const fn count(set: u64) -> i32 {
    set.count_ones() as i32
}

/// The set together with every square that touches it.
#[inline(always)]
pub const fn dilate(set: u64) -> u64 {
    let row = set | (set & !COLUMN_H) << 1 | (set & !COLUMN_A) >> 1;
    row | row << 8 | row >> 8
}

/// The squares from `square` (not included) to the edge, in steps of `(dx, dy)`.
pub const fn ray(square: usize, dx: i32, dy: i32) -> u64 {
    let (mut x, mut y) = ((square % 8) as i32 + dx, (square / 8) as i32 + dy);
    let mut set = 0;
    while 0 <= x && x < 8 && 0 <= y && y < 8 {
        set |= 1 << (y * 8 + x);
        (x, y) = (x + dx, y + dy);
    }
    set
}

/// Column `x` of a set as one byte, with row 1 in bit 0.
#[inline(always)]
pub const fn column_byte(set: u64, x: usize) -> usize {
    (((set >> x) & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize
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
pub struct Board {
    pub player: u64,
    pub opponent: u64,
}

impl Board {
    pub const START: Board = Board { player: 0x0000_0008_1000_0000, opponent: 0x0000_0010_0800_0000 };

    #[inline(always)]
    pub const fn empty(self) -> u64 {
        !(self.player | self.opponent)
    }

    #[inline(always)]
    pub const fn empties(self) -> i32 {
        count(self.empty())
    }

    #[inline(always)]
    pub const fn passed(self) -> Board {
        Board { player: self.opponent, opponent: self.player }
    }

    #[inline(always)]
    pub const fn after(self, square: Square, flips: u64) -> Board {
        Board { player: self.opponent ^ flips, opponent: self.player ^ flips ^ square.bit() }
    }

    /// The mover's margin if the game ends here; empty squares go to the winner.
    #[inline(always)]
    pub const fn final_margin(self) -> i32 {
        let lead = count(self.player) - count(self.opponent);
        lead + lead.signum() * self.empties()
    }

    #[inline(always)]
    pub const fn hash(self) -> u64 {
        let player = (self.player ^ self.player >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let opponent = (self.opponent ^ self.opponent >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        player.wrapping_add(opponent)
    }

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

fn transpose(mut set: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let swapped = (set ^ set >> shift) & mask;
        set ^= swapped | swapped << shift;
    }
    set
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_eight_orientations_have_one_canonical_form() {
        let mut rng = fastrand::Rng::with_seed(3);
        let player = rng.u64(..);
        let board = Board { player, opponent: rng.u64(..) & !player };
        for symmetry in 0..8 {
            let turn = |set| -> u64 {
                squares(set).map(|square| Square::at(square.point().transformed(symmetry, 8)).bit()).sum()
            };
            let turned = Board { player: turn(board.player), opponent: turn(board.opponent) };
            assert_eq!(turned.canonical(), board.canonical());
        }
    }

    #[test]
    fn empty_squares_go_to_the_winner() {
        assert_eq!(Board { player: 0b111, opponent: 0b1000 }.final_margin(), 62);
        assert_eq!(Board { player: 0, opponent: 0b1000 }.final_margin(), -64);
        assert_eq!(Board::START.final_margin(), 0);
    }
}
