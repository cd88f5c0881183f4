//! How much a search may prune.

use super::score::{Discs, UNREACHABLE_MARGIN};

/// A level for each confidence that a ProbCut is right. A greater level prunes less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selectivity {
    Percent73,
    Percent87,
    Percent95,
    Percent98,
    Percent99,
    Exact,
}

/// For each level that prunes, in hundredths of a standard deviation: the margin that covers its share of
/// normal errors.
const MARGINS: [i32; 5] = [110, 150, 200, 235, 260];

impl Selectivity {
    /// That of the midgame search in play and analysis.
    pub const MIDGAME: Selectivity = Selectivity::Percent73;

    #[inline(always)]
    pub const fn level(self) -> i32 {
        self as i32
    }

    /// The first level that is at least so sure.
    pub fn with_confidence(percent: u8) -> Selectivity {
        use Selectivity::*;
        let levels = [Percent73, Percent87, Percent95, Percent98, Percent99];
        levels.into_iter().find(|level| level.confidence() >= percent).unwrap_or(Exact)
    }

    /// As a percentage.
    pub fn confidence(self) -> u8 {
        [73, 87, 95, 98, 99, 100][self as usize]
    }

    /// How many points outside the window a probe with this standard `deviation` must land.
    #[inline(always)]
    pub fn margin(self, deviation: i16) -> i32 {
        match MARGINS.get(self as usize) {
            Some(hundredths) => hundredths * i32::from(deviation) / 100,
            None => UNREACHABLE_MARGIN,
        }
    }
}

/// The question that a solve answers: whether the mover's margin is above `alpha`.
#[derive(Clone, Copy)]
pub struct NullWindow {
    pub alpha: Discs,
    pub selectivity: Selectivity,
}

impl NullWindow {
    /// The same question for the opponent.
    #[inline(always)]
    pub fn reversed(self) -> NullWindow {
        NullWindow { alpha: -self.alpha - 1, ..self }
    }
}
