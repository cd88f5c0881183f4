//! Sharing one move's limits among many searches.

use std::time::Duration;

use crate::cpu::Instant;
use crate::search::{Budget, Limits};

/// Only to estimate how many searches a time allows.
const NODES_PER_MILLISECOND: u64 = 500;
/// Likewise for a limit on depth alone.
const NODES_WITHOUT_LIMIT: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub struct Effort {
    /// About what it allows.
    pub nodes: u64,
    limits: Limits,
    deadline: Option<Instant>,
}

impl Effort {
    pub fn new(limits: Limits) -> Effort {
        // A tenth is kept back, since each search may run over a little.
        let time = limits.time.map(|time| time.target.unwrap_or(time.deadline).min(time.deadline / 10 * 9));
        let by_time = time.map(|time| (time.as_millis() as u64).saturating_mul(NODES_PER_MILLISECOND));
        let nodes = by_time.into_iter().chain(limits.nodes).min().unwrap_or(NODES_WITHOUT_LIMIT);
        Effort { nodes, limits, deadline: time.and_then(|time| Instant::now().checked_add(time)) }
    }

    fn time_left(self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Part `index` of `count`, which begins now. It inherits any time that earlier parts have saved.
    pub fn part(self, index: usize, count: usize) -> Effort {
        self.share(count, count - index)
    }

    /// One of so many `parts` of the nodes, and of the time that is left for so many `searches`.
    pub fn share(self, parts: usize, searches: usize) -> Effort {
        Effort {
            nodes: self.nodes / parts as u64,
            limits: Limits { nodes: self.limits.nodes.map(|nodes| nodes / parts as u64), ..self.limits },
            deadline: self.time_left().map(|left| Instant::now() + left / searches as u32),
        }
    }

    /// What is left once `spent` is.
    pub fn without(self, spent: Effort) -> Effort {
        let nodes = self.limits.nodes.zip(spent.limits.nodes).map(|(all, spent)| all - spent);
        Effort { nodes: self.nodes - spent.nodes, limits: Limits { nodes, ..self.limits }, ..self }
    }

    /// For one search that takes all of it.
    pub fn limits(self) -> Limits {
        Limits { time: self.time_left().map(Budget::fixed), ..self.limits }
    }
}
