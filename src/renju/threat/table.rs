//! The prover's shared table: four entries of two words to a cache line.
//!
//! The first word is the whole key xor the second, so an entry torn by two writers matches no key.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cpu::{CacheLine, prefetch};
use crate::renju::cell::Cell;
use crate::search::Region;

const NUMBER_BITS: u32 = 22;
/// The largest number of an open node.
pub const HUGE: u32 = (1 << NUMBER_BITS) - 1;
const GENERATIONS: u8 = 32;

/// What is known of a node, for the attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeState {
    /// A five within `plies`. `best` wins, or resists longest.
    Won { plies: u32, best: Cell },
    /// `best` is the defence that holds, if the defender is to move.
    Failed { best: Cell },
    /// Estimates of the work to prove it and to disprove it, from 1 to [`HUGE`].
    Open { proof: u32, disproof: u32 },
}

impl NodeState {
    pub const FAILED: NodeState = NodeState::Failed { best: Cell::PASS };

    /// Before its numbers are guessed.
    pub const UNSEEN: NodeState = NodeState::Open { proof: 0, disproof: 0 };

    pub fn is_open(self) -> bool {
        matches!(self, NodeState::Open { .. })
    }

    fn pack(self) -> u64 {
        let (first, second, best) = match self {
            NodeState::Won { plies, best } => (0, plies, best),
            NodeState::Failed { best } => (HUGE, 0, best),
            NodeState::Open { proof, disproof } => (proof, disproof, Cell::PASS),
        };
        u64::from(first) | u64::from(second) << NUMBER_BITS | (best.index() as u64) << (2 * NUMBER_BITS)
    }

    fn unpack(word: u64) -> NodeState {
        let best = Cell::from_index((word >> (2 * NUMBER_BITS)) as usize % 1024);
        match (word as u32 & HUGE, (word >> NUMBER_BITS) as u32 & HUGE) {
            (0, plies) => NodeState::Won { plies, best },
            (_, 0) => NodeState::Failed { best },
            (proof, disproof) => NodeState::Open { proof, disproof },
        }
    }
}

/// Above the state: five bits for the logarithm of the work done, and five for the generation.
const WORK_SHIFT: u32 = 54;
const GENERATION_SHIFT: u32 = 59;

#[inline(always)]
fn work_in(data: u64) -> u64 {
    data >> WORK_SHIFT & 31
}

/// Of a line's entries, the one for which this is lowest is replaced.
#[inline(always)]
fn keep_priority(data: u64, generation: u8) -> i64 {
    if data == 0 {
        return i64::MIN;
    }
    let age = generation.wrapping_sub((data >> GENERATION_SHIFT) as u8) % GENERATIONS;
    // A win is needed again to play it out or write it down.
    let is_won = matches!(NodeState::unpack(data), NodeState::Won { .. });
    work_in(data) as i64 + 8 * i64::from(is_won) - 2 * i64::from(age)
}

#[derive(Clone, Copy)]
pub struct ProofTable<'a>(pub Region<'a>);

/// Each slot with its key and data. The data of an empty one is 0.
#[inline(always)]
fn slots(line: &CacheLine) -> impl Iterator<Item = (&[AtomicU64; 2], u64, u64)> {
    line.0.as_chunks().0.iter().map(|slot: &[AtomicU64; 2]| {
        let data = slot[1].load(Relaxed);
        (slot, slot[0].load(Relaxed) ^ data, data)
    })
}

impl ProofTable<'_> {
    #[inline(always)]
    pub fn prefetch(self, key: u64) {
        prefetch(self.0.line(key));
    }

    #[inline(always)]
    pub fn probe(self, key: u64) -> Option<NodeState> {
        slots(self.0.line(key))
            .find(|&(_, found, data)| found == key && data != 0)
            .map(|(.., data)| NodeState::unpack(data))
    }

    /// `work` is the number of nodes that were expanded to learn `state`.
    pub fn store(self, key: u64, state: NodeState, work: u64) {
        let generation = self.0.generation();
        let mut work = u64::from(work.max(1).ilog2().min(31));
        let mut victim = None;
        let mut lowest_priority = i64::MAX;
        for (slot, found, data) in slots(self.0.line_to_write(key)) {
            if found == key && data != 0 {
                if state.is_open() && !NodeState::unpack(data).is_open() {
                    return;
                }
                victim = Some(slot);
                work = work.max(work_in(data));
                break;
            }
            let priority = keep_priority(data, generation);
            if priority < lowest_priority {
                victim = Some(slot);
                lowest_priority = priority;
            }
        }
        let data =
            state.pack() | work << WORK_SHIFT | u64::from(generation % GENERATIONS) << GENERATION_SHIFT;
        if let Some([check, stored]) = victim {
            check.store(key ^ data, Relaxed);
            stored.store(data, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Storage;

    #[test]
    fn states_come_back_whole_and_a_result_is_never_reopened() {
        let storage = Storage::new(0).unwrap();
        let (table, best) = (ProofTable(storage.whole()), Cell::from_index(858));
        let open = NodeState::Open { proof: HUGE, disproof: 1 };
        let states = [open, NodeState::Won { plies: 481, best }, NodeState::Failed { best }];
        assert_eq!(table.probe(0), None);
        for (key, state) in (0..).zip(states) {
            table.store(key, state, u64::MAX);
            table.store(key, open, 0);
        }
        assert_eq!([0, 1, 2].map(|key| table.probe(key)), states.map(Some));
    }
}
