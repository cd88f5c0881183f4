//! Ending a search: its limits, outside stop requests, and the node count that its threads share.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use super::clock::Budget;
use crate::cpu::Instant;

/// When a search ends: at the first limit that it reaches. The default has none.
///
/// ```
/// use std::time::Duration;
///
/// let limits = monoku::Limits::depth(20).with_time(Duration::from_secs(5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) time: Option<Budget>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// Of a solve that prunes, as a percentage.
    pub(crate) confidence: Option<u8>,
}

impl Limits {
    /// The tighter of each two limits.
    pub(crate) fn within(self, caps: Limits) -> Limits {
        let time = match (self.time, caps.time) {
            (Some(time), Some(cap)) => Some(Budget { deadline: time.deadline.min(cap.deadline), ..time }),
            (time, cap) => time.or(cap),
        };
        let depth = self.depth.into_iter().chain(caps.depth).min();
        let nodes = self.nodes.into_iter().chain(caps.nodes).min();
        Limits { time, depth, nodes, ..self }
    }

    /// These limits, or a fixed time if there are none.
    pub(crate) fn or_time(self, time: Duration) -> Limits {
        if self == Limits::default() { Limits { time: Some(Budget::fixed(time)), ..self } } else { self }
    }

    /// Whether there is a limit on depth or nodes. Unlike time, these end a search at the same place in every run.
    pub(crate) fn has_depth_or_nodes(self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    /// Whether the depth or the nodes may end a search long before its time. GUIs send a huge depth for "none".
    pub(crate) fn may_end_early(self) -> bool {
        const UNREACHED_DEPTH: u32 = 40;
        self.nodes.is_some() || self.depth.is_some_and(|depth| depth < UNREACHED_DEPTH)
    }

    /// With so many times the time and the nodes.
    pub(crate) fn multiplied(self, factor: u32) -> Limits {
        let multiply = |time: Budget| Budget {
            target: time.target.map(|target| target.saturating_mul(factor)),
            deadline: time.deadline.saturating_mul(factor),
        };
        Limits {
            time: self.time.map(multiply),
            nodes: self.nodes.map(|nodes| nodes.saturating_mul(factor.into())),
            ..self
        }
    }

    /// For each of `parts` searches that share these limits.
    pub(crate) fn divided(self, parts: u32) -> Limits {
        let divide = |time: Budget| Budget {
            target: time.target.map(|target| target / parts),
            deadline: time.deadline / parts,
        };
        Limits {
            time: self.time.map(divide),
            nodes: self.nodes.map(|nodes| nodes / u64::from(parts)),
            ..self
        }
    }
}

/// Stops searches from another thread. Requests are numbered in order of arrival, and a stop ends the
/// earlier ones only, started or not: it can neither be missed nor hit a later search.
#[derive(Clone, Default)]
pub struct StopSwitch(Arc<AtomicU64>);

impl StopSwitch {
    pub fn stop_requests_before(&self, number: u64) {
        self.0.fetch_max(number, Relaxed);
    }

