//! What the referee asks of every protocol.

use crate::arena::engine_config::EngineConfig;
use crate::arena::process::{Failure, Process};
use crate::base::{Color, Move};
use crate::game::{GameState, Position, Variant};
use crate::renju::{Decision, Notation, Opening};
use crate::search::Clock;

/// What an engine is told when it is to move.
pub struct Turn<'a> {
    /// The engine's, at present.
    pub color: Color,
    /// While an opening rule is being followed.
    pub opening: Option<&'a Opening>,
    /// Only in Othello can it be other than the usual one.
    pub start: &'a Position,
    pub position: &'a Position,
    /// The whole game so far.
    pub moves: &'a [Move],
    pub clock: Clock,
}

impl Turn<'_> {
    pub fn of(game: &GameState, clock: Clock) -> Turn<'_> {
        Turn {
            color: game.turn(),
            opening: game.pending_opening(),
            start: game.start(),
            position: game.position(),
            moves: game.moves(),
            clock,
        }
    }

    /// The rule and its decisions so far.
    pub(super) fn opening_words(&self, notation: Notation) -> String {
        self.opening.map_or(String::new(), |opening| format!("{} {}", opening.rule(), opening.text(notation)))
    }
}

/// One engine's conversation for one game. Only [`Driver::choose`] and [`Driver::decide`] are on the engine's clock.
pub trait Driver {
    /// Sets up a new game, and returns once the engine is ready.
    fn start(
        &mut self,
        process: &mut Process,
        config: &EngineConfig,
        variant: Variant,
        seed: Option<u64>,
    ) -> Result<(), Failure>;

    /// Whatever must be said or heard before the clock starts.
    fn prepare(&mut self, process: &mut Process, turn: &Turn) -> Result<(), Failure>;

    /// Asks for a move, which need not be legal.
    fn choose(&mut self, process: &mut Process, turn: &Turn) -> Result<Move, Failure>;

    /// Asks for the engine's next decisions in the opening, at least one. They need not be legal.
    fn decide(&mut self, process: &mut Process, turn: &Turn) -> Result<Vec<Decision>, Failure>;

    /// The engine's score for the move that it has just chosen, if it tells.
    fn score(&mut self, process: &mut Process) -> Result<Option<f64>, Failure>;

    fn quit_command(&self) -> &'static str;
}
