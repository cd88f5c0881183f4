//! Nodes that several threads search, and the list from which idle threads choose one.
//!
//! This is Young Brothers Wait (Feldmann 1993): a null-window node is opened once its first move has failed.
//! A free thread joins the most promising open node. An owner who waits for helpers joins only nodes below
//! its own, so it is free again as soon as they are done.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, AtomicUsize};

use crossbeam_utils::CachePadded;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::bitboard::Bitboard;
use super::node::Node;
use super::ordering::Candidate;
use super::selectivity::NullWindow;
use crate::base::Score;
use crate::search::Depth;

/// An idle thread gives way to others so many times before it sleeps, since waking it takes long.
const YIELDS_BEFORE_SLEEP: usize = 100;

/// What is asked of each move: whether its score is above `alpha`.
#[derive(Clone, Copy)]
pub enum MoveTest {
    Search { depth: Depth, alpha: Score },
    Solve(NullWindow),
}

/// How good a place a node is for another thread.
#[derive(Clone, Copy)]
pub struct Prospect {
    /// Grows by one with each ply that lies below the node. At 0, a split barely repays its cost.
    pub height: i32,
    /// Whether one of the moves is likely to cut, which would waste the work on the others.
    pub expects_cut: bool,
}

impl Prospect {
    /// From this height a node is opened with no thread idle: one may be before it ends.
    pub const LASTING: i32 = 3;

    fn most_helpers(self) -> usize {
        if self.expects_cut { 1 } else { 7 }
    }

    fn priority(self) -> i32 {
        self.height - if self.expects_cut { 8 } else { 0 }
    }
}

pub struct SplitPoint<B> {
    pub node: Node<B>,
    pub test: MoveTest,
    prospect: Prospect,
    moves: Vec<Candidate<B>>,
    parent: Option<Arc<SplitPoint<B>>>,
    cursor: AtomicUsize,
    helpers: AtomicUsize,
    /// The word of a `ScoredMove`.
    pub best: AtomicI32,
    /// Some move got no score.
    pub incomplete: AtomicBool,
    /// A move has failed high, so all work below this node is moot.
    cut: AtomicBool,
    owner_waits: AtomicBool,
}

impl<B: Bitboard> SplitPoint<B> {
    pub fn new(
        node: Node<B>,
        moves: &[Candidate<B>],
        test: MoveTest,
        prospect: Prospect,
        parent: Option<Arc<SplitPoint<B>>>,
    ) -> SplitPoint<B> {
        SplitPoint {
            node,
            test,
            prospect,
            moves: moves.to_vec(),
            parent,
            cursor: AtomicUsize::new(0),
            helpers: AtomicUsize::new(0),
            best: AtomicI32::new(i32::MIN),
            incomplete: AtomicBool::new(false),
            cut: AtomicBool::new(false),
            owner_waits: AtomicBool::new(false),
        }
    }

    pub fn next_move(&self) -> Option<&Candidate<B>> {
        self.moves.get(self.cursor.fetch_add(1, Relaxed))
    }

    pub fn is_cut(&self) -> bool {
        self.cut.load(Relaxed)
    }

    /// Whether this node or one above it is cut.
    pub fn is_moot(&self) -> bool {
        self.lineage().any(SplitPoint::is_cut)
    }

    /// This split point, and those above it.
    fn lineage(&self) -> impl Iterator<Item = &SplitPoint<B>> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    fn wants_help(&self) -> bool {
        self.cursor.load(Relaxed) < self.moves.len()
            && self.helpers.load(Relaxed) < self.prospect.most_helpers()
            && !self.incomplete.load(Relaxed)
            && !self.is_moot()
    }
}

struct Openings<B> {
    splits: Vec<Arc<SplitPoint<B>>>,
    disbanded: bool,
}

/// The threads of one search.
pub struct Team<B> {
    openings: Mutex<Openings<B>>,
    bell: Condvar,
    /// Counts the changes that an idle thread may be waiting for.
    news: CachePadded<AtomicU64>,
    free_threads: CachePadded<AtomicUsize>,
    /// Counts the cuts, so that a thread need look at the nodes above it only after one.
    cuts: CachePadded<AtomicU64>,
}

