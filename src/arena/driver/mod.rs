//! The client's side of each protocol.

mod gomocup;
mod gtp;
mod nboard;

use super::entrant::Entrant;
use super::process::{Failure, Process};
use super::result::Reason;
use crate::base::{Color, Evaluation, Move, Scanner, excerpt};
use crate::game::{Position, Variant};
use crate::protocol::Dialect;
use crate::record::PlayedMove;
use crate::renju::{Decision, Notation, Opening, OpeningRule};
use crate::search::Clock;

/// What an engine is told when it is to move.
pub struct Turn<'a> {
    /// The engine's, at present.
    pub color: Color,
    /// While an opening rule is being followed.
    pub opening: Option<(OpeningRule, &'a Opening)>,
    pub position: &'a Position,
    /// The whole game so far.
    pub moves: &'a [PlayedMove],
    pub clock: Clock,
}

/// One engine's conversation for one game. Only [`Driver::choose`] and [`Driver::decide`] are on the engine's clock.
pub trait Driver {
    /// Sets up a new game, and returns once the engine is ready.
    fn start(
        &mut self,
        process: &mut Process,
        entrant: &Entrant,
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

    fn farewell(&self) -> &'static str;
}

pub fn for_protocol(protocol: Dialect) -> Box<dyn Driver> {
    match protocol {
        Dialect::Gomocup => Box::<gomocup::Gomocup>::default(),
        Dialect::Gtp => Box::<gtp::Gtp>::default(),
        Dialect::NBoard => Box::<nboard::NBoard>::default(),
    }
}

/// The rule and its decisions so far.
fn opening_words(turn: &Turn, notation: Notation) -> String {
    turn.opening.map_or(String::new(), |(rule, opening)| format!("{rule} {}", opening.text(notation)))
}

fn parse_decisions(reply: &str, notation: Notation) -> Result<Vec<Decision>, Failure> {
    let (mut scanner, mut decisions) = (Scanner::new(reply.trim()), Vec::new());
    while decisions.is_empty() || scanner.peek().is_some() {
        decisions.push(Decision::read(&mut scanner, notation).map_err(|_| babble(reply))?);
    }
    Ok(decisions)
}

fn babble(line: &str) -> Failure {
    Failure::Loses(Reason::Babble, format!("said {}", excerpt(line)))
}

fn refusal(request: &str, reply: &str) -> Failure {
    let reply: String = reply.chars().take(200).collect();
    Failure::Loses(Reason::Refusal, format!("answered {request} with {reply:?}"))
}

/// A number, or `+M5` and `-M6` for a five in so many plies.
fn parse_score(text: &str) -> Option<f64> {
    match text.split_once(['M', 'm']) {
        Some(("" | "+", plies)) => Some(Evaluation::WinIn(plies.parse().ok()?).number()),
        Some(("-", plies)) => Some(Evaluation::LossIn(plies.parse().ok()?).number()),
        _ => text.parse().ok().filter(|score: &f64| score.is_finite()),
    }
}
