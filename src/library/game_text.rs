//! A game in progress as text, with the moves that led to its position.

use std::fmt;

use super::error::Error;
use super::game::Game;
use super::position::Position;
use super::variant::Variant;
use crate::base::{Color, Move, Point, Scanner, plain};
use crate::game::{self, GameState, SpeltOut};
use crate::{othello, renju};

impl Game {
    /// The game of a text that is known to be a position of `variant`.
    pub(super) fn retrace(variant: Variant, text: &str) -> Result<Game, Error> {
        let text = plain(text);
        let spelt = SpeltOut::for_variant(&text, variant.0);
        let text = spelt.as_ref().map_or(&*text, |spelt| &spelt.text);
        let mut scanner = Scanner::new(text);
        let start = match variant.0.rule() {
            None if othello::starts_with_cells(text) => {
                game::Position::Othello(othello::parse_board(&mut scanner)?)
            }
            Some(rule) if renju::starts_with_setup(text) => {
                game::Position::FiveInARow(renju::parse_setup(&mut scanner, rule, variant.size())?)
            }
            _ => variant.0.start(),
        };
        let mut game = GameState::new(start);
        while let Some((_, mv)) = scanner.next_move()? {
            let implied_pass = (mv != Move::Pass && game.position().must_pass()).then_some(Move::Pass);
            for mv in implied_pass.into_iter().chain([mv]) {
                game.play_even_a_foul(mv).map_err(|cause| Error::IllegalMove { mv, cause })?;
            }
        }
        Ok(Game(game))
    }
}

/// The start, unless it is the usual one, and then each move and decision.
/// [`BoardOptions::parse_game`](crate::options::BoardOptions::parse_game) reads it back.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let start = Position(self.0.start().clone());
        let mut words: Vec<String> = self.steps().iter().map(ToString::to_string).collect();
        if start != Position::new(start.variant()) || !start.variant().blocked().is_empty() {
            let mut set_up = start.exact_text();
            if start.variant().0.rule().is_some() && !words.is_empty() && !set_up.contains("moves:") {
                set_up += "; moves:";
            }
            words.insert(0, set_up);
        }
        f.write_str(&words.join(" "))
    }
}

impl Position {
    /// Like `Display`, but it also has what five in a row's stones do not tell: that the last move was a pass, or a
    /// foul that lost the game.
    pub fn exact_text(&self) -> String {
        let text = self.to_string();
        let game::Position::FiveInARow(position) = &self.0 else { return text };
        let reads_back =
            |text: &String| Position::parse(self.variant(), text).is_ok_and(|read| read == *self);
        if reads_back(&text) {
            return text;
        }
        let before = |without: Option<Point>, turn: Color| {
            let stones = position.stones().filter(|&(point, _)| Some(point) != without).collect();
            renju::Position::from_stones(position.rule(), position.size(), stones, turn)
        };
        let passes =
            [format!("{}; moves: pass", before(None, !self.turn())), format!("{text}; moves: pass pass")];
        let fouls = position
            .stones()
            .map(|(point, _)| format!("{}; moves: {point}", before(Some(point), Color::Black)));
        passes.into_iter().chain(fouls).find(reads_back).unwrap_or(text)
    }
}
