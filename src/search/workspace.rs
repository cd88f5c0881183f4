//! The threads and memory that searches run in.

use std::any::Any;
use std::io;
use std::sync::Mutex;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::control::{Control, Limits, StopSignal};
use super::storage::Storage;
use crate::cpu::spare_address_space;

/// Each thread's private table: no larger than a second-level cache.
const SCRATCH_BYTES: usize = 512 << 10;
/// Of the table for timed searches until the real one is warm: less than a huge page.
const STAND_IN_BYTES: usize = 1 << 20;
/// Reserved, not committed. A thread that waits for another may nest further jobs on its own stack.
const STACK_BYTES: usize = 32 << 20;
/// All that a thread reserves: its stack, its private table, and its share of the rest.
const THREAD_BYTES: usize = STACK_BYTES + (3 << 20);
/// Where memory is short, threads and tables leave this much for the weights and the search's own needs.
const HEADROOM_BYTES: usize = 16 << 20;

/// A thread pool, which lasts, and tables, which come and go.
pub struct Workspace {
    pool: ThreadPool,
    tables: Option<Tables>,
}

struct Tables {
    storage: Storage,
    stand_in: Storage,
    scratch: Vec<Storage>,
    kept: Kept,
}

/// What one search leaves for the next, beside its entries.
type Kept = Mutex<Option<Box<dyn Any + Send>>>;

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub storage: &'a Storage,
    pub control: &'a Control,
    scratch: &'a [Storage],
    kept: &'a Kept,
}

impl<'a> Shared<'a> {
    pub fn threads(self) -> usize {
        self.scratch.len()
    }

    /// The same tables under other limits.
    pub fn under(self, control: &'a Control) -> Shared<'a> {
        Shared { control, ..self }
    }

    /// For a search that the calling thread makes alone, beside others in the same table.
    pub fn for_this_thread(self) -> Shared<'a> {
        Shared { scratch: std::slice::from_ref(self.scratch()), ..self }
    }

    /// The calling thread's private table, which no other thread may be given.
    pub fn scratch(self) -> &'a Storage {
        match self.scratch {
            [only] => only,
            each => &each[rayon::current_thread_index().expect("searches run inside the pool")],
        }
    }

    /// Leaves `value` for a later search. It goes when the tables do.
    pub fn keep<T: Any + Send>(self, value: T) {
        *self.kept.lock().expect("nothing panics under this lock") = Some(Box::new(value));
    }

    pub fn take_kept<T: Any>(self) -> Option<Box<T>> {
        self.kept.lock().expect("nothing panics under this lock").take()?.downcast().ok()
    }
}

/// Runs `searches` on the calling thread alone, with empty tables and no limits.
pub fn with_own_tables<R>(table_bytes: usize, searches: impl FnOnce(Shared) -> R) -> io::Result<R> {
    let (storage, scratch) = (Storage::new(table_bytes)?, [Storage::new(SCRATCH_BYTES)?]);
    let control = Control::new(Limits::default(), StopSignal::default());
    Ok(searches(Shared { storage: &storage, control: &control, scratch: &scratch, kept: &Kept::default() }))
}

/// Of `threads` threads, or fewer if the system will not start that many.
fn start_pool(threads: usize) -> io::Result<ThreadPool> {
    let mut started = Vec::new();
    let pool = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
        started.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run())?);
        Ok(())
    });
    match pool.build() {
        Err(error) if threads > 1 => {
            log::warn!("cannot start {threads} threads ({error}); halving them");
            // Their stacks are free only once they have ended.
            started.into_iter().for_each(|thread| drop(thread.join()));
            start_pool(threads / 2)
        }
        pool => pool.map_err(io::Error::other),
    }
}

