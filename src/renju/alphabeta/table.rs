//! The transposition table, keyed by Zobrist hash and shared by all threads: eight one-word entries to a cache line.
//!
//! A word is written whole, so it cannot tear. Its 22-bit key lets through a rare false hit, which play
//! can bear: stored moves are checked before use, and no proof rests on this table.

use std::sync::atomic::Ordering::Relaxed;

use crate::base::Score;
use crate::cpu::prefetch;
use crate::renju::cell::Cell;
use crate::search::{Depth, Region, Window};

const KEY_MASK: u64 = (1 << 22) - 1;
const GENERATIONS: u8 = 32;
/// Depth is kept in steps of so many eighths of a ply, so that it fits a byte.
const DEPTH_STEP: i32 = 2;
/// A bound does not replace this search's entry for the same position if it is shallower by more than this.
const MAX_REPLACED_DEPTH_LEAD: Depth = Depth::from_plies(3);
/// The entry of least depth is replaced first. Each search since it was written counts as this much less depth.
const AGE_COST: Depth = Depth::from_plies(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// What a search in `window` has shown by returning `score`.
    pub fn of(score: Score, window: Window) -> Bound {
        match score {
            _ if score >= window.beta => Bound::Lower,
            _ if score > window.alpha => Bound::Exact,
            _ => Bound::Upper,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// [`Cell::PASS`] if no move is known.
    pub best: Cell,
    pub score: Score,
    pub depth: Depth,
    pub bound: Bound,
}

impl Entry {
    /// The score, if it puts a search to `depth` outside `window`. A win or a loss holds at any depth.
    pub fn cutoff(self, depth: Depth, window: Window) -> Option<Score> {
        let is_deep = self.depth >= depth;
        let fails_high =
            self.score >= window.beta && self.bound != Bound::Upper && (is_deep || self.score.is_win());
        let fails_low =
            self.score <= window.alpha && self.bound != Bound::Lower && (is_deep || self.score.is_loss());
        (fails_high || fails_low).then_some(self.score)
    }

    /// The stored score, where it shows that `static_eval` is wrong.
    pub fn refine(self, static_eval: Score) -> Score {
        match self.bound {
            _ if self.score.is_decided() => static_eval,
            Bound::Upper => static_eval.min(self.score),
            Bound::Lower => static_eval.max(self.score),
            Bound::Exact => self.score,
        }
    }

    /// Key, move, score, depth, bound and generation, from the low bits up.
    fn pack(self, hash: u64, generation: u8) -> u64 {
        let steps = ((self.depth.eighths() + 1) / DEPTH_STEP).clamp(0, 255);
        hash & KEY_MASK
            | (self.best.index() as u64) << 22
            | u64::from(self.score.points() as u16) << 32
            | (steps as u64) << 48
            | (self.bound as u64) << 56
            | u64::from(generation % GENERATIONS) << 59
    }

    fn unpack(word: u64) -> Option<Entry> {
        let bounds = [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)];
        Some(Entry {
            bound: bounds[(word >> 56) as usize % 4]?,
            best: Cell::from_index((word as u32 >> 22) as usize),
            score: Score::new(((word >> 32) as i16).into()),
            depth: Depth::from_eighths(DEPTH_STEP * i32::from((word >> 48) as u8)),
        })
    }
}

#[derive(Clone, Copy)]
pub struct TranspositionTable<'a>(pub Region<'a>);

impl TranspositionTable<'_> {
    pub fn prefetch(self, hash: u64) {
        prefetch(self.0.line(hash));
    }

    pub fn probe(self, hash: u64) -> Option<Entry> {
        let mut words = self.0.line(hash).0.iter().map(|slot| slot.load(Relaxed));
        Entry::unpack(words.find(|word| (word ^ hash) & KEY_MASK == 0)?)
    }

    pub fn store(self, hash: u64, mut entry: Entry) {
        let slots = &self.0.line_to_write(hash).0;
        let generation = self.0.generation();
        let (mut victim, mut least_worth) = (&slots[0], i32::MAX);
        for slot in slots {
            let word = slot.load(Relaxed);
            let Some(old) = Entry::unpack(word) else {
                victim = slot;
                break;
            };
            let age = generation.wrapping_sub((word >> 59) as u8) % GENERATIONS;
            if (word ^ hash) & KEY_MASK == 0 {
                if age == 0
                    && entry.bound != Bound::Exact
                    && old.depth - entry.depth > MAX_REPLACED_DEPTH_LEAD
                    && !entry.score.is_decided()
                {
                    return;
                }
                if entry.best == Cell::PASS {
                    entry.best = old.best;
                }
                victim = slot;
                break;
            }
            let worth = old.depth.eighths() - AGE_COST.eighths() * i32::from(age);
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        victim.store(entry.pack(hash, generation), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Storage;

    #[test]
    fn a_full_line_gives_up_its_shallowest_entry() {
        let storage = Storage::new(0).unwrap();
        let table = TranspositionTable(storage.whole());
        let entry = |depth| Entry {
            best: Cell::from_index(858),
            score: Score::loss_in(10),
            depth: Depth::from_plies(depth),
            bound: Bound::Lower,
        };
        for key in (1..=8).rev().chain([9]) {
            table.store(key, entry(5 * key as i32));
        }
        assert_eq!(table.probe(1), None);
        assert!((2..=9).all(|key| table.probe(key) == Some(entry(5 * key as i32))));
    }
}
