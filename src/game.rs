//! One interface over both games: choosing one, setting up a position and playing moves.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::{Color, IllegalMove, Move, Outcome, ParseError, Point, excerpt};
use crate::othello;
use crate::renju::{self, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Othello,
    FiveInARow(Rule),
}

impl Game {
    pub const RENJU: Game = Game::FiveInARow(Rule::Renju);
    pub const ALL: [Game; 6] = [
        Game::Othello,
        Game::RENJU,
        Game::FiveInARow(Rule::Freestyle),
        Game::FiveInARow(Rule::Standard),
        Game::FiveInARow(Rule::Caro),
        Game::FiveInARow(Rule::CaroExact),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Game::Othello => "othello",
            Game::FiveInARow(Rule::Renju) => "renju",
            Game::FiveInARow(Rule::Freestyle) => "freestyle",
            Game::FiveInARow(Rule::Standard) => "standard",
            Game::FiveInARow(Rule::Caro) => "caro",
            Game::FiveInARow(Rule::CaroExact) => "caro-exact",
        }
    }

    /// The game of a position's text, if its form or its moves leave no doubt.
    pub fn of_text(text: &str) -> Option<Game> {
        if renju::starts_with_setup(text) {
            return Some(Game::RENJU);
        }
        if othello::starts_with_cells(text) {
            return Some(Game::Othello);
        }
        let mut scanner = crate::base::Scanner::new(text);
        let moves: Vec<Move> = std::iter::from_fn(|| Some(scanner.next_move().ok()??.1)).collect();
        let first = *moves.first()?;
        let fits_othello = moves.iter().filter_map(|mv| mv.point()).all(|point| point.fits(othello::SIZE));
        match (othello::Position::START.after(first).is_ok(), fits_othello) {
            (true, true) => Some(Game::Othello),
            (false, false) => Some(Game::RENJU),
            (false, true) => (first == Move::Place(Point::new(7, 7))).then_some(Game::RENJU),
            (true, false) => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown game {0}; the games are {games}", games = Game::ALL.map(Game::name).join(", "))]
pub struct UnknownGame(String);

impl FromStr for Game {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Game, UnknownGame> {
        match name.to_ascii_lowercase().as_str() {
            "reversi" => Ok(Game::Othello),
            "gomoku" => Ok(Game::FiveInARow(Rule::Freestyle)),
            lower => Game::ALL
                .into_iter()
                .find(|game| game.name() == lower)
                .ok_or_else(|| UnknownGame(excerpt(name))),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum UnsupportedSize {
    #[error("othello is played on size {}", othello::SIZE)]
    Othello,
    #[error("five in a row is played on sizes {} to {}", renju::SIZES.start(), renju::SIZES.end())]
    FiveInARow,
}

/// A game on a board size that it supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredVariant", try_from = "StoredVariant")]
pub struct Variant {
    game: Game,
    size: u8,
}

#[derive(Serialize, Deserialize)]
struct StoredVariant {
    game: String,
    size: u32,
}

impl From<Variant> for StoredVariant {
    fn from(variant: Variant) -> StoredVariant {
        StoredVariant { game: variant.game.name().into(), size: variant.size.into() }
    }
}

impl TryFrom<StoredVariant> for Variant {
    type Error = Box<dyn std::error::Error>;

    fn try_from(stored: StoredVariant) -> Result<Variant, Self::Error> {
        Ok(Variant::new(stored.game.parse()?, Some(stored.size))?)
    }
}

impl Variant {
    /// The game on its usual board.
    pub fn usual(game: Game) -> Variant {
        Variant { game, size: if game == Game::Othello { othello::SIZE } else { 15 } }
    }

    pub fn new(game: Game, size: Option<u32>) -> Result<Variant, UnsupportedSize> {
        let size = size.map_or(Variant::usual(game).size, |size| size.try_into().unwrap_or(u8::MAX));
        match game {
            Game::Othello if size != othello::SIZE => Err(UnsupportedSize::Othello),
            Game::FiveInARow(_) if !renju::SIZES.contains(&size) => Err(UnsupportedSize::FiveInARow),
            _ => Ok(Variant { game, size }),
        }
    }

    pub fn of_five_in_a_row(position: &renju::Position) -> Variant {
        Variant { game: Game::FiveInARow(position.rule()), size: position.size() }
    }

    pub fn rule(self) -> Option<Rule> {
        match self.game {
            Game::Othello => None,
            Game::FiveInARow(rule) => Some(rule),
        }
    }

    pub fn game(self) -> Game {
        self.game
    }

    pub fn size(self) -> u8 {
        self.size
    }

    pub fn start(self) -> Position {
        match self.game {
            Game::Othello => Position::Othello(othello::Position::START),
            Game::FiveInARow(rule) => Position::FiveInARow(renju::Position::new(rule, self.size)),
        }
    }

    pub fn parse(self, text: &str) -> Result<Position, ParseError> {
        match self.game {
            Game::Othello => othello::parse_position(text).map(Position::Othello),
            Game::FiveInARow(rule) => renju::parse_position(text, rule, self.size).map(Position::FiveInARow),
        }
    }
}

#[derive(Clone)]
pub enum Position {
    Othello(othello::Position),
    FiveInARow(renju::Position),
}

impl Position {
    pub fn variant(&self) -> Variant {
        match self {
            Position::Othello(_) => Variant::usual(Game::Othello),
            Position::FiveInARow(position) => Variant::of_five_in_a_row(position),
        }
    }

    pub fn turn(&self) -> Color {
        match self {
            Position::Othello(position) => position.turn(),
            Position::FiveInARow(position) => position.turn(),
        }
    }

    /// The disc or stone on a point of the board.
    pub fn piece(&self, point: Point) -> Option<Color> {
        match self {
            Position::Othello(position) => position.disc(point),
            Position::FiveInARow(position) => position.stone(point),
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Position::Othello(position) => position.outcome(),
            Position::FiveInARow(position) => position.outcome(),
        }
    }

    /// Empty once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        match self {
            Position::Othello(position) => position.legal_moves(),
            Position::FiveInARow(position) => position.legal_moves(),
        }
    }

    pub fn after(&self, mv: Move) -> Result<Position, IllegalMove> {
        match self {
            Position::Othello(position) => position.after(mv).map(Position::Othello),
            Position::FiveInARow(position) => position.after(mv).map(Position::FiveInARow),
        }
    }

    /// Like [`Position::after`], for game records: a foul is played, and loses.
    pub fn after_even_a_foul(&self, mv: Move) -> Result<Position, IllegalMove> {
        match self {
            Position::Othello(_) => self.after(mv),
            Position::FiveInARow(position) => position.after_even_a_foul(mv).map(Position::FiveInARow),
        }
    }

    /// Whether this is an Othello position in which the side to move can only pass.
    pub fn must_pass(&self) -> bool {
        matches!(self, Position::Othello(position) if position.must_pass())
    }

    /// The position with `color` to move. In Othello the other side must have no move.
    pub fn with_turn(&self, color: Color) -> Result<Position, IllegalMove> {
        match self {
            Position::Othello(position) => position.with_turn(color).map(Position::Othello),
            Position::FiveInARow(position) => Ok(Position::FiveInARow(position.with_turn(color))),
        }
    }

    /// About how many more moves the side to move should keep time for.
    pub fn moves_ahead(&self) -> u32 {
        match self {
            // Once the game is solved, the remaining moves take no time.
            Position::Othello(position) => (position.empties().saturating_sub(16) / 2).max(3),
            Position::FiveInARow(position) => (position.empty_points() / 2 + 1).min(18),
        }
    }
}

/// Text that [`Variant::parse`] reads back.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Position::Othello(position) => position.fmt(f),
            Position::FiveInARow(position) => position.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_game_is_told_from_the_text_only_without_doubt() {
        for (text, game) in [
            ("f5d6c3", Some(Game::Othello)),
            ("--OX....", Some(Game::Othello)),
            ("h8", Some(Game::RENJU)),
            ("j10 a1", Some(Game::RENJU)),
            ("black: a1", Some(Game::RENJU)),
            ("a1", None),
            ("f5 j10", None),
            ("", None),
        ] {
            assert_eq!(Game::of_text(text), game, "{text}");
        }
    }

    #[test]
    fn positions_survive_being_written_and_read() {
        let mut rng = fastrand::Rng::with_seed(16);
        for variant in Game::ALL.map(Variant::usual) {
            let mut position = variant.start();
            while let Some(mv) = rng.choice(position.legal_moves()) {
                let read = variant.parse(&position.to_string()).unwrap();
                assert_eq!(
                    (read.to_string(), read.legal_moves()),
                    (position.to_string(), position.legal_moves())
                );
                position = position.after(mv).unwrap();
            }
        }
    }

    #[test]
    fn junk_is_refused_at_a_column_inside_it() {
        let mut rng = fastrand::Rng::with_seed(17);
        let pieces =
            ["f5", "h8", "z99", "pass", "black", "white:", "turn:", ";", " ", "--------", "X", "é", "0", "#"];
        for _ in 0..20_000 {
            let text: String = (0..rng.usize(..14)).map(|_| rng.choice(pieces).unwrap()).collect();
            if let Err(error) = Variant::usual(Game::of_text(&text).unwrap_or(Game::RENJU)).parse(&text) {
                assert!((1..=text.chars().count() + 1).contains(&error.column), "{text}: {error}");
            }
        }
    }
}
