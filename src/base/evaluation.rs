//! A search's result in its game's own units, as clients are told it.

use std::fmt;

use super::Score;

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evaluation {
    /// Othello: the final margin.
    Discs(f64),
    /// Five in a row: evaluation points.
    Points(i32),
    /// Five in a row: the game ends after this many plies.
    WinIn(u32),
    LossIn(u32),
}

impl Evaluation {
    /// Five in a row.
    pub fn of_points(score: Score) -> Evaluation {
        match score.plies_to_end() {
            None => Evaluation::Points(score.points()),
            Some(plies) if score.is_win() => Evaluation::WinIn(plies),
            Some(plies) => Evaluation::LossIn(plies),
        }
    }

    /// The number that protocols and records carry.
    pub fn number(self) -> f64 {
        match self {
            Evaluation::Discs(discs) => discs,
            Evaluation::Points(points) => points.into(),
            Evaluation::WinIn(plies) => Score::win_in(plies).points().into(),
            Evaluation::LossIn(plies) => Score::loss_in(plies).points().into(),
        }
    }

    /// The expected result from 0 to 1, in the games that have one.
    pub fn winrate(self) -> Option<f64> {
        let bits = self.number() / f64::from(Score::POINTS_PER_BIT);
        (!matches!(self, Evaluation::Discs(_))).then(|| 1.0 / (1.0 + (-bits).exp2()))
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match *self {
            Evaluation::Discs(discs) if discs.fract() == 0.0 => format!("{discs:+}"),
            Evaluation::Discs(discs) => format!("{discs:+.2}"),
            Evaluation::Points(points) => format!("{points:+}"),
            Evaluation::WinIn(plies) => format!("+M{plies}"),
            Evaluation::LossIn(plies) => format!("-M{plies}"),
        })
    }
}
