//! A game in progress.

use std::fmt;

use super::error::Error;
use super::position::Position;
use super::variant::Variant;
use crate::base::{Color, Move, Outcome, Point};
use crate::game::{GameState, OpeningName, Seat};
use crate::renju::{Decision, Notation, OpeningRule, Task};

/// A game in progress, with its moves, undo and perhaps an opening rule. A step that is refused changes nothing.
///
/// ```
/// use monoku::{Color, Decision, Game, OpeningRule, Seat, Task, Variant};
///
/// let mut game = Game::with_opening_rule(Variant::RENJU, OpeningRule::Rif)?;
/// for mv in ["h8", "h9", "j10"] {
///     game.play(mv.parse()?)?;
/// }
/// assert_eq!(game.opening_name(), Some("Sosei"));
/// assert_eq!(game.task(), Some(Task::Swap));
/// game.decide(&Decision::Swap)?;
/// assert_eq!(game.seat_of(Color::Black), Seat::Second);
/// assert!(game.undo());
/// assert_eq!(game.seat_of(Color::Black), Seat::First);
/// # Ok::<(), monoku::Error>(())
/// ```
#[derive(Clone)]
pub struct Game(pub(super) GameState);

impl Game {
    /// A game from `start`, with no opening rule.
    pub fn new(start: Position) -> Game {
        Game(GameState::new(start.0))
    }

    /// A game of five in a row from the empty board, under an opening rule.
    pub fn with_opening_rule(variant: Variant, rule: OpeningRule) -> Result<Game, Error> {
        GameState::at_start(variant.0, Some(rule)).map(Game).map_err(Error::option)
    }

    /// The game and its board.
    pub fn variant(&self) -> Variant {
        Variant(self.0.variant())
    }

    /// The present position.
    pub fn position(&self) -> Position {
        Position(self.0.position().clone())
    }

    /// The moves so far, passes included.
    pub fn moves(&self) -> &[Move] {
        self.0.moves()
    }

    /// The moves and decisions so far. [`Game::undo`] takes back the last.
    pub fn steps(&self) -> Vec<Decision> {
        let (decisions, later_moves) = self.split_steps();
        decisions.iter().cloned().chain(later_moves.iter().copied().map(Decision::Place)).collect()
    }

    /// The last of [`Game::steps`].
    pub fn last_step(&self) -> Option<Decision> {
        let (decisions, later_moves) = self.split_steps();
        later_moves.last().copied().map(Decision::Place).or_else(|| decisions.last().cloned())
    }

    /// The opening's decisions, and the moves after them.
    fn split_steps(&self) -> (&[Decision], &[Move]) {
        match self.0.opening() {
            Some(opening) => (opening.decisions(), &self.moves()[opening.moves().len()..]),
            None => (&[], self.moves()),
        }
    }

    /// The moves that [`Game::play`] takes. There are none while another decision is due.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = self.0.position().legal_moves();
        if self.task().is_some() {
            moves.retain(|&mv| self.allows(&Decision::Place(mv)));
        }
        moves
    }

    /// The decisions that [`Game::decide`] takes, but for moves and offers. Offers are too many to list.
    pub fn legal_decisions(&self) -> Vec<Decision> {
        match self.task() {
            Some(Task::Swap | Task::SwapOrOffer(_)) => vec![Decision::Swap, Decision::Stay],
            Some(Task::SwapOrAdd) => vec![Decision::Swap, Decision::Stay, Decision::Add],
            Some(Task::Declare(most)) => (1..=most).map(Decision::Declare).collect(),
            Some(Task::Keep) => self.offers().iter().copied().map(Decision::Keep).collect(),
            Some(Task::Place(_) | Task::Offer(_)) | None => Vec::new(),
        }
    }

    /// Whether [`Game::decide`] would take this decision or move.
    pub fn allows(&self, decision: &Decision) -> bool {
        match (self.0.pending_opening(), decision) {
            (Some(opening), _) => opening.after(decision, Notation::USUAL).is_ok(),
            (None, &Decision::Place(mv)) => self.0.position().after(mv).is_ok(),
            (None, _) => false,
        }
    }

    /// The fifth moves that are on offer, while one of them is to be kept.
    pub fn offers(&self) -> &[Point] {
        self.0.pending_opening().map_or(&[], |opening| opening.offers())
    }

    /// Also once the opening is over.
    pub fn opening_rule(&self) -> Option<OpeningRule> {
        self.0.opening().map(|opening| opening.rule())
    }

    /// The colour whose holder is to act. Under an opening rule, that need not be the colour of the next stone.
    pub fn turn(&self) -> Color {
        self.0.turn()
    }

    /// The player who holds `color` at present.
    pub fn seat_of(&self, color: Color) -> Seat {
        self.0.seat_of(color)
    }

    /// What the opening rule asks for next. `None` if there is no rule, or the opening is over.
    pub fn task(&self) -> Option<Task> {
        self.0.pending_task()
    }

    /// `None` until the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.position().outcome()
    }

    /// Such as `Kagetsu` or `Tiger`.
    pub fn opening_name(&self) -> Option<&'static str> {
        self.name().map(|name| name.name)
    }

    pub(super) fn name(&self) -> Option<OpeningName> {
        OpeningName::of(self.0.start(), self.0.moves())
    }

    /// Plays a move. Under an opening rule, a move must be what is due.
    pub fn play(&mut self, mv: Move) -> Result<(), Error> {
        match self.task() {
            Some(_) => self.decide(&Decision::Place(mv)),
            None => self.0.play(mv).map_err(|cause| Error::IllegalMove { mv, cause }),
        }
    }

    /// Takes the decision that the opening rule asks for.
    pub fn decide(&mut self, decision: &Decision) -> Result<(), Error> {
        self.0.decide(decision, Notation::USUAL).map_err(|cause| Error::IllegalDecision(cause.into()))
    }

    /// Takes back the last move or decision, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Game").field("position", &self.position()).field("task", &self.task()).finish()
    }
}
