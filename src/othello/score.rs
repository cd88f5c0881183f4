//! The search's two units: the midgame's [`Score`] is in hundredths of a disc, and the solver counts [`Discs`].

use std::ops::{Add, Neg, Sub};

use super::board::MAX_MARGIN;
use crate::base::Score;

/// The points of a [`Score`] that make a disc.
pub const DISC: i32 = 100;
/// Above every midgame score, even a wipe-out on the largest board.
pub const INFINITE: Score = Score::new(MAX_MARGIN * DISC + 1);
/// In points. Added to any score or taken from it, it leaves every window.
pub const UNREACHABLE_MARGIN: i32 = 2 * INFINITE.points();

/// A final margin for the side to move, in whole discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Discs(i32);

impl Discs {
    pub const DRAW: Discs = Discs(0);
    pub const MIN: Discs = Discs(-MAX_MARGIN);
    pub const MAX: Discs = Discs(MAX_MARGIN);

    #[inline(always)]
    pub const fn new(count: i32) -> Discs {
        Discs(count)
    }

    /// The multiple of `step` discs that is nearest to `score`.
    pub fn nearest(score: Score, step: i32) -> Discs {
        let points_per_step = step * DISC;
        let steps = (score.points() + points_per_step / 2).div_euclid(points_per_step);
        Discs(steps * step)
    }

    #[inline(always)]
    pub const fn count(self) -> i32 {
        self.0
    }

    #[inline(always)]
    pub const fn to_score(self) -> Score {
        Score::new(self.0 * DISC)
    }
}

impl Neg for Discs {
    type Output = Discs;

    #[inline(always)]
    fn neg(self) -> Discs {
        Discs(-self.0)
    }
}

impl Add<i32> for Discs {
    type Output = Discs;

    #[inline(always)]
    fn add(self, discs: i32) -> Discs {
        Discs(self.0 + discs)
    }
}

impl Sub<i32> for Discs {
    type Output = Discs;

    #[inline(always)]
    fn sub(self, discs: i32) -> Discs {
        Discs(self.0 - discs)
    }
}

/// Either unit, for the code that both searches share.
pub trait Unit: Copy + Ord + Send + Sync {
    fn from_raw(raw: i32) -> Self;
    fn raw(self) -> i32;
}

impl Unit for Score {
    #[inline(always)]
    fn from_raw(raw: i32) -> Score {
        Score::new(raw)
    }

    #[inline(always)]
    fn raw(self) -> i32 {
        self.points()
    }
}

impl Unit for Discs {
    #[inline(always)]
    fn from_raw(raw: i32) -> Discs {
        Discs(raw)
    }

    #[inline(always)]
    fn raw(self) -> i32 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_rounds_to_the_nearest_margin_that_the_board_allows() {
        let nearest =
            |step| [-151, -100, 99, 100].map(|points| Discs::nearest(Score::new(points), step).count());
        assert_eq!(nearest(1), [-2, -1, 1, 1]);
        assert_eq!(nearest(2), [-2, 0, 0, 2]);
    }
}
