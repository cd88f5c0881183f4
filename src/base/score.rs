//! The number that a search maximises, and all the arithmetic of wins.

use std::ops::{Add, Neg, Sub};

/// For the side to move, in its game's points. Near the ends of the range it is a win or a loss, and counts
/// the plies until then, so that a quicker win is a higher score. Every score fits an `i16`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub const DRAW: Score = Score(0);
    /// A game that is won on the spot.
    pub const WIN: Score = Score(30_000);
    /// Above every score.
    pub const INFINITE: Score = Score(Score::WIN.0 + 1);
    /// The slowest win.
    pub const DECIDED: Score = Score::win_in(1000);
    /// Five in a row: the points that double the odds of winning.
    pub const POINTS_PER_BIT: i32 = 128;

    #[inline(always)]
    pub const fn new(points: i32) -> Score {
        Score(points)
    }

    #[inline(always)]
    pub const fn points(self) -> i32 {
        self.0
    }

    #[inline(always)]
    pub const fn win_in(plies: u32) -> Score {
        Score(Score::WIN.0 - plies as i32)
    }

    #[inline(always)]
    pub const fn loss_in(plies: u32) -> Score {
        Score(-Score::win_in(plies).0)
    }

    #[inline(always)]
    pub fn is_win(self) -> bool {
        self >= Score::DECIDED
    }

    #[inline(always)]
    pub fn is_loss(self) -> bool {
        self <= -Score::DECIDED
    }

    #[inline(always)]
    pub fn is_decided(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// None unless the game is decided.
    pub fn plies_to_end(self) -> Option<u32> {
        self.is_decided().then(|| (Score::WIN.0 - self.0.abs()).max(0) as u32)
    }

    /// The same result, counted from a position that is `plies` earlier in the game, or later if negative.
    #[inline(always)]
    pub fn seen_from(self, plies: i32) -> Score {
        if self.is_decided() { Score(self.0 - self.0.signum() * plies) } else { self }
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline(always)]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

/// Adds a margin in points.
impl Add<i32> for Score {
    type Output = Score;

    #[inline(always)]
    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;

    #[inline(always)]
    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

/// The margin between two scores, in points.
impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Score) -> i32 {
        self.0 - other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_wins_and_slow_losses_rank_first() {
        let ranked = [Score::loss_in(2), Score::loss_in(40), Score::DRAW, Score::win_in(9), Score::win_in(1)];
        assert!(ranked.is_sorted());
        assert_eq!(ranked.map(Score::plies_to_end), [Some(2), Some(40), None, Some(9), Some(1)]);
    }

    #[test]
    fn only_a_decided_score_depends_on_where_it_is_seen_from() {
        assert_eq!(Score::win_in(3).seen_from(4), Score::win_in(7));
        assert_eq!(Score::loss_in(6).seen_from(-4), Score::loss_in(2));
        assert_eq!(Score::new(-900).seen_from(4), Score::new(-900));
    }
}