    pub fn signal_for(&self, request: u64) -> StopSignal {
        let stopped_before = self.0.clone();
        StopSignal(Some(Arc::new(move || stopped_before.load(Relaxed) > request)))
    }
}

/// Tells one request when to stop. The default is never raised.
#[derive(Clone, Default)]
pub struct StopSignal(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl StopSignal {
    pub fn is_raised(&self) -> bool {
        self.0.as_ref().is_some_and(|is_raised| is_raised())
    }

    /// This signal, which is also raised for good once `should_stop` has returned true. That needs no other
    /// thread: the search's own threads call it, every few tens of microseconds.
    pub fn or_when(&self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> StopSignal {
        let (outer, was_raised) = (self.clone(), AtomicBool::new(false));
        StopSignal(Some(Arc::new(move || {
            if !was_raised.load(Relaxed) && (outer.is_raised() || should_stop()) {
                was_raised.store(true, Relaxed);
            }
            was_raised.load(Relaxed)
        })))
    }

    /// A signal that the returned switch raises too, without touching any other request.
    pub fn with_own_switch(&self) -> (StopSignal, StopSwitch) {
        let switch = StopSwitch::default();
        let own = switch.signal_for(0);
        (self.or_when(move || own.is_raised()), switch)
    }
}

/// The search was cut short: it has no score, and must store none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

pub struct Control {
    limits: Limits,
    signal: StopSignal,
    started: Instant,
    nodes: CachePadded<AtomicU64>,
    halted: AtomicBool,
}

impl Control {
    pub fn new(limits: Limits, signal: StopSignal) -> Control {
        let (nodes, halted) = (CachePadded::default(), AtomicBool::new(false));
        Control { limits, signal, started: Instant::now(), nodes, halted }
    }

    /// For a search of so many `nodes` inside this one. It ends at the same stop and limits.
    pub fn within(&self, nodes: u64) -> Control {
        let left = self.limits.time.map(|time| Budget::fixed(time.deadline.saturating_sub(self.elapsed())));
        let nodes = self.limits.nodes.map_or(nodes, |limit| nodes.min(limit.saturating_sub(self.nodes())));
        Control::new(Limits { time: left, nodes: Some(nodes), ..Limits::default() }, self.signal.clone())
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    /// Whether another iteration is worth starting: less than `percent` of the target time has gone.
    pub fn has_time(&self, percent: u32) -> bool {
        let target = self.limits.time.and_then(|budget| budget.target);
        self.poll().is_ok()
            && target.is_none_or(|target| self.elapsed() < target.saturating_mul(percent) / 100)
    }

    pub fn is_timed(&self) -> bool {
        self.limits.time.is_some()
    }

    /// Whether there is still time for preparations, which may take a quarter of it.
    pub fn is_early(&self) -> bool {
        !self.signal.is_raised() && self.limits.time.is_none_or(|budget| self.elapsed() < budget.deadline / 4)
    }

    pub fn poll(&self) -> Result<(), Stopped> {
        if self.signal.is_raised()
            || self.limits.nodes.is_some_and(|limit| self.nodes() >= limit)
            || self.limits.time.is_some_and(|budget| self.elapsed() >= budget.deadline)
        {
            self.halt();
        }
        if self.halted.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

/// One thread's node counter. It reports to the [`Control`] in batches, and when dropped.
pub struct NodeCounter<'a> {
    control: &'a Control,
    reported: u64,
    unreported: u64,
    batch: u64,
}

impl<'a> NodeCounter<'a> {
    /// `batch` nodes should take a few tens of microseconds: that is how late a stop is noticed.
    pub fn new(control: &'a Control, batch: u64) -> NodeCounter<'a> {
        NodeCounter { control, reported: 0, unreported: 0, batch }
    }

    #[inline(always)]
    pub fn count(&mut self, nodes: u64) {
        self.unreported += nodes;
    }

    #[inline(always)]
    pub fn check(&mut self) -> Result<(), Stopped> {
        if self.unreported < self.batch {
            return Ok(());
        }
        self.flush();
        // Once stopped, every later check must fail too.
        self.control.poll().inspect_err(|_| self.batch = 0)
    }

    pub fn total(&self) -> u64 {
        self.reported + self.unreported
    }

    pub fn flush(&mut self) {
        if self.unreported > 0 {
            self.reported += self.unreported;
            self.control.nodes.fetch_add(std::mem::take(&mut self.unreported), Relaxed);
        }
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_reaches_earlier_requests_only() {
        let switch = StopSwitch::default();
        switch.stop_requests_before(5);
        assert!(switch.signal_for(4).is_raised());
        assert!(!switch.signal_for(5).is_raised());
        assert!(!StopSignal::default().is_raised());
    }

    #[test]
    fn a_callback_that_says_stop_once_raises_its_signal_for_good() {
        let calls = AtomicU64::new(0);
        let signal = StopSignal::default().or_when(move || calls.fetch_add(1, Relaxed) == 2);
        assert_eq!([(); 4].map(|()| signal.is_raised()), [false, false, true, true]);
    }

    #[test]
    fn counters_share_one_node_limit() {
        let control = Control::new(Limits::nodes(100), StopSignal::default());
        NodeCounter::new(&control, 1000).count(60);
        let mut counter = NodeCounter::new(&control, 10);
        counter.count(39);
        assert_eq!(counter.check(), Ok(()));
        counter.count(10);
        assert_eq!(counter.check(), Err(Stopped));
        assert_eq!(control.nodes(), 109);
    }
}
