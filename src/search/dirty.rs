//! Which lines of a table have been written, so that a short search can be forgotten in a short time.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::Bits;
use crate::cpu::LineArray;

/// A set of line numbers, as a bitmap of two levels.
pub struct DirtyLines {
    /// A bit for each line, in words of 64.
    words: LineArray,
    /// A bit for each of those words that is not zero.
    summary: Vec<AtomicU64>,
}

impl DirtyLines {
    pub fn new(lines: usize) -> io::Result<DirtyLines> {
        let words = lines.div_ceil(64);
        Ok(DirtyLines {
            words: LineArray::zeroed(words.div_ceil(8))?,
            summary: (0..words.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
        })
    }

    /// A line that is dirty already costs one read, so threads seldom contend.
    #[inline(always)]
    pub fn insert(&self, line: usize) {
        let (index, bit) = (line / 64, 1 << (line % 64));
        let word = &self.words[index / 8].0[index % 8];
        if word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) == 0 {
            self.summary[index / 64].fetch_or(1 << (index % 64), Relaxed);
        }
    }

    /// Hands over each line's number, and empties the set.
    pub fn drain(&mut self, mut visit: impl FnMut(usize)) {
        for (group, summary) in self.summary.iter_mut().enumerate() {
            for index in take_bits(summary).map(|bit| 64 * group + bit) {
                let word = &mut self.words[index / 8].0[index % 8];
                take_bits(word).for_each(|bit| visit(64 * index + bit));
            }
        }
    }
}

fn take_bits(word: &mut AtomicU64) -> impl Iterator<Item = usize> + use<> {
    Bits(std::mem::take(word.get_mut())).map(|bit| bit as usize)
}