impl<B: Bitboard> Team<B> {
    pub fn new() -> Team<B> {
        Team {
            openings: Mutex::new(Openings { splits: Vec::new(), disbanded: false }),
            bell: Condvar::new(),
            news: CachePadded::default(),
            free_threads: CachePadded::default(),
            cuts: CachePadded::default(),
        }
    }

    #[inline(always)]
    pub fn cuts(&self) -> u64 {
        self.cuts.load(Acquire)
    }

    pub fn cut(&self, split: &SplitPoint<B>) {
        split.cut.store(true, Relaxed);
        self.cuts.fetch_add(1, Release);
    }

    /// Whether a thread would join a node that was opened below `split`.
    #[inline(always)]
    pub fn has_idle_thread(&self, split: Option<&SplitPoint<B>>) -> bool {
        self.free_threads.load(Relaxed) > 0
            || split.is_some_and(|split| split.lineage().any(|above| above.owner_waits.load(Relaxed)))
    }

    pub fn open(&self, split: &Arc<SplitPoint<B>>) {
        let mut openings = self.openings.lock();
        openings.splits.push(split.clone());
        self.announce(&openings);
    }

    /// Nobody joins it after this.
    pub fn close(&self, split: &Arc<SplitPoint<B>>) {
        self.openings.lock().splits.retain(|open| !Arc::ptr_eq(open, split));
    }

    /// Ends a helper's part in a node.
    pub fn leave(&self, split: &SplitPoint<B>) {
        let openings = self.openings.lock();
        if split.helpers.fetch_sub(1, Relaxed) == 1 {
            self.announce(&openings);
        }
    }

    pub fn disband(&self) {
        let mut openings = self.openings.lock();
        openings.disbanded = true;
        self.announce(&openings);
    }

    /// Waits for any node to help with. None once the search is over.
    pub fn join_any(&self) -> Option<Arc<SplitPoint<B>>> {
        self.free_threads.fetch_add(1, Relaxed);
        let joined = self.join(|openings| openings.disbanded, |_| true);
        self.free_threads.fetch_sub(1, Relaxed);
        joined
    }

    /// Waits for a node below `own`, which is closed. None once its helpers have left.
    pub fn join_below(&self, own: &SplitPoint<B>) -> Option<Arc<SplitPoint<B>>> {
        own.owner_waits.store(true, Relaxed);
        let is_below = |split: &SplitPoint<B>| split.lineage().any(|above| std::ptr::eq(above, own));
        let joined = self.join(|_| own.helpers.load(Relaxed) == 0, is_below);
        own.owner_waits.store(false, Relaxed);
        joined
    }

    fn join(
        &self,
        is_over: impl Fn(&Openings<B>) -> bool,
        may_join: impl Fn(&SplitPoint<B>) -> bool,
    ) -> Option<Arc<SplitPoint<B>>> {
        let mut openings = self.openings.lock();
        while !is_over(&openings) {
            let choices = openings.splits.iter().filter(|split| split.wants_help() && may_join(split));
            if let Some(split) = choices.max_by_key(|split| split.prospect.priority()) {
                split.helpers.fetch_add(1, Relaxed);
                return Some(split.clone());
            }
            self.wait_for_news(&mut openings);
        }
        None
    }

    fn wait_for_news(&self, openings: &mut MutexGuard<Openings<B>>) {
        let heard = self.news.load(Relaxed);
        let is_quiet = || self.news.load(Relaxed) == heard;
        MutexGuard::unlocked(openings, || {
            (0..YIELDS_BEFORE_SLEEP).take_while(|_| is_quiet()).for_each(|_| std::thread::yield_now());
        });
        self.bell.wait_while(openings, |_| is_quiet());
    }

    /// Under the lock, so that no thread falls asleep having just missed it.
    fn announce(&self, _locked: &Openings<B>) {
        self.news.fetch_add(1, Relaxed);
        self.bell.notify_all();
    }
}
