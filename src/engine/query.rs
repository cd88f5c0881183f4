//! What the engine is asked, and what it answers.

use super::level::Skill;
use crate::base::{Evaluation, Move};
use crate::renju::{Question, Solution};
use crate::search::{Certainty, Limits, Line, Report, RootQuery};

/// Every goal has a meaning in both games. Its number is how many of the best moves get a line of their own.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// A move to play. The score is secondary, so a forced move is not searched.
    BestMove(Skill),
    /// The best moves that the limits allow, each with its score.
    Lines(usize),
    /// Othello's exact margins, by the quickest way. Five in a row has no margin, and is searched as for lines.
    Solve(usize),
    /// Likewise, but only whether each move wins, draws or loses.
    Outcome(usize),
    /// A forced win by threats in five in a row. Othello has no threats, and proves its outcome.
    Prove(Question),
}

#[derive(Clone, Debug)]
pub struct Query {
    pub goal: Goal,
    pub limits: Limits,
    /// The moves to choose from, all of them legal; empty means every move. The prover's question has its own.
    pub only: Vec<Move>,
}

impl Query {
    pub fn new(goal: Goal, limits: Limits) -> Query {
        Query { goal, limits, only: Vec::new() }
    }

    pub(super) fn at_root(&self) -> RootQuery {
        let root = match self.goal {
            Goal::BestMove(_) => RootQuery::game_move(self.limits),
            Goal::Lines(lines) | Goal::Solve(lines) | Goal::Outcome(lines) => {
                RootQuery { lines, ..RootQuery::analysis(self.limits) }
            }
            Goal::Prove(_) => RootQuery::analysis(self.limits),
        };
        RootQuery { only: self.only.clone(), ..root }
    }
}

pub struct SearchResult {
    /// After the prover, one line: the attacker's proven win, or else no moves and an even estimate.
    pub report: Report,
    /// All that the prover found, if it was the one to answer.
    pub solution: Option<Solution>,
}

impl From<Report> for SearchResult {
    fn from(report: Report) -> SearchResult {
        SearchResult { report, solution: None }
    }
}

impl From<Solution> for SearchResult {
    fn from(solution: Solution) -> SearchResult {
        let line = match solution.main.verdict.plies() {
            Some(plies) => Line {
                score: Evaluation::WinIn(plies),
                proof: Certainty::Outcome,
                pv: solution.main.pv.clone(),
            },
            None => Line { score: Evaluation::Points(0), proof: Certainty::Estimate, pv: Vec::new() },
        };
        let report = Report {
            lines: vec![line],
            depth: 0,
            nodes: solution.nodes,
            elapsed: solution.elapsed,
            is_from_book: false,
        };
        SearchResult { report, solution: Some(solution) }
    }
}
