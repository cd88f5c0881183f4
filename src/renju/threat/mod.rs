//! Threat-space search: wins in which every move of the attacker must be answered.
//!
//! | File | Job |
//! |---|---|
//! | `vcf` | Wins by fours alone, depth first |
//! | `zone` | The points from which one more stone could spoil such a win |
//! | `claim`, `table`, `prover`, `expand`, `dfpn` | Wins by any threats, by df-pn |
//! | `guide`, `guess` | Where to look first, by the network |
//! | `question`, `solve`, `slices`, `ruling`, `mirrors` | The users' questions, answered on all threads |
//! | `turns`, `unique` | The terms of composed problems |
//! | `kind` | A move's threat, as players name it |
//! | `writer`, `interner` | Writing a win down as a proof |

mod claim;
mod dfpn;
mod expand;
mod guess;
mod guide;
mod interner;
mod kind;
mod mirrors;
mod prover;
mod question;
mod ruling;
mod slices;
mod solve;
mod table;
#[cfg(test)]
mod tests;
mod turns;
mod unique;
mod vcf;
mod verdict;
mod writer;
mod zone;

pub use claim::Claim;
pub use interner::Interner;
pub use kind::ThreatKind;
pub use prover::{Prover, ProverTables};
pub use question::{Ask, Finding, Question, Solution, Uniqueness};
pub use solve::solve;
pub use vcf::{Scope, Start, Vcf};
pub use verdict::Verdict;
pub use writer::{Search, StrategyWriter};
pub use zone::Zone;
