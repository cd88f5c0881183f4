//! The fixed block of memory behind a transposition table. Each game lays out the lines its own way.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use crate::cpu::{CacheLine, LineArray};

const SMALLEST_BYTES: usize = 1 << 16;
const LINES_PER_HUGE_PAGE: usize = (2 << 20) / size_of::<CacheLine>();

pub struct Storage {
    lines: LineArray,
    generation: AtomicU8,
    /// So many huge pages at the start are known to be in memory.
    warm_pages: AtomicUsize,
}

impl Storage {
    /// An empty table of `bytes`, or a smaller one if the system will not give that much.
    pub fn new(bytes: usize) -> io::Result<Storage> {
        let mut bytes = bytes.max(SMALLEST_BYTES);
        loop {
            match LineArray::zeroed(bytes / size_of::<CacheLine>()) {
                Ok(lines) => {
                    return Ok(Storage {
                        lines,
                        generation: AtomicU8::new(0),
                        warm_pages: AtomicUsize::new(0),
                    });
                }
                Err(error) if bytes <= SMALLEST_BYTES => return Err(error),
                Err(error) => log::warn!("no memory for a table of {bytes} bytes ({error}); halving it"),
            }
            bytes /= 2;
        }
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

    #[inline(always)]
    pub fn line(&self, hash: u64) -> &CacheLine {
        line_for(&self.lines, hash)
    }

    /// A part of the table, for one of several layouts that share it.
    pub fn eighths(&self, range: Range<usize>) -> Region<'_> {
        let eighth = self.lines.len() / 8;
        Region { lines: &self.lines[range.start * eighth..range.end * eighth], generation: self.generation() }
    }

    /// Counts searches, wrapping, so that entries left by earlier ones can be replaced first.
    #[inline(always)]
    pub fn generation(&self) -> u8 {
        self.generation.load(Relaxed)
    }

    pub fn begin_search(&self) {
        self.generation.fetch_add(1, Relaxed);
    }
}

#[derive(Clone, Copy)]
pub struct Region<'a> {
    lines: &'a [CacheLine],
    generation: u8,
}

impl<'a> Region<'a> {
    #[inline(always)]
    pub fn line(self, hash: u64) -> &'a CacheLine {
        line_for(self.lines, hash)
    }

    pub fn at_most(self, bytes: usize) -> Region<'a> {
        Region { lines: &self.lines[..self.lines.len().min(bytes / size_of::<CacheLine>())], ..self }
    }

    pub fn generation(self) -> u8 {
        self.generation
    }
}

/// Chosen by the hash's high bits; the low ones are free to serve as a key.
#[inline(always)]
fn line_for(lines: &[CacheLine], hash: u64) -> &CacheLine {
    &lines[((u128::from(hash) * lines.len() as u128) >> 64) as usize]
}
