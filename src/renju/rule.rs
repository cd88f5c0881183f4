//! The rule sets, which differ only in what counts as a five and in Black's fouls.

use std::ops::RangeInclusive;

use crate::base::Color;

pub const SIZES: RangeInclusive<u8> = 5..=22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Five or more.
    Freestyle,
    /// Exactly five.
    Standard,
    /// Exactly five for Black, who has fouls; five or more for White. Passing is allowed.
    Renju,
    /// Six or more, or a five that enemy stones do not close at both ends.
    Caro,
    /// Exactly five, not closed at both ends.
    CaroExact,
}

impl Rule {
    pub const ALL: [Rule; 5] = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact];

    pub fn has_fouls(self, color: Color) -> bool {
        self == Rule::Renju && color == Color::Black
    }

    pub fn is_caro(self) -> bool {
        matches!(self, Rule::Caro | Rule::CaroExact)
    }

    /// Whether an unbroken run wins. `closed` means enemy stones, not the edge, at both its ends.
    pub fn run_wins(self, color: Color, length: u32, closed: bool) -> bool {
        match length {
            ..5 => false,
            5 => !(closed && self.is_caro()),
            _ => matches!(self, Rule::Freestyle | Rule::Caro) || (self, color) == (Rule::Renju, Color::White),
        }
    }
}
