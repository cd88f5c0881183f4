//! One thread's state in a search, and its part in the nodes that threads share.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::eval::network::Network;
use super::evaluator::Evaluator;
use super::kind::BoardKind;
use super::node::Node;
use super::ordering::{Candidate, ScoredMove};
use super::probcut::Probes;
use super::score::Unit;
use super::selectivity::Selectivity;
use super::split::{MoveTest, Prospect, SplitPoint, Team};
use super::table::TranspositionTable;
use crate::search::{EvalCache, NodeCounter, Part, Region, Shared, Stopped, Window, threads};

const NODES_PER_POLL: u64 = 2048;
/// No count of cuts reaches this.
const NEVER_LOOKED: u64 = u64::MAX;

pub struct Worker<'a, K: BoardKind> {
    pub kind: K,
    pub network: &'a Network,
    pub probes: &'a Probes,
    /// That of the midgame search, also where it serves the solver.
    pub selectivity: Selectivity,
    pub table: TranspositionTable<'a>,
    pub counter: NodeCounter<'a>,
    pub leaf_table: Region<'a>,
    pub eval_cache: EvalCache<'a, { u16::BITS }>,
    /// Keeps apart the cached evaluations of boards with other sizes or blocks.
    pub geometry_key: u64,
    /// Whether the midgame search follows the principal variation beyond its depth.
    pub extends: bool,
    team: &'a Team<K::Bitboard>,
    pub has_helpers: bool,
    /// The nearest one above the node being searched.
    split: Option<Arc<SplitPoint<K::Bitboard>>>,
    /// The team's cuts when this thread last found its own work still wanted.
    cuts_seen: u64,
}

/// What any pool thread needs to join a search.
#[derive(Clone, Copy)]
pub struct SearchContext<'a, K> {
    pub kind: K,
    pub shared: Shared<'a>,
    pub geometry_key: u64,
    pub evaluator: &'a Evaluator,
    pub selectivity: Selectivity,
}

/// Sends the helpers home however the search ends.
struct Disbanding<'a, K: BoardKind>(&'a Team<K::Bitboard>);

impl<K: BoardKind> Drop for Disbanding<'_, K> {
    fn drop(&mut self) {
        self.0.disband();
    }
}

impl<'a, K: BoardKind> SearchContext<'a, K> {
    /// Runs `search` on the calling thread, with the pool's other threads as its helpers.
    pub fn lead<R>(self, search: impl FnOnce(Worker<K>) -> R) -> R {
        let team = &Team::new();
        let help = || {
            let mut helper = self.worker(team);
            while let Some(split) = team.join_any() {
                helper.help(&split);
            }
        };
        threads::with_helpers(self.shared.threads(), help, || {
            let _disbanding = Disbanding::<K>(team);
            search(self.worker(team))
        })
    }

    /// A worker for the calling thread, which it must not leave.
    fn worker(self, team: &'a Team<K::Bitboard>) -> Worker<'a, K> {
        Worker {
            kind: self.kind,
            network: &self.evaluator.network,
            probes: &self.evaluator.probes,
            selectivity: self.selectivity,
            table: TranspositionTable(self.shared.part(Part::OthelloTranspositions)),
            counter: NodeCounter::new(self.shared.control, NODES_PER_POLL),
            leaf_table: self.shared.part(Part::OthelloLeaves),
            eval_cache: EvalCache(self.shared.part(Part::OthelloEvaluations)),
            geometry_key: self.geometry_key,
            extends: false,
            team,
            has_helpers: self.shared.threads() > 1,
            split: None,
            cuts_seen: NEVER_LOOKED,
        }
    }
}

impl<K: BoardKind> Worker<'_, K> {
    /// Fails once the search is over, or a node above has been cut by another thread.
    #[inline(always)]
    pub fn check(&mut self) -> Result<(), Stopped> {
        let cuts = self.team.cuts();
        if cuts != self.cuts_seen {
            if self.split.as_ref().is_some_and(|split| split.is_moot()) {
                return Err(Stopped);
            }
            self.cuts_seen = cuts;
        }
        self.counter.check()
    }

    /// Whether to offer other threads the `moves_left` of a node of this `height`.
    #[inline(always)]
    pub fn should_split(&self, height: i32, moves_left: usize) -> bool {
        self.has_helpers
            && height >= 0
            && moves_left > 1
            && (height >= Prospect::LASTING || self.team.has_idle_thread(self.split.as_deref()))
    }

    /// Puts `moves` to `test`, with whoever joins, until one of them cuts. Returns the best.
    #[inline(never)]
    pub fn split<U: Unit>(
        &mut self,
        node: &Node<K::Bitboard>,
        moves: &[Candidate<K::Bitboard>],
        test: MoveTest,
        prospect: Prospect,
    ) -> Result<ScoredMove<U>, Stopped> {
        let split = Arc::new(SplitPoint::new(*node, moves, test, prospect, self.split.clone()));
        self.team.open(&split);
        self.work_on(&split);
        self.team.close(&split);
        while let Some(below) = self.team.join_below(&split) {
            self.help(&below);
        }
        if split.incomplete.load(Relaxed) && !split.is_cut() {
            return Err(Stopped);
        }
        Ok(ScoredMove::from_word(split.best.load(Relaxed)))
    }

    fn help(&mut self, split: &Arc<SplitPoint<K::Bitboard>>) {
        self.work_on(split);
        self.counter.flush();
        self.team.leave(split);
    }

    /// Searches the moves of `split` until none is left, or one cuts.
    fn work_on(&mut self, split: &Arc<SplitPoint<K::Bitboard>>) {
        let outer = self.split.replace(split.clone());
        self.cuts_seen = NEVER_LOOKED;
        while let Some(candidate) = split.next_move() {
            let Ok((word, cuts)) = self.check().and_then(|()| self.answer(split, candidate)) else {
                split.incomplete.store(true, Relaxed);
                break;
            };
            split.best.fetch_max(word, Relaxed);
            if cuts {
                self.team.cut(split);
                break;
            }
        }
        self.split = outer;
        self.cuts_seen = NEVER_LOOKED;
    }

    /// The word of the move's [`ScoredMove`], and whether it cuts.
    fn answer(
        &mut self,
        split: &SplitPoint<K::Bitboard>,
        candidate: &Candidate<K::Bitboard>,
    ) -> Result<(i32, bool), Stopped> {
        self.kind.enter(
            #[inline(always)]
            || match split.test {
                MoveTest::Search { depth, alpha } => {
                    let child = candidate.node(self.kind, &split.node);
                    let score = self.search_move(&child, depth, Window::above(alpha))?;
                    Ok((ScoredMove::new(score, candidate.square).word(), score > alpha))
                }
                MoveTest::Solve(window) => {
                    let score = self.solve_move(&split.node, candidate, window)?;
                    Ok((ScoredMove::new(score, candidate.square).word(), score > window.alpha))
                }
            },
        )
    }
}
