//! The alpha-beta search's shared table: eight one-word entries to a cache line.
//!
//! A word is written whole, so it cannot tear. Its 22-bit key lets through a rare false hit, which play
//! can bear: stored moves are checked before use, and no proof rests on this table.

use std::sync::atomic::Ordering::Relaxed;

use super::cell::Cell;
use crate::cpu::prefetch;
use crate::search::Region;

const KEY_MASK: u64 = (1 << 22) - 1;
const GENERATIONS: u8 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// [`Cell::PASS`] if no move is known.
    pub best: Cell,
    pub score: i16,
    pub depth: u8,
    pub bound: Bound,
}

impl Entry {
    /// Key, move, score, depth, bound and generation, from the low bits up.
    fn pack(self, hash: u64, generation: u8) -> u64 {
        hash & KEY_MASK
            | (self.best.index() as u64) << 22
            | u64::from(self.score as u16) << 32
            | u64::from(self.depth) << 48
            | (self.bound as u64) << 56
            | u64::from(generation % GENERATIONS) << 58
    }

    fn unpack(word: u64) -> Option<Entry> {
        let bound =
            [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)][(word >> 56) as usize % 4]?;
        let best = Cell::from_index((word as u32 >> 22) as usize);
        Some(Entry { best, score: (word >> 32) as i16, depth: (word >> 48) as u8, bound })
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a>(pub Region<'a>);

impl Table<'_> {
    pub fn prefetch(self, hash: u64) {
        prefetch(self.0.line(hash));
    }

    pub fn probe(self, hash: u64) -> Option<Entry> {
        let mut words = self.0.line(hash).0.iter().map(|slot| slot.load(Relaxed));
        Entry::unpack(words.find(|word| (word ^ hash) & KEY_MASK == 0)?)
    }

    pub fn store(self, hash: u64, mut entry: Entry) {
        let slots = &self.0.line(hash).0;
        let generation = self.0.generation();
        let (mut victim, mut least_worth) = (&slots[0], i32::MAX);
        for slot in slots {
            let word = slot.load(Relaxed);
            let Some(old) = Entry::unpack(word) else {
                victim = slot;
                break;
            };
            let age = generation.wrapping_sub((word >> 58) as u8) % GENERATIONS;
            if (word ^ hash) & KEY_MASK == 0 {
                if age == 0 && entry.bound != Bound::Exact && old.depth.saturating_sub(entry.depth) > 12 {
                    return;
                }
                if entry.best == Cell::PASS {
                    entry.best = old.best;
                }
                victim = slot;
                break;
            }
            let worth = i32::from(old.depth) - 16 * i32::from(age);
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
        let table = Table(storage.eighths(0..8));
        let entry = |depth| Entry { best: Cell::from_index(858), score: -29_990, depth, bound: Bound::Lower };
        for key in (1..=8).rev().chain([9]) {
            table.store(key, entry(20 * key as u8));
        }
        assert_eq!(table.probe(1), None);
        assert!((2..=9).all(|key| table.probe(key) == Some(entry(20 * key as u8))));
    }
}
