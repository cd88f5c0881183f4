//! Reading the text of an opening: a position, or under an opening rule its decisions.

use super::board_options::{BoardError, BoardOptions};
use super::kind::Game;
use super::names::OpeningName;
use super::position::Position;
use super::spelling::SpeltOut;
use super::state::GameState;
use super::variant::Variant;
use crate::base::{Color, Move, ParseError, Point, Scanner, plain};
use crate::renju::{
    self, Decision, IllegalDecision, NamedOpening, Notation, OpeningRule, OpeningRuleError, Rule, Task,
};

#[derive(Debug, thiserror::Error)]
pub enum OpeningTextError {
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error(transparent)]
    Rule(#[from] OpeningRuleError),
    #[error(transparent)]
    Text(#[from] ParseError),
    /// The number of offers cannot be declared.
    #[error(transparent)]
    Offers(#[from] IllegalDecision),
}

pub struct OpeningReader {
    new_game: GameState,
    /// The board for a text that is Othello's, unless the options rule that game out.
    othello: Option<Variant>,
    /// Is declared where the text ends at a declaration.
    offers: Option<usize>,
}

impl OpeningReader {
    pub fn new(
        board: &BoardOptions,
        rule: Option<OpeningRule>,
        offers: Option<usize>,
    ) -> Result<OpeningReader, OpeningTextError> {
        let usual = Game::FiveInARow(rule.map_or(Rule::Renju, OpeningRule::usual_game));
        let variant = board.variant(Some(usual))?.unwrap_or(Variant::usual(usual));
        let may_be_othello =
            board.game.is_none() && board.blocks.is_none() && rule.is_none() && offers.is_none();
        let othello = board.variant_of(Game::Othello).ok().filter(|_| may_be_othello);
        Ok(OpeningReader { new_game: GameState::at_start(variant, rule)?, othello, offers })
    }

    pub fn read(&self, text: &str) -> Result<(GameState, Option<OpeningName>), OpeningTextError> {
        let text = &plain(text);
        let is_othello = |othello: &Variant| {
            Game::of_text(text, Some(othello.size().into())) == Some(Game::Othello)
                && othello.parse(text).is_ok()
        };
        let variant = self.othello.filter(is_othello).unwrap_or(self.new_game.variant());
        if self.new_game.opening().is_none() {
            let position = variant.parse(text)?;
            let spelt = SpeltOut::for_variant(text, variant);
            let name = name_of(&position, spelt.as_ref().map_or(text, |spelt| &spelt.text));
            return Ok((GameState::new(position), name));
        }
        let mut game = self.new_game.clone();
        game.follow(text, self.offers)?;
        let name = NamedOpening::of(game.moves(), variant.size()).map(OpeningName::of_renju);
        Ok((game, name))
    }
}

impl GameState {
    /// Takes the decisions and then the moves of `text`, which may begin with an opening's name.
    fn follow(&mut self, text: &str, offers: Option<usize>) -> Result<(), OpeningTextError> {
        let spelt = SpeltOut::for_variant(text, self.variant());
        let placed = |error| match &spelt {
            Some(spelt) => spelt.placed(error),
            None => error,
        };
        let mut scanner = Scanner::new(spelt.as_ref().map_or(text, |spelt| &spelt.with_decisions));
        self.read_opening(&mut scanner, Notation::USUAL).map_err(placed)?;
        if let (Some(Task::Declare(_)), Some(count)) = (self.pending_task(), offers) {
            self.decide(&Decision::Declare(count), Notation::USUAL)?;
        }
        while let Some((column, mv)) = scanner.next_move().map_err(placed)? {
            self.play_even_a_foul(mv).map_err(|cause| placed(ParseError::illegal(column, mv, cause)))?;
        }
        Ok(scanner.finish().map_err(placed)?)
    }
}

/// The name of the `position` that `text` gave, by its moves or as a set-up.
fn name_of(position: &Position, text: &str) -> Option<OpeningName> {
    match (position, Scanner::new(text).all_moves()) {
        (Position::Othello(_), Ok(moves)) => OpeningName::of(&position.variant().start(), &moves),
        (Position::Othello(_), Err(_)) => OpeningName::of(position, &[]),
        (Position::FiveInARow(stones), moves) => {
            let moves = moves.unwrap_or_else(|_| order_of(stones));
            NamedOpening::of(&moves, stones.size()).map(OpeningName::of_renju)
        }
    }
}

/// The order of three stones is plain if one is the centre; that of more is not.
fn order_of(position: &renju::Position) -> Vec<Move> {
    let centre = Point::new(position.size() / 2, position.size() / 2);
    let mut stones: Vec<(Point, Color)> = position.stones().collect();
    // The centre comes first, and then White.
    stones.sort_by_key(|&(point, color)| (point != centre, color == Color::Black));
    match stones[..] {
        [(first, Color::Black), (second, Color::White), (third, Color::Black)] => {
            [first, second, third].map(Move::Place).to_vec()
        }
        _ => Vec::new(),
    }
}
