//! The opening rules, each as a script of who is asked what.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::Color::{self, Black, White};
use crate::base::excerpt;
use crate::renju::rule::Rule;

/// Even the most symmetric four stones on the smallest board leave this many distinct fifth moves.
pub const MAX_OFFERS: usize = 32;
const SMALLEST_CENTRED_BOARD: u8 = 13;

/// A rule for the first moves of five in a row. It prints and parses as `rif`, `soosorv-8` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum OpeningRule {
    /// Three stones, a swap, the fourth move, and two offers for the fifth.
    Rif,
    /// As RIF, but the opener declares the number of offers.
    Yamaguchi,
    /// As RIF, but White declares up to this many offers, and a second swap follows.
    Soosorv(usize),
    /// A swap may follow each of the first five moves.
    Tarannikov,
    /// As Tarannikov, but Black may offer this many fifth moves in place of the fourth swap.
    Taraguchi(usize),
    /// Three stones anywhere. The other player chooses a colour, or adds two and hands the choice back.
    Swap2,
}

/// Why an opening rule cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpeningRuleError {
    #[error(
        "unknown opening rule {}; the rules are rif, yamaguchi, soosorv-N, tarannikov, taraguchi-N and swap2",
        excerpt(.0)
    )]
    /// No rule has this name.
    Unknown(String),
    /// Its number of offers is out of range.
    #[error("the number of offers must be from 1 to {MAX_OFFERS}")]
    OfferCount,
    /// The rule needs a board with a centre.
    #[error("{0} needs a board of odd size, from {SMALLEST_CENTRED_BOARD} up")]
    BoardSize(OpeningRule),
    /// The game is Othello.
    #[error("othello has no opening rules")]
    Othello,
}

/// What an opening rule asks a player to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// A move, within the central square of this width if there is one.
    Place(Option<u8>),
    /// Whether to swap or stay.
    Swap,
    /// Swap2: swap, stay, or add two stones and leave the choice to the opener.
    SwapOrAdd,
    /// Taraguchi: swap, stay, or offer so many fifth moves.
    SwapOrOffer(usize),
    /// The number of offers, from 1 up to this.
    Declare(usize),
    /// Which fifth moves to offer, and this many.
    Offer(usize),
    /// One of the offers.
    Keep,
}

impl Task {
    pub(crate) fn may_swap(self) -> bool {
        matches!(self, Task::Swap | Task::SwapOrAdd | Task::SwapOrOffer(_))
    }
}

/// Each task is for whoever holds the colour at the time.
pub type Script = Vec<(Color, Task)>;

const fn central(width: u8) -> Task {
    Task::Place(Some(width))
}

impl OpeningRule {
    /// The game that the rule was made for.
    pub(crate) fn usual_game(self) -> Rule {
        if self == OpeningRule::Swap2 { Rule::Standard } else { Rule::Renju }
    }

    pub(crate) fn check(self, size: u8) -> Result<(), OpeningRuleError> {
        if let OpeningRule::Soosorv(offers) | OpeningRule::Taraguchi(offers) = self
            && !(1..=MAX_OFFERS).contains(&offers)
        {
            return Err(OpeningRuleError::OfferCount);
        }
        let has_centre = size % 2 == 1 && size >= SMALLEST_CENTRED_BOARD;
        if has_centre || self == OpeningRule::Swap2 { Ok(()) } else { Err(OpeningRuleError::BoardSize(self)) }
    }

