//! Opening rules: state machines above the board, which keep player and colour apart.
//!
//! A swap exchanges the players' colours and leaves the stones. Once the script is done, the game goes on
//! as any other.

mod decision;
mod machine;
mod names;
mod rule;
mod symmetry;
#[cfg(test)]
mod tests;

pub use decision::{Decision, Notation};
pub use machine::{IllegalDecision, Opening};
pub use names::NamedOpening;
pub use rule::{MAX_OFFERS, OpeningRule, OpeningRuleError, Task};
pub use symmetry::Symmetries;
