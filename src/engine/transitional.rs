use super::{Engine, Goal, Query, ResourceError, Skill};
use crate::game::Position;
use crate::othello;
use crate::renju::{self, Question, Solution};
use crate::search::{Limits, Progress, Report, RootQuery, StopSignal};

// TRANSITIONAL: `Manner` is now `Skill`.
pub type Manner = Skill;

impl Engine {
    // TRANSITIONAL: `Engine::forget` is now `Engine::clear_tables`.
    pub fn forget(&mut self) {
        self.clear_tables();
    }

    // TRANSITIONAL: `analyze`, `choose`, `search_othello` and `prove` are all `Engine::search` now, as in
    // `engine.search(&position, &engine::Query::new(Goal::Lines(1), limits), stop, progress)?.report`.
    // The goals are `Lines(n)`, `BestMove(skill)`, `Solve(n)` and `Prove(question)` or `Outcome(n)`;
    // the prover's answer is in `.solution`.
    pub fn analyze(
        &mut self,
        position: &Position,
        query: &RootQuery,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        self.search_for(Goal::Lines(query.lines), position, query, stop, progress)
    }

    pub fn choose(
        &mut self,
        position: &Position,
        query: &RootQuery,
        skill: Skill,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        let goal = if query.lines == 1 { Goal::BestMove(skill) } else { Goal::Lines(query.lines) };
        self.search_for(goal, position, query, stop, progress)
    }

    pub fn search_othello(
        &mut self,
        position: &othello::Position,
        query: &RootQuery,
        goal: othello::Goal,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        let goal = match goal {
            othello::Goal::Play => Goal::Lines(query.lines),
            othello::Goal::Exact => Goal::Solve(query.lines),
            othello::Goal::Outcome => Goal::Outcome(query.lines),
        };
        self.search_for(goal, &Position::Othello(*position), query, stop, progress)
    }

    pub fn prove(
        &mut self,
        position: &renju::Position,
        question: Question,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Solution, ResourceError> {
        let query = Query::new(Goal::Prove(question), limits);
        let result = self.search(&Position::FiveInARow(position.clone()), &query, stop, &mut |_| {})?;
        Ok(result.solution.expect("the prover always has an answer"))
    }

    fn search_for(
        &mut self,
        goal: Goal,
        position: &Position,
        query: &RootQuery,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        let query = Query { goal, limits: query.limits, only: query.only.clone() };
        Ok(self.search(position, &query, stop, progress)?.report)
    }
}
