//! Each thread's memory of static evaluations, which saves most of the work at a leaf that was seen before.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::storage::Region;
use crate::cpu::{CacheLine, prefetch};

/// An entry is one word: a value of so many `BITS`, under as much of the hash as fits.
#[derive(Clone, Copy)]
pub struct EvalCache<'a, const BITS: u32>(pub Region<'a>);

impl<const BITS: u32> EvalCache<'_, BITS> {
    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.0.line(hash));
    }

    #[inline(always)]
    pub fn get(self, hash: u64) -> Option<u64> {
        let value = slot(self.0.line(hash), hash).load(Relaxed) ^ Self::key(hash);
        (value >> BITS == 0).then_some(value)
    }

    #[inline(always)]
    pub fn put(self, hash: u64, value: u64) {
        slot(self.0.line_to_write(hash), hash).store(Self::key(hash) | value, Relaxed);
    }

    /// The entry may outlast a clearing of the tables. That suits only a search that a hit speeds up and never
    /// changes, with a `hash` that covers all that the evaluation depends on.
    #[inline(always)]
    pub fn put_lasting(self, hash: u64, value: u64) {
        slot(self.0.line(hash), hash).store(Self::key(hash) | value, Relaxed);
    }

    /// Never zero, which is an empty slot's key and the empty board's hash.
    #[inline(always)]
    fn key(hash: u64) -> u64 {
        (hash | 1) << BITS
    }
}

#[inline(always)]
fn slot(line: &CacheLine, hash: u64) -> &AtomicU64 {
    &line.0[hash as usize % line.0.len()]
}
