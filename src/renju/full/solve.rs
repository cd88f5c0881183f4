//! The whole search: threads take jobs from one graph until its root is decided, and the proof is then checked.

use std::io;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::advice::Adviser;
use super::graph::Graph;
use super::job::{Cost, Discovery, Job, Key, Request};
use super::journal::{Journal, JournalStore};
use super::worker::Worker;
use crate::base::{Color, Move, Shard, Symmetry};
use crate::renju::Position;
use crate::renju::alphabeta::Histories;
use crate::renju::board::Board;
use crate::renju::eval::Nnue;
use crate::renju::proof::{Flaw, Proof, Verifier};
use crate::renju::threat::{Finding, Interner, Prover, ProverTables, Solution, Verdict};
use crate::search::{Part, Shared, StopSignal, threads};

/// How often the journal is written and the progress told.
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

/// What a full search is to prove, and with what help.
#[derive(Clone, Copy)]
pub struct FullSearch<'a> {
    pub position: &'a Position,
    pub attacker: Color,
    pub shard: Shard,
    /// The graph is pruned each time that it has grown by so many positions, and then keeps about so many open.
    pub max_positions: usize,
    pub journals: Option<&'a dyn JournalStore>,
    pub adviser: Adviser<'a>,
    pub progress: &'a (dyn Fn(ProofProgress) + Sync),
    pub stop: &'a StopSignal,
}

/// How far a full search has come.
pub struct ProofProgress<'a> {
    pub won_positions: u64,
    pub nodes: u64,
    /// An estimate, in seconds of one core.
    pub work_left: Cost,
    /// The moves to the position that was looked at last.
    pub line: &'a [Move],
    /// At the first quiet move, once that is settled: the replies that are answered, and the number of all.
    pub answered: &'a [Move],
    pub replies: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum ProofError {
    #[error("cannot keep the state of the proof: {0}")]
    Journal(io::Error),
    #[error("the proof that was found fails its check, {0}; any state that it started from may be damaged")]
    Flawed(Flaw),
}

/// What the threads change.
struct Work<'a> {
    graph: Graph<'a>,
    journal: Option<Journal<'a>>,
    failure: Option<io::Error>,
    busy_threads: usize,
    next_report: Duration,
    /// The number of positions at which the graph is next pruned.
    next_pruning: usize,
}

/// Hands out the jobs, and takes their results.
struct Scheduler<'a> {
    shared: Shared<'a>,
    search: FullSearch<'a>,
    root: Key,
    work: Mutex<Work<'a>>,
    job_ended: Condvar,
}

/// Searches on all threads, under any rule but caro. Checking the proof is outside the limits.
pub fn solve_fully(shared: Shared, nnue: Nnue, search: FullSearch) -> Result<Solution, ProofError> {
    let FullSearch { position, attacker, adviser, stop, .. } = search;
    let interner = &Interner::default();
    let mut graph = Graph::new(position, attacker, search.shard, interner);
    let journal = search.journals.map(|store| Journal::open(store, &mut graph));
    let journal = journal.transpose().map_err(ProofError::Journal)?;
    let next_pruning = graph.nodes.len() + search.max_positions;
    let work =
        Work { graph, journal, failure: None, busy_threads: 0, next_report: Duration::ZERO, next_pruning };
    let root = Key::of(position, attacker);
    let scheduler = Scheduler { shared, search, root, work: Mutex::new(work), job_ended: Condvar::new() };
    threads::on_each(shared.threads(), || {
        // The playing search has its own prover in this part of the table, so each profits from the other.
        let tables = ProverTables::new(shared.part(Part::Proofs), shared.part(Part::DeadEnds), 1);
        let prover = Prover::new(Board::new(position), nnue, &tables, shared.control);
        let (shared, histories) = (shared.for_this_thread(), Histories::new());
        scheduler.serve(Worker { shared, nnue, prover, histories, attacker, interner, adviser, stop });
    });

    let mut work = scheduler.work.into_inner();
    work.save();
    if let Some(failure) = work.failure.take() {
        return Err(ProofError::Journal(failure));
    }
    let result = work.graph.result(root);
    // The check needs memory of its own.
    drop(work);
    interner.sweep();
    let (verdict, proof) = match result {
        None => (Verdict::Unknown, None),
        Some(None) => (Verdict::None, None),
        Some(Some(strategy)) => {
            let proof = Proof::new(position.clone(), attacker, strategy);
            match Verifier::unlimited(stop).verify(&proof) {
                Ok(()) => (Verdict::Win(proof.plies()), Some(proof)),
                Err(_) if stop.is_raised() => (Verdict::Unknown, None),
                Err(flaw) => return Err(ProofError::Flawed(flaw)),
            }
        }
    };
    let pv = proof.as_ref().map(Proof::longest_line).unwrap_or_default();
    let main = Finding { verdict, pv, is_shortest: false };
    let (nodes, elapsed) = (shared.control.nodes(), shared.control.elapsed());
    Ok(Solution { main, uniqueness: None, moves: Vec::new(), proof, nodes, elapsed })
}

