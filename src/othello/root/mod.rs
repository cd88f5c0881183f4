//! The top of the search: iterative deepening, then solves of rising confidence once the end is in reach.

mod deepening;
mod lines;
mod solving;
mod state;
#[cfg(test)]
mod tests;

pub use state::SolveMode;

use super::board::MAX_MARGIN;
use super::eval::FEWEST_EMPTIES;
use super::evaluator::Evaluator;
use super::kind::{BoardKind, with_kind};
use super::position::Position;
use super::selectivity::Selectivity;
use super::worker::SearchContext;
use crate::base::{Evaluation, Move, Score, Symmetry};
use crate::cpu::Backend;
use crate::search::{Depth, Progress, Report, RootQuery, Shared, Stopped};
use state::Root;

/// The midgame search, which orders the first solve's moves, stops so many plies short of the end.
const SOLVE_LEAD: i32 = 10;
/// Reaches the end of any game.
const DEEPEST: Depth = Depth::from_plies(MAX_MARGIN);

/// What a search evaluates positions with. The weights must be for the position's family.
#[derive(Clone, Copy)]
pub struct SearchParams<'a> {
    pub evaluator: &'a Evaluator,
    pub backend: Backend,
    pub selectivity: Selectivity,
}

impl<'a> SearchParams<'a> {
    fn context<K>(self, kind: K, shared: Shared<'a>, position: &Position) -> SearchContext<'a, K> {
        SearchContext {
            kind,
            shared,
            geometry_key: position.geometry().key(),
            evaluator: self.evaluator,
            selectivity: self.selectivity,
        }
    }
}

/// Searches on the current thread pool.
pub fn search(
    shared: Shared,
    params: SearchParams,
    position: &Position,
    query: &RootQuery,
    mode: SolveMode,
    progress: Progress,
) -> Report {
    let mut moves = position.legal_moves();
    moves.retain(|&mv| query.allows(mv));
    let is_forced = query.stops_if_forced && moves.len() == 1;
    if query.lines <= 1 {
        drop_mirror_images(position, &mut moves);
    }
    let depth_limit = match query.limits.depth {
        Some(plies) => Depth::from_plies(plies.clamp(1, DEEPEST.plies() as u32) as i32),
        None => DEEPEST,
    };
    let last_level = query.limits.confidence.map_or(Selectivity::Exact, Selectivity::with_confidence);
    with_kind!(params.backend, position.geometry(), |kind| {
        params.context(kind, shared, position).lead(|mut worker| {
            worker.extends = true;
            let Some(mut root) =
                Root::new(worker, shared.control, position.board(), moves, query.lines, mode)
            else {
                return Report::finished_game(Evaluation::Discs(position.margin().into()), shared.control);
            };
            progress(&root.report());
            if !is_forced {
                // Being stopped is no failure here: the moves hold whatever was finished.
                let _ = iterate(&mut root, depth_limit, last_level, &mut |root| progress(&root.report()));
            }
            root.report()
        })
    })
}

/// For training: the best move at `depth`, and its score. It extends no line, like the probes whose errors it
/// measures. A depth of all the empty squares solves. None if the game is over.
pub fn search_to_depth(
    shared: Shared,
    params: SearchParams,
    position: &Position,
    depth: Depth,
) -> Option<(Move, Score)> {
    with_kind!(params.backend, position.geometry(), |kind| {
        params.context(kind, shared, position).lead(|worker| {
            let mut root = Root::new(
                worker,
                shared.control,
                position.board(),
                position.legal_moves(),
                1,
                SolveMode::Exact,
            )?;
            iterate(&mut root, depth, Selectivity::Exact, &mut |_| {}).ok()?;
            Some((root.moves[0].mv, root.moves[0].score))
        })
    })
}

/// Of moves that mirror each other, as the first four of a game do, one stands for all.
fn drop_mirror_images(position: &Position, moves: &mut Vec<Move>) {
    let size = position.geometry().size();
    let mut distinct: Vec<Move> = Vec::new();
    for &mv in moves.iter() {
        // Comparing squares and then boards is far cheaper than finding canonical forms.
        let is_image_of = |&other: &Move| {
            let mut fitting =
                Symmetry::ALL.into_iter().filter(|symmetry| symmetry.map_move(mv, size) == other);
            fitting.any(|symmetry| {
                position.after(mv).map(|next| next.transformed(symmetry)) == position.after(other)
            })
        };
        if !distinct.iter().any(is_image_of) {
            distinct.push(mv);
        }
    }
    *moves = distinct;
}

fn iterate<'a, K: BoardKind>(
    root: &mut Root<'a, K>,
    depth_limit: Depth,
    last_level: Selectivity,
    progress: &mut dyn FnMut(&mut Root<'a, K>),
) -> Result<(), Stopped> {
    let solves = depth_limit.plies() > root.empties - FEWEST_EMPTIES;
    let last_plies = if solves { root.empties - SOLVE_LEAD } else { depth_limit.plies() };
    // Iterations are two plies apart: one of the other parity would teach them little.
    for plies in (2..=last_plies).filter(|plies| plies % 2 == last_plies % 2) {
        root.deepen(Depth::from_plies(plies))?;
        progress(root);
        if !root.has_time_to_go_on() {
            return Ok(());
        }
    }
    if solves { root.solve(last_level, progress) } else { Ok(()) }
}
