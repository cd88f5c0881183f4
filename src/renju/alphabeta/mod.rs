//! The alpha-beta search for five in a row: iterative deepening on every thread, over one transposition table.
//!
//! `root.rs` deepens, and `node.rs` tells one node as numbered steps. The search prunes, so even its winning
//! scores are estimates. Only the prover's wins are reported as proven.
//!
//! An Elo figure is what a technique gained in Renju self-play when it was tested against a build without it. Most
//! come from short sequential tests at 0.25 s + 0.008 s, so they are rough. `docs/performance.md` has the method.

mod abdada;
mod cache;
mod correction;
mod history;
mod move_loop;
mod move_picker;
mod node;
mod outlook;
mod overlines;
mod reduction;
mod root;
mod root_move;
mod root_prover;
mod searcher;
mod singular;
mod table;
#[cfg(test)]
mod tests;
mod time_manager;

use super::board::Board;
use super::eval::Nnue;
use super::position::Position;
use super::threat::ProverTables;
use crate::base::{Evaluation, Outcome};
use crate::search::{Part, Progress, Report, RootQuery, Shared, threads};
use abdada::Abdada;
pub use history::Histories;
use root::Root;
use root_prover::RootProver;
use searcher::Searcher;
pub use searcher::wins_by_fours;

const MAX_DEPTH: u32 = 60;

/// Searches on the current thread pool, with empty histories.
pub fn search(
    shared: Shared,
    nnue: Nnue,
    position: &Position,
    query: &RootQuery,
    progress: Progress,
) -> Report {
    search_with_histories(shared, nnue, position, query, &mut Histories::new(), progress)
}

/// Like [`search`], for one of a game's searches: it starts from the `histories` of the earlier ones, and adds to them.
pub fn search_with_histories(
    shared: Shared,
    nnue: Nnue,
    position: &Position,
    query: &RootQuery,
    histories: &mut Histories,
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
    let abdada = Abdada::new(shared.threads());
    let searcher = Searcher::new(&board, nnue, shared, &abdada, query, histories);
    let mut root = Root::new(searcher, control, position, query);
    let help = || {
        let histories = &mut Histories::new();
        let searcher = Searcher::new(&board, nnue, shared, &abdada, query, histories);
        _ = Root::new(searcher, control, position, query).help(MAX_DEPTH);
    };

    let prover_tables = ProverTables::new(shared.part(Part::Proofs), shared.part(Part::DeadEnds), 1);
    let mut prover = RootProver::new(board.clone(), nnue, &prover_tables, control, query);
    if let Some(win) = prover.quick_win() {
        root.adopt(win);
    }
    if !root.is_settled() {
        let depth_limit = query.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        threads::with_helpers(shared.threads(), help, || {
            // Being stopped is no failure here: the moves hold whatever was finished.
            let _ = root.run(depth_limit, query.stops_if_forced, &mut prover, progress);
            control.halt();
        });
    }
    root.report()
}
