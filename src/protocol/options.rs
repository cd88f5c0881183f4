//! What the command line sets for a conversation.

use std::time::Duration;

use super::dialect::Dialect;
use crate::engine::{Manner, Settings};
use crate::game::Variant;
use crate::search::{Budget, Clock, Limits};

/// For a move with no limit of any kind.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Options {
    /// Told from the first command if not given.
    pub dialect: Option<Dialect>,
    /// The game until the client names another.
    pub variant: Option<Variant>,
    pub settings: Settings,
    /// Caps on every move, on top of what the client asks for.
    pub limits: Limits,
    /// Think on the opponent's time.
    pub ponder: bool,
    pub manner: Manner,
}

impl Options {
    /// The tighter of the client's limits and the command line's, or the default time if there are none.
    pub(super) fn move_limits(
        &self,
        clock: Clock,
        moves_ahead: u32,
        depth: Option<u32>,
        nodes: Option<u64>,
    ) -> Limits {
        let time = match (clock.budget(moves_ahead), self.limits.time) {
            (Some(budget), Some(cap)) => {
                Some(Budget { deadline: budget.deadline.min(cap.deadline), ..budget })
            }
            (budget, cap) => budget.or(cap),
        };
        let depth = depth.into_iter().chain(self.limits.depth).min();
        let nodes = nodes.into_iter().chain(self.limits.nodes).min();
        Limits { time, depth, nodes }.or_time(DEFAULT_MOVE_TIME)
    }
}
