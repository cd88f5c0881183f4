//! Proving a win that may need quiet moves.

use super::core::{Engine, ResourceError};
use super::workspace::TableUse;
use crate::game::{Position, Variant};
use crate::renju::{self, FullError, FullSearch, Solution};
use crate::search::Limits;

impl Engine {
    /// The book's moves are tried first, and trusted no more than any other.
    pub fn solve_fully(
        &mut self,
        search: FullSearch,
        limits: Limits,
    ) -> Result<Result<Solution, FullError>, ResourceError> {
        let (knowledge, backend) = (self.knowledge.clone(), self.settings.backend);
        let adviser = |position: &renju::Position| {
            let probe = knowledge.probe(&Position::FiveInARow(position.clone()));
            let (best, score) = probe.best()?;
            Some((best.mv.point()?, score))
        };
        let table = match limits.time {
            Some(_) if !limits.has_depth_or_nodes() => {
                TableUse::Main(Variant::of_five_in_a_row(search.position))
            }
            _ => TableUse::Fresh,
        };
        self.run(table, limits, search.stop, |shared| {
            let player = renju::Player { evaluator: knowledge.renju(), backend };
            renju::solve_fully(shared, player, FullSearch { adviser: &adviser, ..search })
        })
    }
}
