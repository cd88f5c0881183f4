//! The tables that searches run in, and what the threads of one search share.

use std::io;

use super::control::{Control, Limits, StopSignal};
use super::memory::{check_room, halve_on_failure};
use super::storage::Storage;
use super::threads::{self, Threads};

/// Each thread's private table: no larger than a second-level cache.
const SCRATCH_BYTES: usize = 512 << 10;
/// Of the table for timed searches until the real one is warm: less than a huge page.
const STAND_IN_BYTES: usize = 1 << 20;

/// The entries that one search can leave for the next.
pub struct Tables {
    storage: Storage,
    stand_in: Storage,
    scratch: Vec<Storage>,
}

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub storage: &'a Storage,
    pub control: &'a Control,
    scratch: &'a [Storage],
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
    pub(super) fn scratch(self) -> &'a Storage {
        match self.scratch {
            [only] => only,
            each => &each[threads::current_index().expect("searches run inside the pool")],
        }
    }
}

/// Runs `searches` on the calling thread alone, with empty tables and no limits.
pub fn with_own_tables<R>(table_bytes: usize, searches: impl FnOnce(Shared) -> R) -> io::Result<R> {
    let (storage, scratch) = (Storage::new(table_bytes)?, [Storage::new(SCRATCH_BYTES)?]);
    let control = Control::new(Limits::default(), StopSignal::default());
    Ok(searches(Shared { storage: &storage, control: &control, scratch: &scratch }))
}

impl Tables {
    /// Empty tables. The shared one is smaller than `table_bytes` if the system will not give that much.
    pub fn new(threads: &Threads, table_bytes: usize) -> io::Result<Tables> {
        let scratch = (0..threads.count()).map(|_| Storage::new(SCRATCH_BYTES)).collect::<io::Result<_>>()?;
        let stand_in = Storage::new(STAND_IN_BYTES)?;
        let storage = halve_on_failure("bytes of table", table_bytes, |bytes| {
            check_room(bytes)?;
            Storage::new(bytes)
        })?;
        Ok(Tables { storage, stand_in, scratch })
    }

    /// The next search goes just as it would in new tables.
    pub fn clear(&mut self) {
        self.storage.clear();
        self.stand_in.clear();
        self.scratch.iter_mut().for_each(Storage::clear);
    }

    /// `threads` must be those that the tables were made for.
    pub fn run<R: Send>(
        &mut self,
        threads: &Threads,
        control: &Control,
        search: impl FnOnce(Shared) -> R + Send,
    ) -> R {
        threads.install(|| {
            let is_ready = || !control.is_timed() || self.storage.is_warm();
            if !is_ready() {
                // A page lies in the memory of the socket that first touches it.
                threads::on_each(threads.count(), || self.storage.warm_up(|| control.is_early()));
            }
            let storage = if is_ready() { &self.storage } else { &self.stand_in };
            storage.begin_search();
            search(Shared { storage, control, scratch: &self.scratch })
        })
    }
}

/// Threads with their tables, for tests that have no engine.
#[cfg(test)]
pub struct TestTables(Threads, Tables);

#[cfg(test)]
impl TestTables {
    pub fn new(threads: usize, table_bytes: usize) -> io::Result<TestTables> {
        let threads = Threads::start(threads)?;
        let tables = Tables::new(&threads, table_bytes)?;
        Ok(TestTables(threads, tables))
    }

    pub fn run<R: Send>(&mut self, control: &Control, search: impl FnOnce(Shared) -> R + Send) -> R {
        self.1.run(&self.0, control, search)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_search_with_no_time_to_warm_the_table_leaves_it_alone() {
        let mut tables = TestTables::new(1, 16 << 20).unwrap();
        let mut visit = |seconds: Option<u64>| {
            let limits = seconds.map(|seconds| Limits::default().or_time(Duration::from_secs(seconds)));
            let control = Control::new(limits.unwrap_or_default(), StopSignal::default());
            tables.run(&control, |shared| shared.storage.whole().line_to_write(0).0[0].fetch_add(1, Relaxed))
        };
        // Each visit reports how many came to the same table before it.
        assert_eq!([None, None, Some(0), Some(3600), Some(0)].map(&mut visit), [0, 1, 0, 2, 3]);
    }
}
