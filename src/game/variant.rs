//! A game together with its board.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::kind::{Game, UnknownGame};
use crate::base::{Move, ParseError, Point, Random, Scanner};
use crate::othello::{BadBlock, Geometry};
use crate::renju::{self, Rule};

#[derive(Debug, thiserror::Error)]
pub enum UnsupportedSize {
    #[error("othello is played on sizes 4, 6, 8 and 10")]
    Othello,
    #[error("five in a row is played on sizes {} to {}", renju::SIZES.start(), renju::SIZES.end())]
    FiveInARow,
}

/// A game on a board that it supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredVariant", try_from = "StoredVariant")]
pub enum Variant {
    Othello(Geometry),
    FiveInARow(Rule, Size),
}

/// One of the sizes that five in a row supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(u8);

#[derive(Serialize, Deserialize)]
struct StoredVariant {
    game: String,
    size: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blocked: Vec<Move>,
}

impl From<Variant> for StoredVariant {
    fn from(variant: Variant) -> StoredVariant {
        let blocked = variant.blocked().map(Move::Place).collect();
        StoredVariant { game: variant.game().name().into(), size: variant.size().into(), blocked }
    }
}

#[derive(Debug, thiserror::Error)]
enum BadStoredVariant {
    #[error(transparent)]
    Game(#[from] UnknownGame),
    #[error(transparent)]
    Size(#[from] UnsupportedSize),
    #[error(transparent)]
    Blocks(#[from] UnsupportedBlocks),
}

impl TryFrom<StoredVariant> for Variant {
    type Error = BadStoredVariant;

    fn try_from(stored: StoredVariant) -> Result<Variant, BadStoredVariant> {
        let blocks = Blocks::Listed(stored.blocked.into_iter().filter_map(Move::point).collect());
        let open = Variant::new(stored.game.parse()?, Some(stored.size))?;
        Ok(open.with_blocks(&blocks)?)
    }
}

/// Which squares to block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Blocks {
    Listed(Vec<Point>),
    /// Four or five outside the central 4x4, by this seed.
    Random(u64),
}

impl Blocks {
    /// With this seed, if they are random. The default is 1.
    pub fn seeded(self, seed: Option<u64>) -> Blocks {
        if matches!(self, Blocks::Random(_)) { Blocks::Random(seed.unwrap_or(1)) } else { self }
    }
}

/// Reads `random`, or a list of squares.
impl FromStr for Blocks {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Blocks, ParseError> {
        if text.eq_ignore_ascii_case("random") {
            return Ok(Blocks::Random(1));
        }
        let (mut scanner, mut points) = (Scanner::new(text), Vec::new());
        while let Some((column, mv)) = scanner.next_move()? {
            points.push(mv.point().ok_or(ParseError::new(column, "a pass is not a square"))?);
        }
        scanner.finish().map(|()| Blocks::Listed(points))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum UnsupportedBlocks {
    #[error("only othello has blocked squares")]
    Game,
    #[error(transparent)]
    Square(#[from] BadBlock),
}

impl Variant {
    /// The game on its usual board.
    pub const fn usual(game: Game) -> Variant {
        match game {
            Game::Othello => Variant::Othello(Geometry::PLAIN),
            Game::FiveInARow(rule) => Variant::FiveInARow(rule, Size(15)),
        }
    }

    pub fn new(game: Game, size: Option<u32>) -> Result<Variant, UnsupportedSize> {
        let size = size.map_or(Variant::usual(game).size(), |size| size.try_into().unwrap_or(u8::MAX));
        match game {
            Game::Othello => Geometry::open(size).map(Variant::Othello).ok_or(UnsupportedSize::Othello),
            Game::FiveInARow(rule) if renju::SIZES.contains(&size) => {
                Ok(Variant::FiveInARow(rule, Size(size)))
            }
            Game::FiveInARow(_) => Err(UnsupportedSize::FiveInARow),
        }
    }

    /// The board on which the name of a Renju opening is spelt out, if the user asks for `size`.
    pub fn size_for_openings(size: Option<u32>) -> u8 {
        Variant::new(Game::RENJU, size).unwrap_or(Variant::usual(Game::RENJU)).size()
    }

    /// With these blocked squares in place of its own.
    pub fn with_blocks(self, blocks: &Blocks) -> Result<Variant, UnsupportedBlocks> {
        match (self.geometry().map(|geometry| geometry.family().open()), blocks) {
            (Some(open), Blocks::Listed(points)) => Ok(Variant::Othello(open.blocking(points)?)),
            (Some(open), &Blocks::Random(seed)) => {
                Ok(Variant::Othello(open.blocking_at_random(&mut Random(seed))?))
            }
            (None, Blocks::Listed(points)) if points.is_empty() => Ok(self),
            (None, _) => Err(UnsupportedBlocks::Game),
        }
    }

    pub fn of_five_in_a_row(position: &renju::Position) -> Variant {
        Variant::FiveInARow(position.rule(), Size(position.size()))
    }

    pub fn rule(self) -> Option<Rule> {
        match self {
            Variant::Othello(_) => None,
            Variant::FiveInARow(rule, _) => Some(rule),
        }
    }

    pub fn geometry(self) -> Option<Geometry> {
        match self {
            Variant::Othello(geometry) => Some(geometry),
            Variant::FiveInARow(..) => None,
        }
    }

    pub fn game(self) -> Game {
        self.rule().map_or(Game::Othello, Game::FiveInARow)
    }

    pub fn size(self) -> u8 {
        match self {
            Variant::Othello(geometry) => geometry.size(),
            Variant::FiveInARow(_, Size(size)) => size,
        }
    }

    pub fn blocked(self) -> impl Iterator<Item = Point> {
        self.geometry().into_iter().flat_map(Geometry::blocked)
    }

    /// The number of a row counted from the top, or the reverse. Row 1 is on top only in Othello.
    pub fn row_from_top(self, row: u8) -> u8 {
        if self.game() == Game::Othello { row } else { self.size() - 1 - row }
    }

    /// Whether players count this as a move. Othello's passes are forced, and have no number.
    pub fn is_numbered(self, mv: Move) -> bool {
        mv != Move::Pass || self.game() != Game::Othello
    }
}
