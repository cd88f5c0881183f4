//! The fixed block of memory behind a transposition table. Each game lays out the lines its own way.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use super::dirty::DirtyLines;
use crate::cpu::{CacheLine, LineArray};

const MIN_BYTES: usize = 1 << 16;
const LINES_PER_HUGE_PAGE: usize = (2 << 20) / size_of::<CacheLine>();

pub struct Storage {
    lines: LineArray,
    dirty: DirtyLines,
    generation: AtomicU8,
    /// So many huge pages at the start are known to be in memory.
    warm_pages: AtomicUsize,
}

impl Storage {
    /// An empty table.
    pub fn new(bytes: usize) -> io::Result<Storage> {
        let count = bytes.max(MIN_BYTES) / size_of::<CacheLine>();
        Ok(Storage {
            lines: LineArray::zeroed(count)?,
            dirty: DirtyLines::new(count)?,
            generation: AtomicU8::new(0),
            warm_pages: AtomicUsize::new(0),
        })
    }

    /// Makes the table as it was when new. Only the lines that were written cost any time.
    pub fn clear(&mut self) {
        self.dirty.drain(|index| self.lines[index] = CacheLine::default());
        *self.generation.get_mut() = 0;
    }

    pub fn is_warm(&self) -> bool {
        (self.warm_pages.load(Relaxed) + 1) * LINES_PER_HUGE_PAGE >= self.lines.len()
    }

    /// Has the system supply the huge pages, one at a time while `may_go_on`. Threads may share the work.
    ///
    /// Each takes up to milliseconds, and a search would meet dozens before it first looked at the clock.
    pub fn warm_up(&self, may_go_on: impl Fn() -> bool) {
        while !self.is_warm() && may_go_on() {
            let page = self.warm_pages.fetch_add(1, Relaxed);
            if let Some(line) = self.lines.get(page * LINES_PER_HUGE_PAGE) {
                // A write that changes nothing: for a read the system would only lend its page of zeros.
                let _ = line.0[0].compare_exchange(0, 0, Relaxed, Relaxed);
            }
        }
    }

    pub fn whole(&self) -> Region<'_> {
        self.region(0..self.lines.len())
    }

    /// A part of the table, for one of several layouts that share it.
    pub(super) fn eighths(&self, range: Range<usize>) -> Region<'_> {
        let eighth = self.lines.len() / 8;
        self.region(range.start * eighth..range.end * eighth)
    }

    fn region(&self, lines: Range<usize>) -> Region<'_> {
        let generation = self.generation.load(Relaxed);
        Region { first: lines.start, lines: &self.lines[lines], dirty: &self.dirty, generation }
    }

    /// Starts a new generation, so that the entries of earlier searches can be replaced first.
    pub fn begin_search(&self) {
        self.generation.fetch_add(1, Relaxed);
    }
}

#[derive(Clone, Copy)]
pub struct Region<'a> {
    lines: &'a [CacheLine],
    /// The index of its first line in the storage.
    first: usize,
    dirty: &'a DirtyLines,
    generation: u8,
}

impl<'a> Region<'a> {
    /// The hash's high bits choose the line. The low ones are free to serve as a key.
    #[inline(always)]
    fn index(&self, hash: u64) -> usize {
        if usize::BITS == 32 {
            // The same, in halves. There a product of 128 bits is a call.
            let (high, low, lines) = (hash >> 32, hash & u64::from(u32::MAX), self.lines.len() as u64);
            return ((high * lines + ((low * lines) >> 32)) >> 32) as usize;
        }
        ((u128::from(hash) * self.lines.len() as u128) >> 64) as usize
    }

    /// For reading. [`Storage::clear`] may miss what is written here.
    #[inline(always)]
    pub fn line(&self, hash: u64) -> &'a CacheLine {
        &self.lines[self.index(hash)]
    }

    #[inline(always)]
    pub fn line_to_write(&self, hash: u64) -> &'a CacheLine {
        let index = self.index(hash);
        self.dirty.insert(self.first + index);
        &self.lines[index]
    }

    pub fn at_most(self, bytes: usize) -> Region<'a> {
        Region { lines: &self.lines[..self.lines.len().min(bytes / size_of::<CacheLine>())], ..self }
    }

    /// Counts searches, wrapping.
    #[inline(always)]
    pub fn generation(&self) -> u8 {
        self.generation
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clearing_leaves_nothing_that_any_region_wrote() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut storage = Storage::new(1_234_567).unwrap();
        for writes in [1, 100, 100_000, 10] {
            for _ in 0..writes {
                let start = rng.usize(..8);
                let region = if rng.bool() { storage.whole() } else { storage.eighths(start..start + 1) };
                region.line_to_write(rng.u64(..)).0[rng.usize(..8)].store(1, Relaxed);
            }
            storage.clear();
            assert!(storage.lines.iter().flat_map(|line| &line.0).all(|word| word.load(Relaxed) == 0));
        }
    }
}
