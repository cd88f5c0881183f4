//! What the user says about a file, and the games and boards that this leaves to try.

use encoding_rs::Encoding;

use super::error::RecordError;
use crate::game::{Blocks, Game, Variant};
use crate::renju::Rule;

/// How a list of moves is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    Games,
    Joined,
}

impl Lines {
    pub const ALL: [Lines; 2] = [Lines::Games, Lines::Joined];

    pub fn name(self) -> &'static str {
        match self {
            Lines::Games => "games",
            Lines::Joined => "joined",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Lines::Games => "Each line is a game",
            Lines::Joined => "A game goes on from line to line",
        }
    }
}

/// What the user says about a file. It outranks what the file says.
#[derive(Clone, Default)]
pub struct Hints {
    pub game: Option<Game>,
    pub size: Option<u32>,
    /// Tried first where neither the user nor the file names a rule or a size.
    pub preferred: Option<Variant>,
    pub blocks: Option<Blocks>,
    pub encoding: Option<&'static Encoding>,
    pub lines: Option<Lines>,
}

/// For a file that names no rule, likeliest first.
pub const FIVE_IN_A_ROW: [Game; 3] =
    [Game::RENJU, Game::FiveInARow(Rule::Freestyle), Game::FiveInARow(Rule::Standard)];

/// The rule in a name such as `Freestyle15`, or in Gomocup's code for it.
pub fn rule_named(name: &str) -> Option<Game> {
    let name = name.trim().to_ascii_lowercase();
    let without_size = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_');
    let rule = match (name.as_str(), without_size) {
        ("0", _) | (_, "fastgame") => Rule::Freestyle,
        ("1" | "swap2" | "gomoku swap2", _) => Rule::Standard,
        ("4", _) | (_, "rif") => Rule::Renju,
        ("8", _) => Rule::Caro,
        ("9", _) => Rule::CaroExact,
        _ => return without_size.parse().ok(),
    };
    Some(Game::FiveInARow(rule))
}

/// Whether [`rule_named`] gives all that `name` says. `RIF` and `Yamaguchi` are opening rules too.
pub fn names_only_a_rule(name: &str) -> bool {
    let is_code = name.len() == 1 && rule_named(name).is_some();
    is_code || name.parse::<Game>().is_ok()
}

impl Hints {
    fn variant(&self, game: Game, size: u32) -> Result<Variant, RecordError> {
        let open = Variant::new(game, Some(size))?;
        match &self.blocks {
            Some(blocks) => Ok(open.with_blocks(blocks)?),
            None => Ok(open),
        }
    }

    /// The variants to try, in order: the user's, or else those that the file allows. Never empty.
    pub fn variants(&self, games: &[Game], sizes: &[u32]) -> Result<Vec<Variant>, RecordError> {
        let mut games = self.game.map_or(games.to_vec(), |game| vec![game]);
        let mut sizes = self.size.map_or(sizes.to_vec(), |size| vec![size]);
        if let Some(preferred) = self.preferred
            && let Some(first) = games.iter().position(|game| game.is_like(preferred.game()))
        {
            if games.len() > 1 {
                games.insert(first, preferred.game());
            }
            if sizes.len() > 1 {
                sizes.insert(0, preferred.size().into());
            }
        }
        let (mut variants, mut first_error) = (Vec::new(), None);
        for size in sizes {
            for &game in &games {
                match self.variant(game, size) {
                    Ok(variant) => variants.push(variant),
                    Err(error) => first_error = first_error.or(Some(error)),
                }
            }
        }
        if variants.is_empty() { Err(first_error.unwrap_or(RecordError::UnclearGame)) } else { Ok(variants) }
    }
}
