//! Renju and the other five-in-a-row games: rules, evaluation, alpha-beta search and threat search.

mod alphabeta;
mod board;
mod cell;
pub mod eval;
mod foul;
mod foul_tracker;
mod full;
mod lines;
mod model;
mod movegen;
mod opening;
mod pattern;
mod point;
mod position;
mod proof;
mod rule;
mod shapes;
mod tactics;
mod text;
mod threat;

pub use alphabeta::{Histories, search, search_with_histories, wins_by_fours};
pub use board::Board;
pub use cell::{Cell, Direction, GRID};
pub use eval::Nnue;
pub use foul::Foul;
pub use foul_tracker::FoulTracker;
pub use full::{Advice, FullSearch, JournalReader, JournalStore, ProofError, ProofProgress, solve_fully};
pub use movegen::{candidates, five_blocks, is_quiet};
pub use opening::{
    Decision, IllegalDecision, MAX_OFFERS, NamedOpening, Notation, Opening, OpeningRule, OpeningRuleError,
    Symmetries, Task,
};
pub use pattern::Patterns;
pub use position::Position;
pub use proof::{
    Answers, Flaw, Passes, Proof, Root, Strategy, TreeTooLarge, Variation, Verifier, read_proof_file,
    read_proofs, recognises as is_proof_file, replies, write_proofs,
};
pub use rule::{Rule, SIZES};
pub use tactics::short_vcf;
pub use text::{parse_position, parse_setup, starts_with_setup};
pub use threat::{Ask, Finding, Question, Solution, ThreatKind, Uniqueness, Verdict, solve};
