//! When to stop deepening: soon if the choice is easy, and late if the search is still changing its mind.

use super::root_move::RootMove;
use crate::base::tunable;

tunable! {
    /// No iteration starts after this percentage of a move's time: less for each iteration with the same
    /// best move, and more by so many sixteenths for each point that the score has fallen.
    LAST_START_PERCENT = 110, 15;
    STEADY_PERCENT = 10, 3;
    FALLING_WEIGHT = 12, 5;
    /// It grows with the other moves' part of the nodes, and shrinks with either side's lead.
    RIVAL_WEIGHT = 110, 50;
    LEAD_WEIGHT = 25, 20;
    /// The losses of a search this deep are believed.
    FORCED_DEPTH = 6, 2;
}

const MOST_STEADY_ITERATIONS: i32 = 5;
const MOST_FALL: i32 = 150;
/// The part of the nodes and the lead that change nothing.
const USUAL_RIVALS_PERCENT: i32 = 40;
const USUAL_LEAD: i32 = 200;
const MOST_LEAD: i32 = 600;

/// Whether there is nothing to think about, since no other move than the best holds.
pub fn is_forced(moves: &[RootMove], depth: u32) -> bool {
    let is_only_defence = !moves[0].is_lost && moves[1..].iter().all(|root| root.is_lost);
    moves.len() == 1 || (is_only_defence && depth as i32 >= *FORCED_DEPTH)
}

#[derive(Default)]
pub struct Pace {
    steady_iterations: i32,
}

impl Pace {
    /// The percentage of the move's time within which another iteration may start. `previous` and `best`
    /// are the best moves before and after the last one.
    pub fn share_after(&mut self, previous: RootMove, moves: &[RootMove]) -> u32 {
        let best = moves[0];
        self.steady_iterations =
            if best.pick.cell == previous.pick.cell { self.steady_iterations + 1 } else { 0 };
        let fall = (previous.score - best.score).clamp(0, MOST_FALL);
        let share = *LAST_START_PERCENT
            - *STEADY_PERCENT * self.steady_iterations.min(MOST_STEADY_ITERATIONS)
            + *FALLING_WEIGHT * fall / 16;
        let nodes: u64 = moves.iter().map(|root| root.nodes).sum();
        let rivals_percent = 100 - (100 * best.nodes / nodes.max(1)) as i32;
        let lead = best.score.points().abs().min(MOST_LEAD);
        let share = share * (100 + *RIVAL_WEIGHT * (rivals_percent - USUAL_RIVALS_PERCENT) / 100) / 100;
        let share = share * (100 - *LEAD_WEIGHT * (lead - USUAL_LEAD) / (MOST_LEAD - USUAL_LEAD)) / 100;
        share.max(0) as u32
    }
}
