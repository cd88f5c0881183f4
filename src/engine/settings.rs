//! How much of the machine an engine may use.

use crate::cpu::Backend;

pub const MAX_THREADS: usize = 256;
pub const MAX_HASH_MEGABYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub threads: usize,
    pub hash_bytes: usize,
    pub backend: Backend,
    /// `hash_bytes` is all the memory that there is, so the engine holds one set of tables at a time.
    pub has_memory_limit: bool,
}

impl Settings {
    /// The program, its pattern tables and the main threads' stacks, with room to spare.
    const FIXED_BYTES: usize = 18 << 20;
    /// A thread's private table, board and used stack.
    const THREAD_BYTES: usize = 2 << 20;

    /// Unless its size is given, the table has 32 MB for each thread, from 64 to 2048 MB.
    pub fn new(threads: usize, hash_megabytes: Option<usize>) -> Settings {
        let megabytes = hash_megabytes.unwrap_or(threads.saturating_mul(32).clamp(64, 2048));
        Settings {
            threads,
            hash_bytes: megabytes.saturating_mul(1 << 20),
            backend: Backend::detect(),
            has_memory_limit: false,
        }
    }

    /// These settings, cut down until the whole process fits in `bytes`.
    pub fn within_memory(self, bytes: usize) -> Settings {
        let spare = bytes.saturating_sub(Settings::FIXED_BYTES);
        let threads = self.threads.min(spare / 2 / Settings::THREAD_BYTES).max(1);
        let hash_bytes = self.hash_bytes.min(spare.saturating_sub(threads * Settings::THREAD_BYTES));
        Settings { threads, hash_bytes, has_memory_limit: true, ..self }
    }

    /// For each of `engines` that run side by side.
    pub fn divided(self, engines: usize) -> Settings {
        Settings { threads: self.threads / engines, hash_bytes: self.hash_bytes / engines, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memory_limit_shrinks_the_table_and_then_the_threads() {
        let wanted = Settings::new(8, Some(256));
        let fitted = |megabytes: usize| {
            let settings = wanted.within_memory(megabytes << 20);
            (settings.threads, settings.hash_bytes >> 20)
        };
        assert_eq!([350, 70, 26, 1].map(fitted), [(8, 256), (8, 36), (2, 4), (1, 0)]);
    }
}
