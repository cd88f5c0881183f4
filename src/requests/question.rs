//! What the requests about a position have in common.

use serde_json::Value;

use super::defaults::{Defaults, built_in_book};
use super::fields::{Fields, Refusal};
use crate::cpu::Backend;
use crate::engine::{Assets, Engine, MAX_HASH_MEGABYTES, MAX_THREADS, Settings};
use crate::game::{
    BoardOptions, Game, GameState, OpeningName, OpeningReader, OpeningTextError, Position, PositionError,
};
use crate::renju::{Decision, OpeningRule};
use crate::search::{Limits, StopSignal};

/// Takes the replies before the last.
pub type Progress<'a> = &'a mut (dyn FnMut(Value) + Send);

pub struct Question<'a> {
    /// Those that are still to be read.
    pub fields: Fields,
    pub text: &'a str,
    /// The moves or decisions that follow the text.
    pub steps: Vec<Decision>,
    pub board: BoardOptions,
    pub seed: Option<u64>,
    pub defaults: &'a Defaults,
    pub assets: &'a Assets,
    pub engine: &'a mut Engine,
    pub stop: &'a StopSignal,
}

impl Question<'_> {
    pub fn position(&self, implied: Option<Game>) -> Result<Position, Refusal> {
        let mut game = GameState::new(self.position_of_text(implied)?);
        self.take_steps(&mut game)?;
        Ok(game.position().clone())
    }

    fn position_of_text(&self, implied: Option<Game>) -> Result<Position, Refusal> {
        self.board.parse(implied, self.text).map_err(|error| match error {
            PositionError::Text(error) => Refusal::of_text(error),
            PositionError::UnknownGame => format!("{error}; name it in the field game").into(),
            other => other.into(),
        })
    }

    /// The position with the moves that led to it.
    pub fn game(&self, rule: Option<OpeningRule>) -> Result<GameState, Refusal> {
        let mut game = match rule {
            Some(_) => self.opening_of_text(rule, None)?.0,
            None => self.position_of_text(None)?.variant().parse_game(self.text).map_err(Refusal::of_text)?,
        };
        self.take_steps(&mut game)?;
        Ok(game)
    }

    pub fn opening_of_text(
        &self,
        rule: Option<OpeningRule>,
        offers: Option<usize>,
    ) -> Result<(GameState, Option<OpeningName>), Refusal> {
        OpeningReader::new(&self.board, rule, offers)?.read(self.text).map_err(|error| match error {
            OpeningTextError::Text(error) => Refusal::of_text(error),
            other => other.into(),
        })
    }

    fn take_steps(&self, game: &mut GameState) -> Result<(), Refusal> {
        for (index, step) in self.steps.iter().enumerate() {
            game.take_as_written(step).map_err(|error| Refusal::of_item("moves", index, error.cause))?;
        }
        Ok(())
    }

    /// The request's limits, within the caps.
    pub fn limits(&mut self) -> Result<Limits, Refusal> {
        Ok(self.fields.limits()?.within(self.defaults.limits))
    }

    /// Reads the last fields, and sets the engine up for this request alone. Unless it `uses_built_in_book`,
    /// it has a book only if the request or the command line names one.
    pub fn prepare_engine(&mut self, uses_built_in_book: bool) -> Result<Settings, Refusal> {
        let usual = self.defaults.settings;
        let threads = self.fields.count("threads", MAX_THREADS)?.unwrap_or(usual.threads);
        let hash = self.fields.count("hash", MAX_HASH_MEGABYTES)?;
        let hash = hash.or(self.defaults.hash_is_given.then_some(usual.hash_bytes >> 20));
        let backend = if self.fields.flag("portable")? { Backend::PORTABLE } else { usual.backend };
        let book = match self.fields.take::<String>("book")?.as_deref() {
            None => self.assets.book.clone().filter(|_| uses_built_in_book || self.defaults.book_is_given),
            Some("none") => None,
            Some("built-in") => built_in_book(),
            Some(_) => return Err(Refusal::of_field("book", "expected built-in or none")),
        };
        self.fields.finish()?;
        let settings = Settings { backend, ..Settings::new(threads, hash) };
        self.engine.configure(settings);
        self.engine.set_book(book);
        Ok(settings)
    }
}
