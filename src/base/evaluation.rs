//! A search's result in its game's own units, as clients are told it.

use std::fmt;
use std::ops::Neg;

use serde::{Serialize, Serializer};

use super::score::Score;

/// No game is this long. A book gives such a length to a win that is claimed without one.
const UNKNOWN_PLIES: u32 = 500;
const MAX_PLIES: u32 = 1000;

/// A score for the side to move. It prints as `+2`, `-140` or `+M7`, and serializes as its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evaluation {
    /// Othello: the final margin.
    Discs(f64),
    /// Five in a row: evaluation points.
    Points(i32),
    /// Five in a row: the side to move wins after this many plies. From 500 up, the distance is not known.
    WinIn(u32),
    /// Likewise, but it loses.
    LossIn(u32),
}

impl Evaluation {
    /// Five in a row.
    pub(crate) fn of_points(score: Score) -> Evaluation {
        match score.plies_to_end() {
            None => Evaluation::Points(score.points()),
            Some(plies) if score.is_win() => Evaluation::WinIn(plies),
            Some(plies) => Evaluation::LossIn(plies),
        }
    }

    /// None unless it is a win or a loss.
    pub(crate) fn plies_to_end(self) -> Option<u32> {
        match self {
            Evaluation::WinIn(plies) | Evaluation::LossIn(plies) => Some(plies),
            Evaluation::Discs(_) | Evaluation::Points(_) => None,
        }
    }

    /// The length of a win or a loss, if it is known.
    pub fn known_plies(self) -> Option<u32> {
        self.plies_to_end().filter(|&plies| plies < UNKNOWN_PLIES)
    }

    /// For the player who moved into this position.
    pub(crate) fn one_ply_earlier(self) -> Evaluation {
        match -self {
            Evaluation::WinIn(plies) => Evaluation::WinIn(plies + 1),
            Evaluation::LossIn(plies) => Evaluation::LossIn(plies + 1),
            undecided => undecided,
        }
    }

    /// The number that protocols and records carry.
    pub fn number(self) -> f64 {
        match self {
            Evaluation::Discs(discs) => discs,
            Evaluation::Points(points) => points.into(),
            Evaluation::WinIn(plies) => Score::win_in(plies.min(MAX_PLIES)).points().into(),
            Evaluation::LossIn(plies) => Score::loss_in(plies.min(MAX_PLIES)).points().into(),
        }
    }

    /// The expected result from 0 to 1, in the games that have one.
    pub fn winrate(self) -> Option<f64> {
        let bits = self.number() / f64::from(Score::POINTS_PER_BIT);
        (!matches!(self, Evaluation::Discs(_))).then(|| 1.0 / (1.0 + (-bits).exp2()))
    }

    /// To the four places that answers give.
    pub(crate) fn rounded_winrate(self) -> Option<f64> {
        self.winrate().map(|winrate| (winrate * 1e4).round() / 1e4)
    }
}

/// Writes a whole number without a decimal point.
pub fn serialize_number<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_number(&self.number(), serializer)
    }
}

/// The same for the other side.
impl Neg for Evaluation {
    type Output = Evaluation;

    fn neg(self) -> Evaluation {
        match self {
            // A plain minus would make a draw "-0".
            Evaluation::Discs(discs) => Evaluation::Discs(0.0 - discs),
            Evaluation::Points(points) => Evaluation::Points(points.saturating_neg()),
            Evaluation::WinIn(plies) => Evaluation::LossIn(plies),
            Evaluation::LossIn(plies) => Evaluation::WinIn(plies),
        }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match *self {
            Evaluation::Discs(discs) if discs.fract() == 0.0 => format!("{discs:+}"),
            Evaluation::Discs(discs) => format!("{discs:+.2}"),
            Evaluation::Points(points) => format!("{points:+}"),
            Evaluation::WinIn(UNKNOWN_PLIES..) => "+M".into(),
            Evaluation::LossIn(UNKNOWN_PLIES..) => "-M".into(),
            Evaluation::WinIn(plies) => format!("+M{plies}"),
            Evaluation::LossIn(plies) => format!("-M{plies}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_back_agrees_with_the_search_s_own_scores() {
        for score in [Score::win_in(0), Score::win_in(7), Score::loss_in(4), Score::new(-300), Score::DRAW] {
            let earlier = Evaluation::of_points(score).one_ply_earlier();
            assert_eq!(earlier, Evaluation::of_points((-score).seen_from(1)));
        }
        assert_eq!(Evaluation::Discs(0.0).one_ply_earlier().to_string(), "+0");
    }
}
