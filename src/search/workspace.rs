//! The threads and memory that searches run in.

use std::io;

use super::{Control, Limits, StopSignal, Storage};

/// Each thread's private table: small enough to stay in the second-level cache.
const SCRATCH_BYTES: usize = 256 << 10;
/// Reserved, not committed. A thread that waits for another may nest further jobs on its own stack.
const STACK_BYTES: usize = 32 << 20;

pub struct Workspace {
    pool: rayon::ThreadPool,
    storage: Storage,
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

    /// The calling thread's private table, which no other thread may be given.
    pub fn scratch(self) -> &'a Storage {
        match self.scratch {
            [only] => only,
            each => &each[rayon::current_thread_index().expect("searches run inside the pool")],
        }
    }
}

/// Runs `searches` on the calling thread alone, with empty tables and no limits.
pub fn with_own_tables<R>(table_bytes: usize, searches: impl FnOnce(Shared) -> R) -> io::Result<R> {
    let (storage, scratch) = (Storage::new(table_bytes)?, [Storage::new(SCRATCH_BYTES)?]);
    let control = Control::new(Limits::default(), StopSignal::default());
    Ok(searches(Shared { storage: &storage, control: &control, scratch: &scratch }))
}

impl Workspace {
    /// With empty tables.
    pub fn new(threads: usize, table_bytes: usize) -> io::Result<Workspace> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(io::Error::other)?;
        let scratch =
            (0..pool.current_num_threads()).map(|_| Storage::new(SCRATCH_BYTES)).collect::<Result<_, _>>()?;
        Ok(Workspace { pool, scratch, storage: Storage::new(table_bytes)? })
    }

    pub fn run<R: Send>(&mut self, control: &Control, search: impl FnOnce(Shared) -> R + Send) -> R {
        self.storage.begin_search();
        let shared = Shared { storage: &self.storage, control, scratch: &self.scratch };
        self.pool.install(|| search(shared))
    }
}
