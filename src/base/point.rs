//! Places on a board.

use std::fmt;

/// A square or intersection, counted from 0 at a1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// The column: 0 is `a`.
    pub x: u8,
    /// The row: 0 is row 1.
    pub y: u8,
}

impl Point {
    /// The point in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Point {
        Point { x, y }
    }

    /// Whether it is on a board of this size.
    pub const fn fits(self, size: u8) -> bool {
        self.x < size && self.y < size
    }

    /// Every point of a square board, row by row from a1.
    pub fn all(size: u8) -> impl Iterator<Item = Point> {
        (0..size).flat_map(move |y| (0..size).map(move |x| Point::new(x, y)))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a'.saturating_add(self.x)), u32::from(self.y) + 1))
    }
}

impl serde::Serialize for Point {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
