//! What a search is asked.

use super::level::Skill;
use crate::base::Move;
use crate::search::{Limits, RootQuery};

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
}

#[derive(Clone, Debug)]
pub struct Query {
    pub goal: Goal,
    pub limits: Limits,
    /// The moves to choose from, all of them legal; empty means every move.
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
        };
        RootQuery { only: self.only.clone(), ..root }
    }
}