/// The threads and the table's size, with the costlier halved until `copies` of both fit the address space.
pub fn fit_address_space(mut threads: usize, mut table_bytes: usize, copies: usize) -> (usize, usize) {
    let Some(spare) = spare_address_space() else { return (threads, table_bytes) };
    let room = (spare / copies).saturating_sub(HEADROOM_BYTES);
    let wanted_threads = threads;
    while table_bytes > 0 && table_bytes.saturating_add(threads * THREAD_BYTES) > room {
        if threads > 1 && threads * THREAD_BYTES >= table_bytes {
            threads /= 2;
        } else {
            table_bytes /= 2;
        }
    }
    if threads < wanted_threads {
        log::warn!("no memory for {wanted_threads} threads; using {threads}");
    }
    (threads, table_bytes)
}

impl Workspace {
    /// With empty tables.
    #[cfg(test)]
    pub fn new(threads: usize, table_bytes: usize) -> io::Result<Workspace> {
        let mut workspace = Workspace::without_tables(threads, table_bytes)?;
        workspace.make_tables(table_bytes)?;
        Ok(workspace)
    }

    /// Starts the threads: fewer if they would leave no room for a table of `table_bytes`.
    pub fn without_tables(threads: usize, table_bytes: usize) -> io::Result<Workspace> {
        let (threads, _) = fit_address_space(threads, table_bytes, 1);
        Ok(Workspace { pool: start_pool(threads)?, tables: None })
    }

    pub fn clear_tables(&mut self) {
        self.tables = None;
    }

    /// Replaces any tables with empty ones: smaller, if the system will not give `table_bytes`.
    pub fn make_tables(&mut self, table_bytes: usize) -> io::Result<()> {
        self.clear_tables();
        let mut scratch = Vec::new();
        for _ in 0..self.pool.current_num_threads() {
            scratch.push(Storage::new(SCRATCH_BYTES)?);
        }
        let stand_in = Storage::new(STAND_IN_BYTES)?;
        let room = spare_address_space().unwrap_or(usize::MAX).saturating_sub(HEADROOM_BYTES);
        if room < table_bytes {
            log::warn!("no memory for a table of {table_bytes} bytes; using {room}");
        }
        let storage = Storage::new(table_bytes.min(room))?;
        self.tables = Some(Tables { storage, stand_in, scratch, kept: Kept::default() });
        Ok(())
    }

    /// The tables must have been made.
    pub fn run<R: Send>(&mut self, control: &Control, search: impl FnOnce(Shared) -> R + Send) -> R {
        let tables = self.tables.as_ref().expect("the tables are made before a search");
        if control.is_timed() && !tables.storage.is_warm() {
            // A page lies in the memory of the socket that first touches it.
            self.pool.broadcast(|_| tables.storage.warm_up(|| control.is_early()));
        }
        let is_ready = !control.is_timed() || tables.storage.is_warm();
        let storage = if is_ready { &tables.storage } else { &tables.stand_in };
        storage.begin_search();
        let shared = Shared { storage, control, scratch: &tables.scratch, kept: &tables.kept };
        self.pool.install(|| search(shared))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_search_with_no_time_to_warm_the_table_leaves_it_alone() {
        let mut workspace = Workspace::new(1, 16 << 20).unwrap();
        let mut visit = |seconds: Option<u64>| {
            let limits = seconds.map(|seconds| Limits::default().or_time(Duration::from_secs(seconds)));
            let control = Control::new(limits.unwrap_or_default(), StopSignal::default());
            workspace.run(&control, |shared| shared.storage.line(0).0[0].fetch_add(1, Relaxed))
        };
        // Each visit reports how many came to the same table before it.
        assert_eq!([None, None, Some(0), Some(3600), Some(0)].map(&mut visit), [0, 1, 0, 2, 3]);
    }

    #[test]
    fn what_is_kept_lasts_as_long_as_the_tables() {
        let control = Control::new(Limits::default(), StopSignal::default());
        let mut workspace = Workspace::new(1, 1 << 20).unwrap();
        workspace.run(&control, |shared| shared.keep(7));
        assert_eq!(workspace.run(&control, |shared| shared.take_kept()), Some(Box::new(7)));
        workspace.run(&control, |shared| shared.keep(8));
        workspace.make_tables(1 << 20).unwrap();
        assert_eq!(workspace.run(&control, |shared| shared.take_kept::<i32>()), None);
    }
}
