//! What a stone of either colour would make along the four lines through a point.

use super::cell::Direction;
use super::pattern::Shape;
use crate::base::Color;

/// A nibble for each direction, Black's in the low half and White's in the high.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shapes(u32);

impl Shapes {
    pub const DEAD: Shapes = Shapes(0);

    /// Black's shape in the low nibble, and White's in the high one.
    #[inline(always)]
    pub fn along(self, direction: Direction) -> u8 {
        let spread = self.0 >> (4 * direction as u32) & 0xf_000f;
        (spread | spread >> 12) as u8
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn of(self, color: Color) -> u16 {
        (self.0 >> (16 * color.index())) as u16
    }

    /// Whether either colour would make an open three or better on some line.
    #[inline(always)]
    pub fn has_open_three(self) -> bool {
        const TO_HIGH_BIT: u32 = 8 - Shape::OpenThree as u32;
        (self.0 + TO_HIGH_BIT * 0x1111_1111) & 0x8888_8888 != 0
    }

    #[inline(always)]
    pub fn with(self, direction: Direction, both_shapes: u8) -> Shapes {
        let spread = (u32::from(both_shapes) * 0x1001) & 0xf_000f;
        let shift = 4 * direction as u32;
        Shapes(self.0 & !(0xf_000f << shift) | spread << shift)
    }
}
