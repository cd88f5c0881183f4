//! What one round of training does.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub games: usize,
    /// Of the search that picks the moves and labels the positions.
    pub depth: usize,
    /// Positions with at most so many empty squares are solved.
    pub exact: usize,
    /// The percentage of a label that comes from the rest of the game, not from the position's own search
    /// (TD(λ)). At 100 it is the game's result, whatever mistakes led there.
    pub hindsight: usize,
    /// Passes over the samples.
    pub epochs: usize,
    /// How many rounds' samples are fitted, counting back from this one.
    pub window: usize,
}

impl Round {
    /// The games of a round are played and saved in parts. The first is held out.
    pub fn parts(self) -> usize {
        self.games.div_ceil(self.games_in_a_part())
    }

    pub fn games_in_a_part(self) -> usize {
        self.games.div_ceil(10).min(2000)
    }
}

impl FromStr for Round {
    type Err = String;

    fn from_str(text: &str) -> Result<Round, String> {
        let mut round = Round { games: 100_000, depth: 4, exact: 12, hindsight: 80, epochs: 3, window: 2 };
        for pair in text.split([',', ' ']).filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let (field, range) = match key {
                "games" => (&mut round.games, 2..=100_000_000),
                "depth" => (&mut round.depth, 1..=30),
                "exact" => (&mut round.exact, 1..=30),
                "hindsight" => (&mut round.hindsight, 0..=100),
                "epochs" => (&mut round.epochs, 1..=1000),
                "window" => (&mut round.window, 1..=1000),
                _ => {
                    return Err(format!(
                        "{} is not games, depth, exact, hindsight, epochs or window",
                        excerpt(key)
                    ));
                }
            };
            let number = value.parse().ok().filter(|number| range.contains(number));
            *field =
                number.ok_or_else(|| format!("{key} must be from {} to {}", range.start(), range.end()))?;
        }
        Ok(round)
    }
}
