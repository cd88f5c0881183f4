//! Several engines that work side by side, each on a job of its own.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::assets::Assets;
use super::core::Engine;
use super::settings::Settings;
use crate::cpu::Instant;
use crate::search::threads::{self, STACK_BYTES};
use crate::search::{HEADROOM_BYTES, check_room, halve_on_failure};

/// While one job holds up the rest, so many results may wait behind it.
const MAX_WAITING: usize = 4096;
/// A run of jobs doubles, up to this length, for as long as it takes less than this time.
const MAX_RUN: usize = 64;
const QUICK_RUN: Duration = Duration::from_millis(10);

pub struct Pool {
    engines: Vec<Engine>,
    /// The most jobs that an engine takes at a time.
    max_run: usize,
}

/// The results on their way to `take`.
struct Outbox<R, F, E> {
    waiting: BTreeMap<usize, R>,
    taken: usize,
    take: F,
    outcome: Result<(), E>,
}

impl<R, F: FnMut(R) -> Result<(), E>, E> Outbox<R, F, E> {
    fn post(&mut self, number: usize, result: R) {
        self.waiting.insert(number, result);
        while self.outcome.is_ok()
            && let Some(next) = self.waiting.remove(&self.taken)
        {
            self.taken += 1;
            self.outcome = (self.take)(next);
        }
    }
}

impl Pool {
    /// `count` engines, each with these `settings`. Where memory is short there are fewer engines, not smaller
    /// tables, since a table's size can change an answer.
    pub fn new(count: usize, settings: Settings, assets: &Assets) -> Pool {
        let stacks = STACK_BYTES.saturating_mul(2 * settings.threads + 1);
        let bytes_each =
            settings.hash_bytes.saturating_mul(2).saturating_add(stacks).saturating_add(HEADROOM_BYTES);
        let fit = |count: usize| check_room(bytes_each.saturating_mul(count)).map(|()| count);
        let count = halve_on_failure("engines", count.max(1), fit).unwrap_or(1);
        Pool { engines: (0..count).map(|_| Engine::new(settings, assets.clone())).collect(), max_run: 1 }
    }

    /// Lets each engine take a run of jobs at a time, while they are quick. Neighbouring positions of a game share
    /// cached evaluations, which is worth an eighth of a shallow search. The jobs must never wait for input.
    pub fn reading_ahead(self) -> Pool {
        Pool { max_run: MAX_RUN, ..self }
    }

    /// Does `work` on each job, and hands the results to `take` in the jobs' order, each as soon as it can.
    /// An error from `take` ends the run once the jobs under way are done.
    ///
    /// `jobs` may wait for input: that holds up no result. The engines' own threads call `jobs` and `take`, since
    /// waking one more thread would cost a tenth of a short search.
    pub fn run<J, R: Send, E: Send>(
        &mut self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut Engine, J) -> R + Sync,
        take: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let jobs = Mutex::new(jobs.fuse().enumerate());
        let outbox = Mutex::new(Outbox { waiting: BTreeMap::new(), taken: 0, take, outcome: Ok(()) });
        let (has_failed, has_room) = (AtomicBool::new(false), Condvar::new());
        let next_run = |length: usize| -> Vec<(usize, J)> {
            let mut jobs = jobs.lock();
            if has_failed.load(Relaxed) { Vec::new() } else { jobs.by_ref().take(length).collect() }
        };
        let max_run = self.max_run;
        threads::each_on_its_own(&mut self.engines, |engine| {
            let mut run_length = 1;
            loop {
                let run = next_run(run_length);
                if run.is_empty() {
                    return;
                }
                let began = Instant::now();
                for (number, job) in run {
                    let result = work(engine, job);
                    let mut outbox = outbox.lock();
                    outbox.post(number, result);
                    has_room.notify_all();
                    if outbox.outcome.is_err() {
                        has_failed.store(true, Relaxed);
                        return;
                    }
                }
                run_length = if began.elapsed() < QUICK_RUN { (2 * run_length).min(max_run) } else { 1 };
                has_room.wait_while(&mut outbox.lock(), |outbox| {
                    outbox.outcome.is_ok() && outbox.waiting.len() >= MAX_WAITING
                });
            }
        });
        outbox.into_inner().outcome
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    fn pool(count: usize) -> Pool {
        let settings = Settings::new(1, Some(0));
        Pool::new(count, settings, &Assets::default())
    }

    #[test]
    fn results_come_in_order_until_one_is_refused() {
        for mut pool in [pool(1), pool(4), pool(4).reading_ahead()] {
            let mut taken = Vec::new();
            let take = |number| {
                taken.push(number);
                if number == 20_000 { Err("enough") } else { Ok(()) }
            };
            assert_eq!(pool.run(0.., |_, number| number, take), Err("enough"));
            assert!(taken.into_iter().eq(0..=20_000));
        }
    }

    #[test]
    fn a_job_may_wait_for_the_result_before_it() {
        let (sender, jobs) = channel();
        sender.send(0).unwrap();
        let mut last = 0;
        let reply = |number| {
            last = number;
            sender.send(number + 1)
        };
        pool(3).run(jobs.into_iter().take(100), |_, number| number, reply).unwrap();
        assert_eq!(last, 99);
    }
}
