//! Threat-space search: wins in which every move of the attacker must be answered.
//!
//! | File | Job |
//! |---|---|
//! | `vcf` | Wins by fours alone, depth first |
//! | `zone` | The points from which one more stone could spoil such a win |
//! | `expand`, `dfpn`, `table` | Wins by any threats, with proof numbers |
//! | `solve` | The users' questions, on all threads |
//! | `tree`, `verify` | Writing a proof out, and checking one by the plain rules |

mod dfpn;
mod expand;
mod solve;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod vcf;
mod verify;
mod zone;

pub use dfpn::{Claim, Memory, Prover, Threats};
pub use solve::{Ask, Finding, Question, Solution, solve};
pub use vcf::{Scope, Start, Vcf};
pub use verify::{ProofTree, Step, verify};
pub use zone::Zone;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proven against every defence: the five comes within this many plies.
    Win(u32),
    /// No win of the kind searched for exists.
    None,
    /// A limit was reached first.
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Win(_) => "win",
            Verdict::None => "none",
            Verdict::Unknown => "unknown",
        }
    }

    pub fn plies(self) -> Option<u32> {
        match self {
            Verdict::Win(plies) => Some(plies),
            Verdict::None | Verdict::Unknown => None,
        }
    }
}
