//! A game as it is written down: its start, and the steps since.

use super::names::OpeningName;
use super::position::Position;
use super::spelling::SpeltOut;
use super::state::GameState;
use super::variant::Variant;
use crate::base::{Move, ParseError, Scanner, plain};
use crate::renju::{Decision, NamedOpening, Notation};
use crate::{othello, renju};

impl Variant {
    /// Like [`Variant::parse`], but it keeps the moves apart from the position that they start from.
    pub fn parse_game(self, text: &str) -> Result<GameState, ParseError> {
        let text = &plain(text);
        if let Some(spelt) = SpeltOut::for_variant(text, self) {
            return self.parse_game(&spelt.text).map_err(|error| spelt.placed(error));
        }
        let mut scanner = Scanner::new(text);
        let mut game = GameState::new(match self.rule() {
            None if othello::starts_with_cells(text) => {
                Position::Othello(othello::parse_board(&mut scanner)?)
            }
            Some(rule) if renju::starts_with_setup(text) => {
                Position::FiveInARow(renju::parse_setup(&mut scanner, rule, self.size())?)
            }
            _ => self.start(),
        });
        while let Some((column, mv)) = scanner.next_move()? {
            game.take_as_written(&Decision::Place(mv)).map_err(|error| ParseError { column, ..error })?;
        }
        Ok(game)
    }
}

impl Position {
    /// Its text as the start of a game. That is empty for the variant's own start.
    pub fn set_up_text(&self) -> String {
        let variant = self.variant();
        let is_usual = *self == variant.start() && variant.blocked().next().is_none();
        if is_usual { String::new() } else { self.to_string() }
    }
}

impl GameState {
    /// Takes a step as position text has it. A `stay` or a forced pass before it may be left out, and a foul
    /// is played. Without an opening rule, only the stones count.
    pub fn take_as_written(&mut self, step: &Decision) -> Result<(), ParseError> {
        if self.pending_opening().is_some() {
            let text = step.to_string();
            let mut scanner = Scanner::new(&text);
            self.read_opening(&mut scanner, Notation::USUAL)?;
            // A move may imply the `stay` that ends the opening, and is then still to be played.
            if scanner.peek().is_none() {
                return Ok(());
            }
        }
        let has_rule = self.opening().is_some() || self.variant().rule().is_none();
        let mv = match *step {
            Decision::Place(mv) => mv,
            _ if has_rule => return Err(ParseError::new(1, format!("expected a move, found {step}"))),
            Decision::Keep(point) => Move::Place(point),
            _ => return Ok(()),
        };
        if mv != Move::Pass {
            self.pass_if_forced();
        }
        self.play_even_a_foul(mv).map_err(|cause| ParseError::illegal(1, mv, cause))
    }

    /// Under an opening rule, Renju's names apply to every game of five in a row.
    pub fn opening_name(&self) -> Option<OpeningName> {
        match self.opening() {
            Some(_) => NamedOpening::of(self.moves(), self.variant().size()).map(OpeningName::of_renju),
            None => OpeningName::of(self.start(), self.moves()),
        }
    }
}
