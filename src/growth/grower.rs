//! Rounds of searches on several engines, each saved as it ends.

use std::sync::Mutex;
use std::sync::mpsc::channel;

use super::frontier::Plan;
use super::job::Job;
use crate::book::{Book, BookError};
use crate::engine::{Engine, Knowledge, ResourceError, Settings};
use crate::search::{Limits, StopSignal};

/// Finding a round's searches means walking the book, so a round has one for so many positions walked.
const VISITS_PER_JOB: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum GrowthError {
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(transparent)]
    Resources(#[from] ResourceError),
}

pub struct Growth<'a> {
    pub book: &'a Book,
    pub plan: Plan,
    /// For each search.
    pub limits: Limits,
    pub stop: StopSignal,
    /// Hears of each search that has been saved.
    pub advance: &'a dyn Fn(),
}

impl Growth<'_> {
    /// Makes so many searches, or as many as there are, and then mends what they have put in doubt. Returns
    /// how many it made.
    pub fn run(
        &self,
        searches: usize,
        settings: Settings,
        knowledge: &Knowledge,
    ) -> Result<usize, GrowthError> {
        let engine = |_| Engine::new(settings.divided(settings.threads), knowledge.clone());
        let mut engines: Vec<Engine> = (0..settings.threads).map(engine).collect();
        let (mut done, mut round_size) = (0, engines.len());
        // A lost position could be mended for ever, as one move after another turns out to lose.
        let most = searches.saturating_add(searches / 4 + 8);
        while !self.stop.is_raised() && done < most {
            let jobs = self.book.snapshot(|| self.plan.next_jobs(self.book, round_size))?;
            round_size = (jobs.visited / VISITS_PER_JOB).max(engines.len());
            let mut round = jobs.repairs;
            round.truncate(most - done);
            let room = searches.saturating_sub(done + round.len());
            round.extend(jobs.wanted.into_iter().take(room));
            if round.is_empty() {
                break;
            }
            done += self.run_round(round, &mut engines)?;
        }
        Ok(done)
    }

    fn run_round(&self, jobs: Vec<Job>, engines: &mut [Engine]) -> Result<usize, GrowthError> {
        let jobs = &Mutex::new(jobs.into_iter());
        let (stop, limits) = (&self.stop, self.limits);
        std::thread::scope(|scope| {
            let (sender, finished) = channel();
            for engine in engines {
                let sender = sender.clone();
                let work = move || {
                    while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
                        if stop.is_raised() || sender.send(job.run(engine, limits, stop)).is_err() {
                            return;
                        }
                    }
                };
                std::thread::Builder::new().spawn_scoped(scope, work).map_err(ResourceError::from)?;
            }
            drop(sender);

            let mut saved = 0;
            for expansion in finished {
                let Some(expansion) = expansion? else { continue };
                let mut edit = self.book.edit()?;
                edit.add_expansion(&expansion)?;
                edit.commit()?;
                saved += 1;
                (self.advance)();
            }
            Ok(saved)
        })
    }
}
