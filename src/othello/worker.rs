//! One thread's state in a search, and how it shares a node with other threads.
//!
//! Splitting follows Young Brothers Wait: once the first move of a null-window node has failed, the
//! rest are pulled from an atomic cursor by whichever pool threads are idle.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};

use super::eval::network::Network;
use super::evaluator::Evaluator;
use super::kind::BoardKind;
use super::ordering::{Candidate, ScoredMove};
use super::probcut::Probes;
use super::score::Unit;
use super::selectivity::Selectivity;
use super::table::TranspositionTable;
use crate::search::{NodeCounter, Shared, Stopped, Storage};

const NODES_PER_POLL: u64 = 2048;

/// A node being searched by several threads.
struct SplitPoint<'a, B> {
    moves: &'a [Candidate<B>],
    cursor: AtomicUsize,
    /// The word of a [`ScoredMove`].
    best: AtomicI32,
    /// A move has failed high, so all work below this node is moot.
    cut: AtomicBool,
    /// Some move got no score.
    incomplete: AtomicBool,
    parent: Option<&'a SplitPoint<'a, B>>,
}

pub struct Worker<'a, K: BoardKind> {
    pub kind: K,
    pub network: &'a Network,
    pub probes: &'a Probes,
    /// That of the midgame search, also where it serves the solver.
    pub selectivity: Selectivity,
    pub table: TranspositionTable<'a>,
    pub counter: NodeCounter<'a>,
    pub scratch: &'a Storage,
    context: SearchContext<'a, K>,
    split: Option<&'a SplitPoint<'a, K::Bitboard>>,
}

/// What any pool thread needs to join a search.
#[derive(Clone, Copy)]
pub struct SearchContext<'a, K> {
    pub kind: K,
    pub shared: Shared<'a>,
    pub evaluator: &'a Evaluator,
    pub selectivity: Selectivity,
}

impl<'a, K: BoardKind> SearchContext<'a, K> {
    /// A worker for the calling thread, which it must not leave.
    pub fn worker(self) -> Worker<'a, K> {
        Worker {
            kind: self.kind,
            network: &self.evaluator.network,
            probes: &self.evaluator.probes,
            selectivity: self.selectivity,
            table: TranspositionTable(self.shared.storage),
            counter: NodeCounter::new(self.shared.control, NODES_PER_POLL),
            scratch: self.shared.scratch(),
            context: self,
            split: None,
        }
    }

    /// Works on `split`, and offers it to as many as `helpers` other threads.
    fn share<U: Unit>(
        self,
        split: &SplitPoint<K::Bitboard>,
        alpha: U,
        helpers: usize,
        search: &impl SearchMove<K, U>,
    ) {
        let has_spare_moves = split.cursor.load(Relaxed) + 1 < split.moves.len();
        if helpers > 0 && has_spare_moves {
            rayon::join(
                || self.drain(split, alpha, search),
                || self.share(split, alpha, helpers - 1, search),
            );
        } else {
            self.drain(split, alpha, search);
        }
    }

    /// Searches the moves of `split` until none is left, or one beats `alpha`.
    fn drain<U: Unit>(self, split: &SplitPoint<K::Bitboard>, alpha: U, search: &impl SearchMove<K, U>) {
        let mut worker = Worker { split: Some(split), ..self.worker() };
        while let Some(candidate) = split.moves.get(split.cursor.fetch_add(1, Relaxed)) {
            let result = self.kind.enter(
                #[inline(always)]
                || {
                    worker.check()?;
                    search(&mut worker, candidate)
                },
            );
            let Ok(score) = result else {
                split.incomplete.store(true, Relaxed);
                return;
            };
            split.best.fetch_max(ScoredMove::new(score, candidate.square).word(), Relaxed);
            if score > alpha {
                split.cut.store(true, Relaxed);
                return;
            }
        }
    }
}

/// Gives a move's score for the side that plays it.
trait SearchMove<K: BoardKind, U>:
    Fn(&mut Worker<K>, &Candidate<K::Bitboard>) -> Result<U, Stopped> + Sync
{
}

impl<K: BoardKind, U, T> SearchMove<K, U> for T where
    T: Fn(&mut Worker<K>, &Candidate<K::Bitboard>) -> Result<U, Stopped> + Sync
{
}

impl<K: BoardKind> Worker<'_, K> {
    /// Fails once the search is over, or a node above has been cut by another thread.
    #[inline(always)]
    pub fn check(&mut self) -> Result<(), Stopped> {
        if std::iter::successors(self.split, |split| split.parent).any(|split| split.cut.load(Relaxed)) {
            return Err(Stopped);
        }
        self.counter.check()
    }

    /// Tries `moves` until one beats `alpha`. `best` is the result of any move tried already.
    #[inline(always)]
    pub fn try_moves<U: Unit>(
        &mut self,
        moves: &[Candidate<K::Bitboard>],
        alpha: U,
        mut best: ScoredMove<U>,
        worth_splitting: bool,
        search: impl Fn(&mut Worker<K>, &Candidate<K::Bitboard>) -> Result<U, Stopped> + Sync,
    ) -> Result<ScoredMove<U>, Stopped> {
        let may_split = worth_splitting && self.context.shared.threads() > 1;
        for (tried, candidate) in moves.iter().enumerate() {
            if may_split && !best.is_none() && tried + 1 < moves.len() {
                return self.split(&moves[tried..], alpha, best, &search);
            }
            best = best.max(ScoredMove::new(search(self, candidate)?, candidate.square));
            if best.score() > alpha {
                break;
            }
        }
        Ok(best)
    }

    #[inline(never)]
    fn split<U: Unit>(
        &mut self,
        moves: &[Candidate<K::Bitboard>],
        alpha: U,
        best: ScoredMove<U>,
        search: &impl SearchMove<K, U>,
    ) -> Result<ScoredMove<U>, Stopped> {
        // The counters below start from zero, and small subtrees would never reach a poll.
        self.context.shared.control.poll()?;
        let split = SplitPoint {
            moves,
            cursor: AtomicUsize::new(0),
            best: AtomicI32::new(best.word()),
            cut: AtomicBool::new(false),
            incomplete: AtomicBool::new(false),
            parent: self.split,
        };
        self.context.share(&split, alpha, self.context.shared.threads() - 1, search);
        if split.incomplete.into_inner() && !split.cut.into_inner() {
            return Err(Stopped);
        }
        Ok(ScoredMove::from_word(split.best.into_inner()))
    }
}
