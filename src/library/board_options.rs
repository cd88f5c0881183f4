//! Reading positions and games as the shell does, with or without a word on which game is meant.

use super::error::Error;
use super::game::Game;
use super::position::Position;
use super::variant::Variant;
use crate::engine::SolveOptions;
use crate::game::{self, Blocks, OpeningReader, OpeningTextError};
use crate::renju::OpeningRule;

/// What the shell's `--game`, `--size` and `--blocked` say. What is left out is told from the text.
///
/// ```
/// use monoku::options::BoardOptions;
///
/// let options = BoardOptions::default().game("freestyle")?.size(20);
/// assert_eq!(options.parse_position("t20")?.variant().size(), 20);
/// assert_eq!(BoardOptions::default().parse_game("Tiger f4", None)?.moves().len(), 6);
/// # Ok::<(), monoku::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BoardOptions(pub(super) game::BoardOptions);

impl BoardOptions {
    /// The game's name, such as `othello`.
    pub fn game(mut self, name: &str) -> Result<BoardOptions, Error> {
        self.0.game = Some(name.parse().map_err(Error::option)?);
        Ok(self)
    }

    /// The number of rows.
    pub fn size(mut self, size: u32) -> BoardOptions {
        self.0.size = Some(size);
        self
    }

    /// Othello: a list of squares, or `random` for four or five that `seed` chooses.
    pub fn blocked(mut self, squares: &str, seed: Option<u64>) -> Result<BoardOptions, Error> {
        self.0.blocks = Some(squares.parse::<Blocks>()?.seeded(seed));
        Ok(self)
    }

    /// If no game is named, and only five in a row has one of these options, the game is Renju.
    pub fn for_solving(mut self, options: &SolveOptions) -> BoardOptions {
        if self.0.game.is_none() && self.0.blocks.is_none() && options.implies_five_in_a_row() {
            self.0.game = Some(game::Game::RENJU);
        }
        self
    }

    /// The variant, for which the game must be named.
    pub fn variant(&self) -> Result<Variant, Error> {
        let variant = self.0.variant(None).map_err(Error::option)?;
        variant.map(Variant).ok_or_else(|| Error::option("no game is named"))
    }

    /// Reads position text.
    pub fn parse_position(&self, text: &str) -> Result<Position, Error> {
        self.0.parse(None, text).map(Position).map_err(Error::of_position)
    }

    /// Reads position text, and keeps its moves so that they can be undone. Under an opening `rule`, the text has
    /// the decisions too.
    pub fn parse_game(&self, text: &str, rule: Option<OpeningRule>) -> Result<Game, Error> {
        // Scripts make new games by the million, and reading even an empty text takes as long as four moves.
        if let ("", None, Ok(variant)) = (text, rule, self.variant()) {
            return Ok(Game::new(Position::new(variant)));
        }
        if rule.is_none() {
            return Game::retrace(self.parse_position(text)?.variant(), text);
        }
        match OpeningReader::new(&self.0, rule, None).and_then(|reader| reader.read(text)) {
            Ok((game, _)) => Ok(Game(game)),
            Err(OpeningTextError::Text(error)) => Err(Error::Parse(error)),
            Err(other) => Err(Error::option(other)),
        }
    }
}
