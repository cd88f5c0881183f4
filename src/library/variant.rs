//! A game with its board.

use std::str::FromStr;

use super::error::Error;
use crate::base::Point;
use crate::game::{self, Blocks, Game};
use crate::renju::Rule;

/// One of the games, on a board that it supports. Start from a constant, or parse a name as `--game` takes it.
///
/// ```
/// use monoku::Variant;
///
/// let gomoku = Variant::FREESTYLE.with_size(20)?;
/// assert_eq!((gomoku.name(), gomoku.size()), ("freestyle", 20));
/// assert_eq!("reversi".parse::<Variant>()?, Variant::OTHELLO);
/// assert!(Variant::OTHELLO.with_size(9).is_err());
/// # Ok::<(), monoku::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Variant(pub(super) game::Variant);

impl Variant {
    /// Othello on 8x8.
    pub const OTHELLO: Variant = Variant(game::Variant::usual(Game::Othello));
    /// Renju on 15x15: Black has fouls, and needs exactly five.
    pub const RENJU: Variant = Variant::five_in_a_row(Rule::Renju);
    /// Gomoku on 15x15, in which five or more win.
    pub const FREESTYLE: Variant = Variant::five_in_a_row(Rule::Freestyle);
    /// Gomoku on 15x15, in which exactly five win.
    pub const STANDARD: Variant = Variant::five_in_a_row(Rule::Standard);
    /// Caro on 15x15: six or more win, and so do five that enemy stones do not close at both ends.
    pub const CARO: Variant = Variant::five_in_a_row(Rule::Caro);
    /// Caro on 15x15, in which six or more do not win.
    pub const CARO_EXACT: Variant = Variant::five_in_a_row(Rule::CaroExact);

    const fn five_in_a_row(rule: Rule) -> Variant {
        Variant(game::Variant::usual(Game::FiveInARow(rule)))
    }

    /// The same game on an open board of this size: 4, 6, 8 or 10 in Othello, and otherwise 5 to 22.
    pub fn with_size(self, size: u32) -> Result<Variant, Error> {
        game::Variant::new(self.0.game(), Some(size)).map(Variant).map_err(Error::option)
    }

    /// Othello with these squares blocked, and no others.
    pub fn with_blocked(self, squares: &[Point]) -> Result<Variant, Error> {
        self.0.with_blocks(&Blocks::Listed(squares.to_vec())).map(Variant).map_err(Error::option)
    }

    /// The game's name, such as `othello` or `caro-exact`.
    pub fn name(self) -> &'static str {
        self.0.game().name()
    }

    /// The number of rows, and of columns.
    pub fn size(self) -> u8 {
        self.0.size()
    }

    /// The squares on which nobody may play.
    pub fn blocked(self) -> Vec<Point> {
        self.0.blocked().collect()
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Variant, Error> {
        name.parse().map(game::Variant::usual).map(Variant).map_err(Error::option)
    }
}
