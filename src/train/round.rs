//! What one round of training does.

use serde::{Deserialize, Serialize};

use crate::base::excerpt;
use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub games: usize,
    /// Of the search that picks the moves and labels the positions.
    pub depth: usize,
    /// Five in a row: that search's other limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<usize>,
    /// Othello: positions with at most so many empty squares are solved.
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
    /// Reads `key=value` pairs.
    pub fn parse(text: &str, game: Game) -> Result<Round, String> {
        let mut round =
            Round { games: 100_000, depth: 4, nodes: None, exact: 12, hindsight: 80, epochs: 3, window: 2 };
        if game != Game::Othello {
            round = Round { games: 10_000, depth: 30, nodes: Some(3000), exact: 0, hindsight: 60, ..round };
        }
        for pair in text.split([',', ' ']).filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let (field, range) = match (key, &mut round.nodes) {
                ("games", _) => (&mut round.games, 2..=100_000_000),
                ("depth", _) => (&mut round.depth, 1..=30),
                ("nodes", Some(nodes)) => (nodes, 16..=1_000_000_000),
                ("exact", None) => (&mut round.exact, 1..=30),
                ("hindsight", _) => (&mut round.hindsight, 0..=100),
                ("epochs", _) => (&mut round.epochs, 1..=1000),
                ("window", _) => (&mut round.window, 1..=1000),
                (_, nodes) => {
                    let own_key = if nodes.is_some() { "nodes" } else { "exact" };
                    return Err(format!(
                        "{} is not games, depth, {own_key}, hindsight, epochs or window",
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

    /// The games of a round are played and saved in parts. The first is held out.
    pub fn parts(self) -> usize {
        self.games.div_ceil(self.games_in_a_part())
    }

    pub fn games_in_a_part(self) -> usize {
        self.games.div_ceil(10).min(if self.nodes.is_some() { 500 } else { 2000 })
    }
}
