//! What a user says about the game and its board, and reading a position's text in that light.

use super::kind::Game;
use super::position::Position;
use super::variant::{Blocks, UnsupportedBlocks, UnsupportedSize, Variant};
use crate::base::{ParseError, Scanner, plain};

/// What is left out is taken from the position's text, or has its usual value.
#[derive(Clone, Debug, Default)]
pub struct BoardOptions {
    pub game: Option<Game>,
    pub size: Option<u32>,
    pub blocks: Option<Blocks>,
}

#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error(transparent)]
    Size(#[from] UnsupportedSize),
    #[error(transparent)]
    Blocks(#[from] UnsupportedBlocks),
}

#[derive(Debug, thiserror::Error)]
pub enum PositionError {
    #[error(transparent)]
    Text(#[from] ParseError),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("cannot tell which game this is")]
    UnknownGame,
    #[error("these cells are not a board of the given size")]
    OtherSize,
    #[error("these cells do not have the given blocked squares")]
    OtherBlocks,
}

impl BoardOptions {
    /// The variant of the named game, or else of the `implied` one, if there is either. Blocks imply Othello.
    pub fn variant(&self, implied: Option<Game>) -> Result<Option<Variant>, BoardError> {
        let game = self.game.or(self.blocks.as_ref().map(|_| Game::Othello)).or(implied);
        game.map(|game| self.variant_of(game)).transpose()
    }

    pub fn variant_of(&self, game: Game) -> Result<Variant, BoardError> {
        let open = Variant::new(game, self.size)?;
        Ok(self.blocks.as_ref().map_or(Ok(open), |blocks| open.with_blocks(blocks))?)
    }

    /// Reads a position of the named game, or else of the `implied` one, or else of the one that the text tells.
    pub fn parse(&self, implied: Option<Game>, text: &str) -> Result<Position, PositionError> {
        let Some(variant) = self.variant(implied.or_else(|| Game::of_text(text, self.size)))? else {
            // Text that is no list of moves has a better error.
            Scanner::new(&plain(text)).all_moves()?;
            return Err(PositionError::UnknownGame);
        };
        let position = variant.parse(text)?;
        // Othello's cells give a board of their own.
        let found = position.variant();
        if self.size.is_some_and(|size| size != u32::from(found.size())) {
            return Err(PositionError::OtherSize);
        }
        if self.blocks.as_ref().is_some_and(|blocks| found.with_blocks(blocks).ok() != Some(found)) {
            return Err(PositionError::OtherBlocks);
        }
        Ok(position)
    }
}
