//! The questions that users ask of the prover, and their answers.

use std::time::Duration;

use super::verdict::Verdict;
use crate::base::Move;
use crate::renju::proof::Proof;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// Whether the side to move wins.
    Win,
    /// Whether this legal move wins.
    Move(Move),
    /// Which moves win.
    AllMoves,
    /// Whether the opponent would win after a pass, and which moves stop that.
    Defences,
}

#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub ask: Ask,
    /// A move counts as a threat if a VCF of at most so many fours could follow it. With 0, only fours do.
    pub threat_fours: u32,
    /// The most plies to the five. Unlike a limit on depth it is part of the question, so `none` may answer it.
    pub within: Option<u32>,
    /// The most turns of the attacker, where a run of fours is one. This is part of the question too.
    pub turns: Option<u32>,
    pub shortest: bool,
    /// Also look for a second solution.
    pub unique: bool,
    pub wants_proof: bool,
}

impl Question {
    pub const VCF: Question = Question {
        ask: Ask::Win,
        threat_fours: 0,
        within: None,
        turns: None,
        shortest: false,
        unique: false,
        wants_proof: false,
    };
    pub const VCT: Question = Question { threat_fours: u32::MAX, ..Question::VCF };
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    /// Both sides' moves, up to a five or a four that cannot be answered.
    pub pv: Vec<Move>,
    /// No win of this kind is shorter. Known only if it was asked for.
    pub is_shortest: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uniqueness {
    Unique,
    /// A winning line in which the attacker leaves the solution.
    Second(Vec<Move>),
    Unknown,
}

pub struct Solution {
    pub main: Finding,
    /// Of a win, if it was asked for.
    pub uniqueness: Option<Uniqueness>,
    /// The winning moves or the defences, and then those that are undecided. Each line starts with its move.
    pub moves: Vec<Finding>,
    pub proof: Option<Proof>,
    pub nodes: u64,
    pub elapsed: Duration,
}
