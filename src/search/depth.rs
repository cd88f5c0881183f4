//! How much further a search looks.

use std::ops::{Add, AddAssign, Sub, SubAssign};

/// In eighths of a ply, so that reductions and extensions can be fractions. It may fall below zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(i32);

impl Depth {
    pub const ZERO: Depth = Depth(0);
    pub const PLY: Depth = Depth(8);

    #[inline(always)]
    pub const fn from_plies(plies: i32) -> Depth {
        Depth(plies * Depth::PLY.0)
    }

    #[inline(always)]
    pub const fn from_eighths(eighths: i32) -> Depth {
        Depth(eighths)
    }

    /// Rounded down.
    #[inline(always)]
    pub const fn plies(self) -> i32 {
        self.0.div_euclid(Depth::PLY.0)
    }

    #[inline(always)]
    pub const fn eighths(self) -> i32 {
        self.0
    }

    /// An amount that grows by `per_ply` with each ply, such as a pruning margin.
    #[inline(always)]
    pub const fn times(self, per_ply: i32) -> i32 {
        per_ply * self.0 / Depth::PLY.0
    }
}

impl Add for Depth {
    type Output = Depth;

    #[inline(always)]
    fn add(self, other: Depth) -> Depth {
        Depth(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Depth;

    #[inline(always)]
    fn sub(self, other: Depth) -> Depth {
        Depth(self.0 - other.0)
    }
}

impl AddAssign for Depth {
    #[inline(always)]
    fn add_assign(&mut self, other: Depth) {
        self.0 += other.0;
    }
}

impl SubAssign for Depth {
    #[inline(always)]
    fn sub_assign(&mut self, other: Depth) {
        self.0 -= other.0;
    }
}
