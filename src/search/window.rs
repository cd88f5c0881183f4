//! The bounds of an alpha-beta search.

use crate::base::Score;

/// Only scores strictly between the two matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    /// The null window that asks whether a score beats `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.alpha + 1 == self.beta
    }

    /// As the opponent sees it.
    #[inline(always)]
    pub fn reversed(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// What is left once some move is known to score `best`.
    #[inline(always)]
    pub fn raised_to(self, best: Score) -> Window {
        Window { alpha: self.alpha.max(best), ..self }
    }
}
