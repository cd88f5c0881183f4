//! The playing search: iterative deepening on every thread over one table.
//!
//! It prunes, so even its winning scores are estimates. Only the prover's wins are reported as proven.

mod correction;
mod history;
mod moves;
mod node;
mod overlines;
mod pace;
mod picker;
mod proving;
mod reduction;
mod root;
mod root_move;
mod searcher;
mod singular;
mod table;
mod team;
#[cfg(test)]
mod tests;

use super::board::Board;
use super::eval::{Accumulator, Player};
use super::position::Position;
use super::threat::ProverTables;
use crate::base::{Evaluation, Outcome};
use crate::search::{Progress, Report, RootQuery, Shared, threads};
use proving::Proving;
use root::Root;
pub use searcher::wins_by_fours;
use searcher::{Lessons, Searcher};
use team::Team;

const MAX_DEPTH: u32 = 60;

/// Searches on the current thread pool.
pub fn search(
    shared: Shared,
    player: Player,
    position: &Position,
    query: &RootQuery,
    progress: Progress,
) -> Report {
    let control = shared.control;
    if let Some(outcome) = position.outcome() {
        let score = match outcome {
            Outcome::Draw => Evaluation::Points(0),
            Outcome::Win(color) if color == position.turn() => Evaluation::WinIn(0),
            Outcome::Win(_) => Evaluation::LossIn(0),
        };
        return Report::finished_game(score, control);
    }
    let board = Board::new(position);
    let team = Team::new(shared.threads());
    let new_root = |lessons| {
        let accumulator = Accumulator::new(player.evaluator, player.backend, &board);
        let searcher = Searcher::new(board.clone(), accumulator, shared, &team, query.allows_passes, lessons);
        Root::new(searcher, control, position, query)
    };
    let memory = ProverTables::new(shared.storage.eighths(6..7), shared.storage.eighths(7..8), 1);
    let mut proving = Proving::new(board.clone(), player, &memory, control, query);
    // Analysis may jump between positions, so it starts afresh and leaves the game's histories alone.
    let kept = if query.keeps_histories { shared.take_kept() } else { None };
    let mut root = new_root(kept.map_or_else(Lessons::new, |lessons| *lessons));
    proving.quick_win().into_iter().for_each(|win| root.adopt(win));
    if !root.is_settled() {
        let depth_limit = query.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        let help = || _ = new_root(Lessons::new()).help(MAX_DEPTH);
        threads::with_helpers(shared.threads(), help, || {
            // Being stopped is no failure here: the moves hold whatever was finished.
            let _ = root.run(depth_limit, query.stops_if_forced, &mut proving, progress);
            control.halt();
        });
    }
    let report = root.report();
    if query.keeps_histories {
        shared.keep(root.into_lessons());
    }
    report
}
