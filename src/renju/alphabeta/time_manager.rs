//! The time manager (+32 Elo). It stops deepening early if the choice is easy, and late while the search is
//! still changing its mind.

use super::root_move::RootMove;
use crate::base::tunable;

tunable! {
    /// The soft limit: no iteration starts after this percentage of the move's target time.
    SOFT_LIMIT_PERCENT = 110, 15;
    /// Best move stability: the percentage taken off the soft limit for each iteration with the same best move.
    STABILITY_PERCENT = 10, 3;
    /// Falling evaluation: the sixteenths of a percent added to the soft limit for each point that the score fell.
    FALLING_EVAL_WEIGHT = 12, 5;
    /// Node effort: how strongly the soft limit grows with the share of the nodes that the other moves took.
    NODE_EFFORT_WEIGHT = 110, 50;
    /// The percentage by which the soft limit shrinks from a usual lead to a lopsided one.
    LEAD_PERCENT = 25, 20;
    /// From this depth on, a move is forced if all the others lose.
    FORCED_MIN_DEPTH = 6, 2;
}

const MAX_STABILITY: i32 = 5;
const MAX_FALL: i32 = 150;
/// The other moves' share of the nodes, and the lead, at which the soft limit stays as it is.
const USUAL_OTHERS_PERCENT: i32 = 40;
const USUAL_LEAD: i32 = 200;
const MAX_LEAD: i32 = 600;

/// Whether there is nothing to think about, since only the best move holds.
pub fn is_forced(moves: &[RootMove], depth: u32) -> bool {
    let is_only_defence = !moves[0].is_lost && moves[1..].iter().all(|root| root.is_lost);
    moves.len() == 1 || (is_only_defence && depth as i32 >= *FORCED_MIN_DEPTH)
}

#[derive(Default)]
pub struct TimeManager {
    /// The iterations since the best move last changed.
    stability: i32,
}

impl TimeManager {
    /// The soft limit after an iteration, as a percentage of the target time. `previous` was the best move before it.
    pub fn soft_limit(&mut self, previous: RootMove, moves: &[RootMove]) -> u32 {
        let best = moves[0];
        self.stability = if best.mv.cell == previous.mv.cell { self.stability + 1 } else { 0 };
        let fall = (previous.score - best.score).clamp(0, MAX_FALL);
        let base = *SOFT_LIMIT_PERCENT - *STABILITY_PERCENT * self.stability.min(MAX_STABILITY)
            + *FALLING_EVAL_WEIGHT * fall / 16;

        let nodes: u64 = moves.iter().map(|root| root.nodes).sum();
        let others_percent = 100 - (100 * best.nodes / nodes.max(1)) as i32;
        let effort_factor = 100 + *NODE_EFFORT_WEIGHT * (others_percent - USUAL_OTHERS_PERCENT) / 100;

        let lead = best.score.points().abs().min(MAX_LEAD);
        let lead_factor = 100 - *LEAD_PERCENT * (lead - USUAL_LEAD) / (MAX_LEAD - USUAL_LEAD);

        (base * effort_factor / 100 * lead_factor / 100).max(0) as u32
    }
}
