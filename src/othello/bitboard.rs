//! Bitboards: sets of squares as bits, row by row from a1: a `u64` for boards up to 8x8, and a `u128` for any.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::base::Point;

/// The number of a bit in a [`Bitboard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square(u8);

impl Square {
    pub const COUNT: usize = 128;

    #[inline(always)]
    pub const fn from_index(index: u32) -> Square {
        Square(index as u8)
    }

    /// Masked, so that table look-ups need no bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Square::COUNT
    }
}

pub trait Bitboard:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const EMPTY: Self;
    /// The bits from one row to the next.
    const WIDTH: u8;
    const FIRST_COLUMN: Self;
    /// Its size in words of 64 bits.
    const WORDS: usize;

    /// The bits from a square to the next along a row, a column and the two diagonals.
    const SHIFTS: [u32; 4] = {
        let width = Self::WIDTH as u32;
        [1, width, width + 1, width - 1]
    };

    fn of(square: Square) -> Self;
    fn count(self) -> i32;
    /// The lowest square of a set that is not empty.
    fn first(self) -> Square;
    fn without_first(self) -> Self;
    fn widened(self) -> u128;
    fn truncated(bits: u128) -> Self;

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        (self.widened() >> (64 * index)) as u64
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn has(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    #[inline(always)]
    fn squares(self) -> Squares<Self> {
        Squares(self)
    }

    /// The set together with every square that touches it.
    #[inline(always)]
    fn dilated(self) -> Self {
        self | self.neighbours()
    }

    /// The squares that touch one of the set's, whether or not they are in it.
    #[inline(always)]
    fn neighbours(self) -> Self {
        let width = u32::from(Self::WIDTH);
        let last_column = Self::FIRST_COLUMN << (width - 1);
        let beside = (self & !last_column) << 1 | (self & !Self::FIRST_COLUMN) >> 1;
        beside | (beside | self) << width | (beside | self) >> width
    }

    #[inline(always)]
    fn square(point: Point) -> Square {
        Square(point.y * Self::WIDTH + point.x)
    }

    #[inline(always)]
    fn point(square: Square) -> Point {
        Point::new(square.0 % Self::WIDTH, square.0 / Self::WIDTH)
    }

    fn points(self) -> impl Iterator<Item = Point> {
        self.squares().map(Self::point)
    }

    fn of_points(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bits, point| bits | Self::of(Self::square(point)))
    }

    /// The same points in a bitboard of another width.
    fn converted<T: Bitboard>(self) -> T {
        let width = Self::WIDTH.min(T::WIDTH);
        let row_mask = (1 << width) - 1;
        let mut bits = 0;
        for y in 0..width {
            let row = self.widened() >> (y * Self::WIDTH) & row_mask;
            bits |= row << (y * T::WIDTH);
        }
        T::truncated(bits)
    }
}

pub struct Squares<B>(B);

impl<B: Bitboard> Iterator for Squares<B> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.first();
        self.0 = self.0.without_first();
        Some(square)
    }
}

macro_rules! implement_bitboard {
    ($word:ty, $width:literal) => {
        impl Bitboard for $word {
            const EMPTY: $word = 0;
            const WIDTH: u8 = $width;
            const FIRST_COLUMN: $word =
                (<$word>::MAX >> (<$word>::BITS - $width * $width)) / ((1 << $width) - 1);
            const WORDS: usize = size_of::<$word>() / 8;

            #[inline(always)]
            fn of(square: Square) -> $word {
                <$word>::wrapping_shl(1, square.0.into())
            }

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn first(self) -> Square {
                Square::from_index(self.trailing_zeros())
            }

            #[inline(always)]
            fn without_first(self) -> $word {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn widened(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn truncated(bits: u128) -> $word {
                bits as $word
            }
        }
    };
}

implement_bitboard!(u64, 8);
implement_bitboard!(u128, 10);
