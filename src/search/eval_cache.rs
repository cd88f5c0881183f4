//! Each thread's memory of static evaluations, which saves most of the work at a leaf that was seen before.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::storage::Region;
use crate::base::Score;
use crate::cpu::{CacheLine, prefetch};

const QUIET: u64 = 1 << 16;
const KEY_SHIFT: u32 = 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cached {
    pub static_eval: Score,
    /// A search of the mover's forcing moves, in a game that has one, has found no win.
    pub is_quiet: bool,
}

#[derive(Clone, Copy)]
pub struct EvalCache<'a>(pub Region<'a>);

impl EvalCache<'_> {
    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.0.line(hash));
    }

    #[inline(always)]
    pub fn get(self, hash: u64) -> Option<Cached> {
        let word = slot(self.0.line(hash), hash).load(Relaxed);
        let cached = Cached { static_eval: Score::new((word as i16).into()), is_quiet: word & QUIET != 0 };
        (word >> KEY_SHIFT == key(hash)).then_some(cached)
    }

    #[inline(always)]
    pub fn put(self, hash: u64, cached: Cached) {
        slot(self.0.line_to_write(hash), hash).store(pack(hash, cached), Relaxed);
    }

    /// The entry may outlast a clearing of the tables. That suits only a search that a hit speeds up and never
    /// changes, with a `hash` that covers all that the evaluation depends on.
    #[inline(always)]
    pub fn put_lasting(self, hash: u64, static_eval: Score) {
        slot(self.0.line(hash), hash).store(pack(hash, Cached { static_eval, is_quiet: false }), Relaxed);
    }
}

#[inline(always)]
fn pack(hash: u64, cached: Cached) -> u64 {
    let flag = if cached.is_quiet { QUIET } else { 0 };
    key(hash) << KEY_SHIFT | flag | u64::from(cached.static_eval.points() as u16)
}

#[inline(always)]
fn slot(line: &CacheLine, hash: u64) -> &AtomicU64 {
    &line.0[hash as usize % line.0.len()]
}

/// Never zero, which is an empty slot's key and the empty board's hash.
#[inline(always)]
fn key(hash: u64) -> u64 {
    hash & u64::MAX >> KEY_SHIFT | 1
}
