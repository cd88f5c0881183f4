//! What the prover is asked to prove.

use super::turns::Turns;
use crate::base::Color;
use crate::renju::cell::Cell;

/// The attacker's moves besides fours: those that threaten a VCF of at most so many fours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threats {
    /// Only moves that their shapes or the network suggest are tried, so a failure proves nothing.
    Likely(u32),
    /// The same with every point near a stone, as composed problems need.
    Nearby(u32),
    All(u32),
}

impl Threats {
    /// What finds most wins soonest in games.
    pub const QUICK: Threats = Threats::Likely(10);

    pub fn fours(self) -> u32 {
        match self {
            Threats::Likely(fours) | Threats::Nearby(fours) | Threats::All(fours) => fours,
        }
    }
}

/// That `attacker` wins from the prover's board, after the mover's `first` move if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub first: Option<Cell>,
    pub attacker: Color,
    pub threats: Threats,
    /// The most plies to the five, `first` included.
    pub horizon: Option<u32>,
    /// The attacker's turns, `first` included.
    pub turns: Option<Turns>,
}

impl Claim {
    /// Of a win by likely threats, however long.
    pub fn quick(attacker: Color) -> Claim {
        Claim { first: None, attacker, threats: Threats::QUICK, horizon: None, turns: None }
    }
}