    /// Up to any choice between branches. A declaration replaces the number of offers after it.
    pub(super) fn script(self) -> Script {
        const ANYWHERE: Task = Task::Place(None);
        let first_three = [(Black, central(1)), (Black, central(3)), (Black, central(5))];
        let swap = (White, Task::Swap);
        let fourth = (White, ANYWHERE);
        let fifth = [(Black, Task::Offer(2)), (White, Task::Keep)];
        match self {
            OpeningRule::Rif => [&first_three[..], &[swap, fourth], &fifth].concat(),
            OpeningRule::Yamaguchi => {
                let declare = (Black, Task::Declare(MAX_OFFERS));
                [&first_three[..], &[declare, swap, fourth], &fifth].concat()
            }
            OpeningRule::Soosorv(most) => {
                let declare = (White, Task::Declare(most));
                [&first_three[..], &[swap, fourth, declare, (Black, Task::Swap)], &fifth].concat()
            }
            OpeningRule::Tarannikov => swap_after_each_move(Task::Swap),
            OpeningRule::Taraguchi(offers) => swap_after_each_move(Task::SwapOrOffer(offers)),
            OpeningRule::Swap2 => {
                vec![(Black, ANYWHERE), (Black, ANYWHERE), (Black, ANYWHERE), (White, Task::SwapOrAdd)]
            }
        }
    }
}

fn swap_after_each_move(after_fourth: Task) -> Script {
    vec![
        (Black, central(1)),
        (White, Task::Swap),
        (White, central(3)),
        (Black, Task::Swap),
        (Black, central(5)),
        (White, Task::Swap),
        (White, central(7)),
        (Black, after_fourth),
        (Black, central(9)),
        (White, Task::Swap),
    ]
}

fn offer_count(digits: &str, usual: usize) -> Result<usize, OpeningRuleError> {
    if digits.is_empty() {
        return Ok(usual);
    }
    match digits.parse() {
        Ok(count @ 1..=MAX_OFFERS) => Ok(count),
        _ => Err(OpeningRuleError::OfferCount),
    }
}

impl FromStr for OpeningRule {
    type Err = OpeningRuleError;

    fn from_str(text: &str) -> Result<OpeningRule, OpeningRuleError> {
        let lower = text.to_ascii_lowercase();
        let name = lower.trim_end_matches(|last: char| last.is_ascii_digit());
        let digits = &lower[name.len()..];
        match (name.trim_end_matches('-'), digits) {
            ("rif", "") => Ok(OpeningRule::Rif),
            ("yamaguchi", "") => Ok(OpeningRule::Yamaguchi),
            ("soosorv" | "soosyrv", _) => offer_count(digits, 8).map(OpeningRule::Soosorv),
            ("tarannikov", "") => Ok(OpeningRule::Tarannikov),
            ("taraguchi", _) => offer_count(digits, 10).map(OpeningRule::Taraguchi),
            ("swap", "2") => Ok(OpeningRule::Swap2),
            _ => Err(OpeningRuleError::Unknown(text.into())),
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            OpeningRule::Rif => write!(f, "rif"),
            OpeningRule::Yamaguchi => write!(f, "yamaguchi"),
            OpeningRule::Soosorv(most) => write!(f, "soosorv-{most}"),
            OpeningRule::Tarannikov => write!(f, "tarannikov"),
            OpeningRule::Taraguchi(offers) => write!(f, "taraguchi-{offers}"),
            OpeningRule::Swap2 => write!(f, "swap2"),
        }
    }
}

impl From<OpeningRule> for String {
    fn from(rule: OpeningRule) -> String {
        rule.to_string()
    }
}

impl TryFrom<String> for OpeningRule {
    type Error = OpeningRuleError;

    fn try_from(text: String) -> Result<OpeningRule, OpeningRuleError> {
        text.parse()
    }
}

/// The words that follow "expected".
impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Task::Place(None) => write!(f, "a move"),
            Task::Place(Some(width)) => write!(f, "a move in the central {width}x{width}"),
            Task::Swap => write!(f, "swap or stay"),
            Task::SwapOrAdd => write!(f, "swap, stay or add"),
            Task::SwapOrOffer(offers) => write!(f, "swap, stay, or offer and {offers} points"),
            Task::Declare(most) => write!(f, "declare and a number from 1 to {most}"),
            Task::Offer(1) => write!(f, "offer and a point"),
            Task::Offer(offers) => write!(f, "offer and {offers} points"),
            Task::Keep => write!(f, "keep and one of the offers"),
        }
    }
}
