//! What one round of training does.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::excerpt;
use crate::game::Game;
use crate::othello::eval::network::{Architecture, MAX_STAGES};
use crate::renju::Rule;
use crate::renju::eval::Dimensions;

const OTHELLO_KEYS: &str =
    "games, depth, exact, hindsight, blunders, epochs, rate, window, stages or mirrored";
const RENJU_KEYS: &str = "games, rule, depth, nodes, branches, plies, hindsight, epochs, rate, window, width, hidden, regions, mixing, tiles, codes, rays or links";

#[derive(Debug, thiserror::Error)]
pub enum RoundError {
    #[error("{} is not {known}", excerpt(key))]
    UnknownKey { key: String, known: &'static str },
    #[error("{key} must be from {} to {}", range.start(), range.end())]
    OutOfRange { key: String, range: RangeInclusive<usize> },
    #[error("{0} must be 32, 64, 96 or 128")]
    LayerSize(String),
    #[error("rule must be renju, standard, freestyle or caro")]
    UnknownRule,
}

/// The rules that one network may be trained for alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuleGroup {
    Renju,
    Standard,
    Freestyle,
    /// With or without overlines.
    Caro,
}

impl RuleGroup {
    pub fn includes(self, rule: Rule) -> bool {
        rule == self.usual_rule() || (self == RuleGroup::Caro && rule.is_caro())
    }

    pub fn usual_rule(self) -> Rule {
        match self {
            RuleGroup::Renju => Rule::Renju,
            RuleGroup::Standard => Rule::Standard,
            RuleGroup::Freestyle => Rule::Freestyle,
            RuleGroup::Caro => Rule::Caro,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub games: usize,
    /// Five in a row: the only rule to play and to fit. Without it, all are mixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<RuleGroup>,
    /// Of the search that picks the moves and labels the positions.
    pub depth: usize,
    /// Five in a row: that search's other limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<usize>,
    /// Five in a row: the percentage of a game's open positions that get a branch, and the most plies of one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branches: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plies: Option<usize>,
    /// Othello: positions with at most so many empty squares are solved.
    pub exact: usize,
    /// The percentage of a label that comes from the rest of the game, not from the position's own search
    /// (TD(λ)). At 100 it is the game's result, whatever mistakes led there.
    pub hindsight: usize,
    /// Othello: one move in so many is random.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blunders: Option<usize>,
    /// Passes over the samples.
    pub epochs: usize,
    /// The percentage of the usual learning rate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<usize>,
    /// How many rounds' samples are fitted, counting back from this one.
    pub window: usize,
    #[serde(flatten)]
    pub resize: Resize,
}

/// What a round changes of the network's shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resize {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    width: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hidden: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    regions: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mixing: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tiles: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    codes: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rays: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    links: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stages: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mirrored: Option<bool>,
}

impl Resize {
    pub fn applied_to(self, old: Dimensions) -> Dimensions {
        Dimensions {
            width: self.width.unwrap_or(old.width),
            hidden: self.hidden.unwrap_or(old.hidden),
            regions: self.regions.unwrap_or(old.regions),
            mixing: self.mixing.unwrap_or(old.mixing),
            tiles: self.tiles.unwrap_or(old.tiles),
            codes: self.codes.unwrap_or(old.codes),
            rays: self.rays.unwrap_or(old.rays),
            links: self.links.unwrap_or(old.links),
        }
    }

    pub fn architecture(self, old: Architecture) -> Architecture {
        Architecture {
            stages: self.stages.unwrap_or(old.stages),
            mirrored: self.mirrored.unwrap_or(old.mirrored),
        }
    }
}

impl Round {
    fn usual(game: Game) -> Round {
        let resize = Resize::default();
        let othello = Round {
            games: 100_000,
            rule: None,
            depth: 4,
            nodes: None,
            branches: None,
            plies: None,
            exact: 12,
            hindsight: 80,
            blunders: None,
            epochs: 3,
            rate: None,
            window: 2,
            resize,
        };
        match game {
            Game::Othello => othello,
            _ => Round { games: 10_000, depth: 30, nodes: Some(3000), exact: 0, hindsight: 60, ..othello },
        }
    }

    /// Reads `key=value` pairs.
    pub fn parse(text: &str, game: Game) -> Result<Round, RoundError> {
        let mut round = Round::usual(game);
        let is_othello = game == Game::Othello;
        for pair in text.split([',', ' ']).filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let number = value.parse::<usize>().ok();
            let within = |range: RangeInclusive<usize>| match number {
                Some(number) if range.contains(&number) => Ok(number),
                _ => Err(RoundError::OutOfRange { key: key.into(), range }),
            };
            let layer_size = || match number {
                Some(size) if Dimensions::is_layer_size(size) => Ok(size),
                _ => Err(RoundError::LayerSize(key.into())),
            };
            match key {
                "games" if number == Some(0) => round.games = 0,
                "games" => round.games = within(2..=100_000_000)?,
                "depth" => round.depth = within(1..=30)?,
                "hindsight" => round.hindsight = within(0..=100)?,
                "epochs" if !is_othello => round.epochs = within(0..=1000)?,
                "epochs" => round.epochs = within(1..=1000)?,
                "window" => round.window = within(1..=1000)?,
                "exact" if is_othello => round.exact = within(1..=30)?,
                "blunders" if is_othello => round.blunders = Some(within(1..=1000)?),
                "stages" if is_othello => round.resize.stages = Some(within(1..=MAX_STAGES)?),
                "mirrored" if is_othello => round.resize.mirrored = Some(within(0..=1)? == 1),
                "rule" if !is_othello => {
                    let rule = serde_json::from_value(value.into()).map_err(|_| RoundError::UnknownRule)?;
                    round.rule = Some(rule);
                }
                "nodes" if !is_othello => round.nodes = Some(within(16..=1_000_000_000)?),
                "branches" if !is_othello => round.branches = Some(within(0..=100)?),
                "plies" if !is_othello => round.plies = Some(within(1..=100)?),
                "rate" => round.rate = Some(within(1..=400)?),
                "width" if !is_othello => round.resize.width = Some(layer_size()?),
                "hidden" if !is_othello => round.resize.hidden = Some(layer_size()?),
                "regions" if !is_othello => round.resize.regions = Some(within(0..=1)? == 1),
                "mixing" if !is_othello => round.resize.mixing = Some(within(0..=1)? == 1),
                "tiles" if !is_othello => round.resize.tiles = Some(within(0..=Dimensions::LARGEST.tiles)?),
                "codes" if !is_othello => round.resize.codes = Some(within(0..=1)? == 1),
                "rays" if !is_othello => round.resize.rays = Some(within(0..=1)? == 1),
                "links" if !is_othello => round.resize.links = Some(within(0..=1)? == 1),
                _ => {
                    let known = if is_othello { OTHELLO_KEYS } else { RENJU_KEYS };
                    return Err(RoundError::UnknownKey { key: key.into(), known });
                }
            }
        }
        Ok(round)
    }

    pub fn includes(self, rule: Rule) -> bool {
        self.rule.is_none_or(|group| group.includes(rule))
    }

    /// The games of a round are played and saved in parts. The first is held out.
    pub fn parts(self) -> usize {
        self.games.div_ceil(self.games_in_a_part())
    }

    pub fn games_in_a_part(self) -> usize {
        self.games.div_ceil(10).clamp(1, if self.nodes.is_some() { 500 } else { 2000 })
    }
}
