//! One thread's state in a search, and how it shares a node with other threads.
//!
//! Splitting follows Young Brothers Wait: once the first move of a null-window node has failed, the
//! rest are pulled from an atomic cursor by whichever pool threads are idle.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};

use super::Evaluator;
use super::eval::network::Network;
use super::field::Field;
use super::ordering::Candidate;
use super::probcut::{Probes, Selectivity};
use super::set::Square;
use super::table::Table;
use crate::search::{NodeCounter, Shared, Stopped, Storage};

const NODES_PER_POLL: u64 = 2048;

/// A move and its score, ordered by score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Best(i32);

impl Best {
    pub const NONE: Best = Best(i32::MIN);

    #[inline(always)]
    pub fn new(score: i32, square: Square) -> Best {
        Best(score << 7 | square.index() as i32)
    }

    #[inline(always)]
    pub fn score(self) -> i32 {
        self.0 >> 7
    }

    #[inline(always)]
    pub fn square(self) -> Square {
        Square::from_index(self.0 as u32 & 127)
    }
}

/// A node being searched by several threads.
struct Split<'a, S> {
    moves: &'a [Candidate<S>],
    alpha: i32,
    cursor: AtomicUsize,
    best: AtomicI32,
    /// A move has beaten `alpha`, so all work below this node is moot.
    cut: AtomicBool,
    /// Some move got no score.
    incomplete: AtomicBool,
    parent: Option<&'a Split<'a, S>>,
}

pub struct Worker<'a, F: Field> {
    pub field: F,
    pub network: &'a Network,
    pub probes: &'a Probes,
    /// That of the midgame search, also where it serves the solver.
    pub selectivity: Selectivity,
    pub table: Table<'a>,
    pub counter: NodeCounter<'a>,
    pub scratch: &'a Storage,
    team: Team<'a, F>,
    split: Option<&'a Split<'a, F::Set>>,
}

/// What any pool thread needs to join a search.
#[derive(Clone, Copy)]
pub struct Team<'a, F> {
    pub field: F,
    pub shared: Shared<'a>,
    pub evaluator: &'a Evaluator,
    pub selectivity: Selectivity,
}

impl<'a, F: Field> Team<'a, F> {
    /// A worker for the calling thread, which it must not leave.
    pub fn worker(self) -> Worker<'a, F> {
        Worker {
            field: self.field,
            network: &self.evaluator.network,
            probes: &self.evaluator.probes,
            selectivity: self.selectivity,
            table: Table(self.shared.storage),
            counter: NodeCounter::new(self.shared.control, NODES_PER_POLL),
            scratch: self.shared.scratch(),
            team: self,
            split: None,
        }
    }

    /// Works on `split`, and offers it to as many as `helpers` other threads.
    fn share(self, split: &Split<F::Set>, helpers: usize, search: &impl SearchMove<F>) {
        if helpers > 0 && split.cursor.load(Relaxed) + 1 < split.moves.len() {
            rayon::join(|| self.drain(split, search), || self.share(split, helpers - 1, search));
        } else {
            self.drain(split, search);
        }
    }

    fn drain(self, split: &Split<F::Set>, search: &impl SearchMove<F>) {
        let mut worker = Worker { split: Some(split), ..self.worker() };
        while let Some(candidate) = split.moves.get(split.cursor.fetch_add(1, Relaxed)) {
            let Ok(score) = worker.check().and_then(|()| {
                self.field.enter(
                    #[inline(always)]
                    || search(&mut worker, candidate),
                )
            }) else {
                return split.incomplete.store(true, Relaxed);
            };
            split.best.fetch_max(Best::new(score, candidate.square).0, Relaxed);
            if score > split.alpha {
                return split.cut.store(true, Relaxed);
            }
        }
    }
}

/// Gives a move's score for the side that plays it.
pub trait SearchMove<F: Field>:
    Fn(&mut Worker<F>, &Candidate<F::Set>) -> Result<i32, Stopped> + Sync
{
}
impl<F: Field, T: Fn(&mut Worker<F>, &Candidate<F::Set>) -> Result<i32, Stopped> + Sync> SearchMove<F> for T {}

impl<F: Field> Worker<'_, F> {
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
    pub fn try_moves(
        &mut self,
        moves: &[Candidate<F::Set>],
        alpha: i32,
        mut best: Best,
        worth_splitting: bool,
        search: impl Fn(&mut Worker<F>, &Candidate<F::Set>) -> Result<i32, Stopped> + Sync,
    ) -> Result<Best, Stopped> {
        let may_split = worth_splitting && self.team.shared.threads() > 1;
        for (tried, candidate) in moves.iter().enumerate() {
            if may_split && best != Best::NONE && tried + 1 < moves.len() {
                return self.split(&moves[tried..], alpha, best, &search);
            }
            best = best.max(Best::new(search(self, candidate)?, candidate.square));
            if best.score() > alpha {
                break;
            }
        }
        Ok(best)
    }

    #[inline(never)]
    fn split(
        &mut self,
        moves: &[Candidate<F::Set>],
        alpha: i32,
        best: Best,
        search: &impl SearchMove<F>,
    ) -> Result<Best, Stopped> {
        // The meters below start from zero, and small subtrees would never fill one.
        self.team.shared.control.poll()?;
        let split = Split {
            moves,
            alpha,
            cursor: AtomicUsize::new(0),
            best: AtomicI32::new(best.0),
            cut: AtomicBool::new(false),
            incomplete: AtomicBool::new(false),
            parent: self.split,
        };
        self.team.share(&split, self.team.shared.threads() - 1, search);
        if split.incomplete.into_inner() && !split.cut.into_inner() {
            return Err(Stopped);
        }
        Ok(Best(split.best.into_inner()))
    }
}
