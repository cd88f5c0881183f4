//! Sharing out work among threads.

use std::io;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::STACK_BYTES;
use crate::search::memory::{check_room, halve_on_failure};

pub struct Threads(Option<ThreadPool>);

impl Threads {
    /// `count` threads, or fewer if the system will not start that many.
    pub fn start(count: usize) -> io::Result<Threads> {
        halve_on_failure("threads", count, |count| Ok(Threads((count > 1).then(|| pool(count)).transpose()?)))
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work` where the functions of this module can share it out.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

fn pool(count: usize) -> io::Result<ThreadPool> {
    // The stacks must leave as much again for the tables.
    check_room(STACK_BYTES.saturating_mul(2 * count))?;
    let mut started = Vec::new();
    let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
        started.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run())?);
        Ok(())
    });
    builder.build().map_err(|error| {
        // The system can start others only once these have ended.
        started.into_iter().for_each(|thread| drop(thread.join()));
        io::Error::other(error)
    })
}

/// The calling thread's number in its pool, if it is in one.
pub fn current_index() -> Option<usize> {
    rayon::current_thread_index()
}

/// Runs `work` once on each of the pool's `threads`.
pub fn on_each(threads: usize, work: impl Fn() + Sync) {
    if threads == 1 {
        return work();
    }
    rayon::broadcast(|_| work());
}

/// Runs `lead` on the calling thread and `help` on each of the other `threads`, and waits for all.
pub fn with_helpers<R>(threads: usize, help: impl Fn() + Sync, lead: impl FnOnce() -> R) -> R {
    if threads == 1 {
        return lead();
    }
    rayon::in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| help());
        }
        lead()
    })
}

/// Maps `items` in order: on all threads of the pool, or outside one on the calling thread.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    match current_index() {
        Some(_) => items.par_iter().map(work).collect(),
        None => items.iter().map(work).collect(),
    }
}

/// Like [`map`], but it ends at an error, and each thread works with a copy of `state`.
pub fn try_for_each_with<T: Sync, S: Clone + Send, E: Send>(
    items: &[T],
    mut state: S,
    work: impl Fn(&mut S, &T) -> Result<(), E> + Sync + Send,
) -> Result<(), E> {
    match current_index() {
        Some(_) => items.par_iter().try_for_each_with(state, work),
        None => items.iter().try_for_each(|item| work(&mut state, item)),
    }
}

/// Runs `work` on each of `workers` at once, the first on the calling thread. Those for which the system will
/// not start a thread are left out, so the workers must take their jobs from one queue.
pub fn each_on_its_own<W: Send>(workers: &mut [W], work: impl Fn(&mut W) + Sync) {
    let Some((first, others)) = workers.split_first_mut() else { return };
    std::thread::scope(|scope| {
        for worker in others {
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(error) = builder.spawn_scoped(scope, || work(worker)) {
                log::warn!("cannot start another thread: {error}");
                break;
            }
        }
        work(first);
    });
}
