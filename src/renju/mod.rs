//! Renju and the other five-in-a-row games: rules, evaluation, alpha-beta search and threat search.

mod alphabeta;
mod board;
mod cell;
pub mod eval;
mod foul;
mod lines;
mod model;
mod movegen;
mod opening;
mod pattern;
mod point;
mod position;
mod rule;
mod text;
mod threat;

pub use alphabeta::{Player, search};
pub use board::Board;
pub use cell::{CELLS, Cell, Direction};
pub use foul::Foul;
pub use movegen::{candidates, is_quiet};
pub use opening::{
    Decision, IllegalDecision, MOST_OFFERS, NamedOpening, Notation, Opening, OpeningRule, OpeningRuleError,
    Symmetries, Task,
};
pub use position::Position;
pub use rule::{Rule, SIZES};
pub use text::{parse_position, parse_setup, starts_with_setup};
pub use threat::{Ask, Finding, ProofTree, Question, Solution, Step, ThreatKind, Verdict, solve, verify};
