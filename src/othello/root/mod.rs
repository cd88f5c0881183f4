//! The top of the search: iterative deepening, then a ladder of ever safer solves once the end is in reach.

mod lines;
mod solving;

use super::board::{Board, MAX_MARGIN};
use super::eval::{FEWEST_EMPTIES, Node};
use super::field::{Field, with_field};
use super::midgame::INFINITE;
use super::position::Position;
use super::probcut::{Evaluator, Selectivity};
use super::set::Set;
use super::worker::{Team, Worker};
use crate::base::{Evaluation, Move};
use crate::cpu::Backend;
use crate::search::{Control, Progress, Query, Report, Shared, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The best move that the limits allow: the outcome is proven first, then the margin.
    Play,
    /// The exact margin by the quickest way.
    Exact,
    /// Win, draw or loss.
    Outcome,
}

const ASPIRATION: i32 = 200;
const SHALLOW_DEPTH: i32 = 12;
/// The midgame search, which orders the first solve's moves, stops so many plies short of the end.
const SOLVE_LEAD: i32 = 10;
/// No iteration starts once this percentage of a move's time has gone.
const LAST_START_PERCENT: u32 = 55;

/// Bounds on a margin, in discs.
#[derive(Clone, Copy)]
struct Bounds {
    lower: i32,
    upper: i32,
}

struct RootMove<S> {
    mv: Move,
    child: Node<S>,
    /// The best guess at its score; reliable only for the moves that are reported.
    estimate: i32,
    /// Set while `estimate` is the result of a selective solve.
    confidence: Option<Selectivity>,
    proven: Bounds,
    /// What the current rung of the ladder has found.
    likely: Bounds,
    /// Perfect replies, once the margin is exact.
    continuation: Vec<Move>,
}

struct Root<'a, F: Field> {
    worker: Worker<'a, F>,
    control: &'a Control,
    /// Best first at all times, so that a stop anywhere leaves an answer.
    moves: Vec<RootMove<F::Set>>,
    lines: usize,
    goal: Goal,
    empties: i32,
    depth: i32,
}

/// What a search judges positions with. The weights must be for the position's family.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub evaluator: &'a Evaluator,
    pub backend: Backend,
    pub selectivity: Selectivity,
}

impl<'a> Player<'a> {
    fn team<F>(self, field: F, shared: Shared<'a>) -> Team<'a, F> {
        Team { field, shared, evaluator: self.evaluator, selectivity: self.selectivity }
    }
}

/// Searches on the current thread pool.
pub fn search(
    shared: Shared,
    player: Player,
    position: &Position,
    query: &Query,
    goal: Goal,
    progress: Progress,
) -> Report {
    let mut moves = position.legal_moves();
    moves.retain(|&mv| query.allows(mv));
    let forced = query.in_game && moves.len() == 1;
    if query.lines <= 1 {
        // Of moves that mirror each other, as the first four of a game do, one stands for all.
        let mut seen = std::collections::HashSet::new();
        moves.retain(|&mv| seen.insert(position.after(mv).map(|next| next.canonical().0).ok()));
    }
    let depth_limit = query.limits.depth.map_or(i32::MAX, |depth| depth.clamp(1, MAX_MARGIN as u32) as i32);
    with_field!(player.backend, position.geometry(), |field| {
        let Some(mut root) =
            Root::new(player.team(field, shared), position.board(), moves, query.lines, goal)
        else {
            return Report::finished_game(Evaluation::Discs(position.margin().into()), shared.control);
        };
        // Being stopped is no failure here: the moves hold whatever was finished.
        let _ = root.run(depth_limit, forced, &mut |root| progress(&root.report()));
        root.report()
    })
}

/// For training: the best move at `depth`, and its score. A depth of all the empty squares solves. None if
/// the game is over.
pub fn appraise(shared: Shared, player: Player, position: &Position, depth: i32) -> Option<(Move, i32)> {
    with_field!(player.backend, position.geometry(), |field| {
        let team = player.team(field, shared);
        let mut root = Root::new(team, position.board(), position.legal_moves(), 1, Goal::Exact)?;
        root.run(depth, false, &mut |_| {}).ok()?;
        Some((root.moves[0].mv, root.moves[0].estimate))
    })
}

fn play<F: Field>(field: F, board: Board<F::Set>, mv: Move) -> Board<F::Set> {
    mv.point().map_or(board.passed(), |point| field.play(board, F::Set::square(point)))
}

impl<'a, F: Field> Root<'a, F> {
    fn new(
        team: Team<'a, F>,
        board: Board<F::Set>,
        moves: Vec<Move>,
        lines: usize,
        goal: Goal,
    ) -> Option<Self> {
        let unknown = Bounds { lower: -team.field.squares(), upper: team.field.squares() };
        let root_move = |mv| {
            let child = team.field.enter(
                #[inline(always)]
                || team.evaluator.network.node(team.field, play(team.field, board, mv)),
            );
            let (estimate, continuation) = (-child.estimate, Vec::new());
            RootMove { mv, child, estimate, confidence: None, proven: unknown, likely: unknown, continuation }
        };
        let mut moves: Vec<RootMove<F::Set>> = moves.into_iter().map(root_move).collect();
        moves.sort_by_key(|root| -root.estimate);
        let mut worker = team.worker();
        worker.counter.count(moves.len() as u64);
        (!moves.is_empty()).then(|| Root {
            worker,
            control: team.shared.control,
            lines: lines.clamp(1, moves.len()),
            moves,
            goal,
            empties: team.field.empties(board),
            depth: 1,
        })
    }

    fn run(
        &mut self,
        depth_limit: i32,
        forced: bool,
        progress: &mut dyn FnMut(&mut Self),
    ) -> Result<(), Stopped> {
        let solving = depth_limit > self.empties - FEWEST_EMPTIES;
        let last_depth = if solving { self.empties - SOLVE_LEAD } else { depth_limit };
        progress(self);
        if forced {
            return Ok(());
        }
        // Shallow iterations are two plies apart: one of the other parity would teach them little.
        for depth in (2..=last_depth).filter(|depth| *depth > SHALLOW_DEPTH || (last_depth - depth) % 2 == 0)
        {
            self.deepen(depth)?;
            progress(self);
            if !self.control.has_time(LAST_START_PERCENT) {
                return Ok(());
            }
        }
        if solving { self.climb(progress) } else { Ok(()) }
    }

    fn deepen(&mut self, depth: i32) -> Result<(), Stopped> {
        for line in 0..self.lines {
            let mut reach = if depth > 3 { ASPIRATION } else { 2 * INFINITE };
            loop {
                let centre = self.moves[line].estimate;
                let (alpha, beta) = ((centre - reach).max(-INFINITE), (centre + reach).min(INFINITE));
                let score = self.find_best(line, depth, alpha, beta)?;
                if alpha < score && score < beta {
                    break;
                }
                reach *= 3;
            }
            self.moves[..=line].sort_by_key(|root| -root.estimate);
        }
        self.depth = depth;
        Ok(())
    }

    /// Brings the best of the moves from `line` on to that place, if it beats `alpha`.
    fn find_best(&mut self, line: usize, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let mut best = alpha;
        for index in line..self.moves.len() {
            let score = self.worker.score_move(&self.moves[index].child, depth, best, beta, index == line)?;
            if score > best {
                best = score;
                self.moves[index].estimate = score;
                self.moves[line..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        Ok(best)
    }
}

#[cfg(test)]
mod tests;
