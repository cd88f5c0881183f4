//! The whole search: threads take jobs from one graph until its root is decided, and the proof is then checked.

use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::graph::Graph;
use super::job::{Cost, Finding, Job, Key};
use super::journal::{Journal, JournalError};
use super::strategies::Strategies;
use super::worker::{Adviser, Worker};
use crate::base::{Color, Move, Shard};
use crate::renju::board::Board;
use crate::renju::eval::Player;
use crate::renju::proof::{Flaw, FullProof, check};
use crate::renju::threat::{Prover, ProverTables, Verdict};
use crate::renju::{Position, Rule};
use crate::search::{Shared, StopSignal};

/// How often the journal is written and the progress told.
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct FullQuestion {
    pub attacker: Color,
    /// The folder that keeps the work.
    pub state: Option<PathBuf>,
    pub shard: Shard,
}

/// How far a search has come.
pub struct Status<'a> {
    pub won_positions: u64,
    pub nodes: u64,
    /// A guess, in seconds of one core.
    pub work_left: Cost,
    /// To the position that was looked at last.
    pub line: &'a [Move],
}

pub struct FullSolution {
    pub verdict: Verdict,
    pub proof: Option<FullProof>,
    pub nodes: u64,
    pub elapsed: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum FullError {
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("the proof that was found fails its check, {0}; try again without --state")]
    Flawed(Flaw),
}

/// What the threads change.
struct Work<'a> {
    graph: Graph<'a>,
    journal: Option<Journal>,
    failure: Option<JournalError>,
    busy_threads: usize,
    next_report: Duration,
}

struct Search<'a> {
    shared: Shared<'a>,
    position: &'a Position,
    attacker: Color,
    root: Key,
    work: Mutex<Work<'a>>,
    /// A job has ended.
    bell: Condvar,
    progress: &'a (dyn Fn(Status) + Sync),
}

/// Searches on the current thread pool. The rule must not be caro. Checking the proof is outside the limits.
pub fn solve_fully(
    shared: Shared,
    player: Player,
    position: &Position,
    question: &FullQuestion,
    (adviser, progress): (Adviser, &(dyn Fn(Status) + Sync)),
    stop: &StopSignal,
) -> Result<FullSolution, FullError> {
    let (attacker, strategies) = (question.attacker, &Strategies::default());
    let mut graph = Graph::new(attacker, position.rule() == Rule::Renju, question.shard, strategies);
    let journal = question.state.as_deref().map(|folder| Journal::open(folder, &mut graph)).transpose()?;
    let work =
        Mutex::new(Work { graph, journal, failure: None, busy_threads: 0, next_report: Duration::ZERO });
    let root = Key::of(position, attacker);
    let search = Search { shared, position, attacker, root, work, bell: Condvar::new(), progress };
    crate::search::threads::on_each(shared.threads(), || {
        // The playing search has its own prover in this part of the table, so each profits from the other.
        let tables = ProverTables::new(shared.storage.eighths(6..7), shared.storage.eighths(7..8), 1);
        let prover = Prover::new(Board::new(position), player, &tables, shared.control);
        search.serve(Worker {
            shared: shared.for_this_thread(),
            player,
            prover,
            attacker,
            strategies,
            adviser,
            stop,
        });
    });

    let mut work = search.work.into_inner().unwrap_or_else(PoisonError::into_inner);
    work.save();
    if let Some(failure) = work.failure {
        return Err(failure.into());
    }
    let (mut verdict, mut proof) = (Verdict::Unknown, None);
    match work.graph.result(root) {
        None => {}
        Some(None) => verdict = Verdict::None,
        Some(Some(strategy)) => {
            let found = FullProof { position: position.clone(), attacker, strategy };
            match check(&found, stop) {
                Ok(()) => (verdict, proof) = (Verdict::Win(found.plies()), Some(found)),
                Err(_) if stop.is_raised() => {}
                Err(flaw) => return Err(FullError::Flawed(flaw)),
            }
        }
    }
    Ok(FullSolution { verdict, proof, nodes: shared.control.nodes(), elapsed: shared.control.elapsed() })
}

impl Work<'_> {
    fn save(&mut self) {
        let news = std::mem::take(&mut self.graph.news);
        let Some(journal) = &mut self.journal else { return };
        news.iter().for_each(|(key, strategy)| journal.add_win(*key, strategy));
        if let Err(failure) = journal.flush() {
            (self.failure, self.journal) = (Some(failure), None);
        }
    }
}

impl<'a> Search<'a> {
    fn lock(&self) -> MutexGuard<'_, Work<'a>> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, mut worker: Worker) {
        while let Some(job) = self.take_job() {
            let position = job.line.iter().try_fold(self.position.clone(), |position, &mv| match mv {
                Move::Pass => Ok(position.with_turn(self.attacker)),
                _ => position.after(mv),
            });
            // Only a journal from elsewhere could name an illegal attack.
            let finding = position.map_or(Finding::Lost, |position| worker.work(&position, &job.task));
            self.finish_job(&job, finding);
        }
        // Whatever ends one thread's search ends that of the others.
        self.shared.control.halt();
        self.bell.notify_all();
    }

    /// Waits while all that is worth doing is being done. None once the search is over.
    fn take_job(&self) -> Option<Job> {
        let mut work = self.lock();
        while work.graph.result(self.root).is_none()
            && work.failure.is_none()
            && self.shared.control.poll().is_ok()
        {
            work.graph.is_changed = false;
            if let Some(job) = work.graph.next_job(self.root, self.position.turn() == self.attacker) {
                work.busy_threads += 1;
                return Some(job);
            }
            match (work.graph.is_changed, work.busy_threads) {
                (true, _) => {}
                // The rest is for other shards.
                (false, 0) => break,
                (false, _) => work = self.bell.wait(work).unwrap_or_else(PoisonError::into_inner),
            }
        }
        None
    }

    fn finish_job(&self, job: &Job, finding: Finding) {
        let control = self.shared.control;
        let mut work = self.lock();
        work.busy_threads -= 1;
        self.bell.notify_all();
        if control.poll().is_err() {
            return;
        }
        if let (Some(journal), Finding::Attacks(attacks)) = (&mut work.journal, &finding) {
            journal.add_attacks(job.key, attacks);
        }
        work.graph.record(job.key, finding);
        let (mut key, mut mover, mut above) = (self.root, self.position.turn(), Vec::new());
        for &mv in &job.line {
            above.push(key);
            (key, mover) = (key.after(mv, mover), !mover);
        }
        above.into_iter().rev().for_each(|key| work.graph.refresh(key));

        if control.elapsed() >= work.next_report {
            work.next_report = control.elapsed() + REPORT_INTERVAL;
            work.save();
            let work_left = work.graph.cost(self.root).unwrap_or(0.0);
            (self.progress)(Status {
                won_positions: work.graph.wins,
                nodes: control.nodes(),
                work_left,
                line: &job.line,
            });
        }
    }
}