impl Work<'_> {
    fn save(&mut self) {
        let wins = std::mem::take(&mut self.graph.unsaved_wins);
        let Some(journal) = &mut self.journal else { return };
        wins.iter().for_each(|(key, strategy)| journal.add_win(*key, strategy));
        if let Err(failure) = journal.flush() {
            (self.failure, self.journal) = (Some(failure), None);
        }
    }

    fn prune(&mut self, root: Key, max_positions: usize) {
        self.save();
        self.graph.forget(root, max_positions);
        self.journal.iter_mut().for_each(Journal::sweep);
        self.next_pruning = self.graph.nodes.len() + max_positions;
    }
}

impl<'a> Scheduler<'a> {
    fn serve(&self, mut worker: Worker) {
        while let Some(job) = self.take_job() {
            let position = job.line.iter().try_fold(self.search.position.clone(), |position, &mv| match mv {
                Move::Pass => Ok(position.with_turn(self.search.attacker)),
                _ => position.after(mv),
            });
            // Only a journal from elsewhere could name an illegal attack.
            let discovery = position.map_or(Discovery::Lost, |position| {
                self.mirrored_win(&position, &job.request)
                    .unwrap_or_else(|| worker.work(&position, &job.request))
            });
            self.finish_job(&job, discovery);
        }
        // Whatever ends one thread's search ends that of the others.
        self.shared.control.halt();
        self.job_ended.notify_all();
    }

    /// The win of another orientation of the position, if that is known.
    fn mirrored_win(&self, position: &Position, request: &Request) -> Option<Discovery> {
        let Request::Attack { .. } = request else { return None };
        let keys = Symmetry::ALL.map(|symmetry| Key::of_image(position, symmetry, self.search.attacker));
        let work = self.work.lock();
        let known = |(key, symmetry)| Some((work.graph.strategy_at(key)?.clone(), symmetry));
        let (strategy, symmetry) = keys.into_iter().zip(Symmetry::ALL).find_map(known)?;
        drop(work);
        Some(Discovery::Won(strategy.reflected(symmetry.inverse(), position.size())))
    }

    /// Waits while all that is worth doing is being done. None once the search is over.
    fn take_job(&self) -> Option<Job> {
        let mut work = self.work.lock();
        while work.graph.result(self.root).is_none()
            && work.failure.is_none()
            && self.shared.control.poll().is_ok()
        {
            work.graph.is_changed = false;
            if let Some(job) =
                work.graph.next_job(self.root, self.search.position.turn() == self.search.attacker)
            {
                work.busy_threads += 1;
                return Some(job);
            }
            match (work.graph.is_changed, work.busy_threads) {
                (true, _) => {}
                // The rest is for other shards.
                (false, 0) => break,
                (false, _) => self.job_ended.wait(&mut work),
            }
        }
        None
    }

    fn finish_job(&self, job: &Job, discovery: Discovery) {
        let control = self.shared.control;
        let mut work = self.work.lock();
        work.busy_threads -= 1;
        self.job_ended.notify_all();
        if control.poll().is_err() {
            return;
        }
        if let (Some(journal), Discovery::Attacks(attacks)) = (&mut work.journal, &discovery) {
            journal.add_attacks(job.key, attacks);
        }
        work.graph.record(job.key, discovery);
        let (mut key, mut mover, mut above) = (self.root, self.search.position.turn(), Vec::new());
        for &mv in &job.line {
            above.push(key);
            (key, mover) = (key.after(mv, mover), !mover);
        }
        above.into_iter().rev().for_each(|key| work.graph.refresh(key));
        if work.graph.nodes.len() >= work.next_pruning {
            work.prune(self.root, self.search.max_positions);
        }

        if control.elapsed() >= work.next_report {
            work.next_report = control.elapsed() + REPORT_INTERVAL;
            work.save();
            let work_left = work.graph.cost(self.root).unwrap_or(0.0);
            let (answered, replies) = work.graph.answered_replies(self.root);
            (self.search.progress)(ProofProgress {
                won_positions: work.graph.wins,
                nodes: control.nodes(),
                work_left,
                line: &job.line,
                answered: &answered,
                replies,
            });
        }
    }
}
