//! Moves as numbers, and sets of them as bits.

use crate::base::{Move, Point};
use crate::library::variant::Variant;

impl Variant {
    /// The number of actions: one for each point, and the pass.
    pub fn action_count(self) -> usize {
        usize::from(self.size()).pow(2) + 1
    }

    /// A move's number, row by row from a1. The pass comes after the last point. `None` off the board.
    pub fn action_of(self, mv: Move) -> Option<usize> {
        match mv {
            Move::Place(point) => point.fits(self.size()).then(|| action_at(point, self.size())),
            Move::Pass => Some(self.action_count() - 1),
        }
    }

    /// The move with this number, if there is one.
    pub fn move_of(self, action: usize) -> Option<Move> {
        (action < self.action_count()).then(|| move_at(action, self.size()))
    }
}

pub fn action_at(point: Point, size: u8) -> usize {
    usize::from(point.y) * usize::from(size) + usize::from(point.x)
}

/// `action` must be one of the board's.
pub fn move_at(action: usize, size: u8) -> Move {
    let (action, width) = (action as u16, u16::from(size));
    let point = Point::new((action % width) as u8, (action / width) as u8);
    if point.y == size { Move::Pass } else { Move::Place(point) }
}

/// For each byte, its bits from the lowest up.
static BITS_OF_BYTE: [[bool; 8]; 256] = {
    let mut table = [[false; 8]; 256];
    let mut index = 0;
    while index < 8 * 256 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte][bit] = byte >> bit & 1 == 1;
        index += 1;
    }
    table
};

/// A bit for each action.
#[derive(Clone, Copy)]
pub struct ActionSet<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> ActionSet<WORDS> {
    pub const EMPTY: Self = ActionSet([0; WORDS]);

    pub fn contains(&self, action: usize) -> bool {
        self.0.get(action / 64).is_some_and(|word| word >> (action % 64) & 1 == 1)
    }

    pub fn insert(&mut self, action: usize) {
        self.0[action / 64] |= 1 << (action % 64);
    }

    pub fn remove(&mut self, action: usize) {
        self.0[action / 64] &= !(1 << (action % 64));
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The member with `rank` lower members. The set must have more members than that.
    pub fn nth(&self, mut rank: usize) -> usize {
        let mut index = 0;
        while rank >= self.0[index].count_ones() as usize {
            rank -= self.0[index].count_ones() as usize;
            index += 1;
        }
        let mut word = self.0[index];
        for _ in 0..rank {
            word &= word - 1;
        }
        64 * index + word.trailing_zeros() as usize
    }

    /// Writes a 1 for each member and a 0 for each other action, as far as `cells` reaches.
    pub fn unpack<T: From<bool> + Copy>(&self, cells: &mut [T]) {
        let byte = |index: usize| {
            let bits = (self.0[index / 8] >> (8 * (index % 8))) as u8;
            BITS_OF_BYTE[usize::from(bits)].map(T::from)
        };
        let (chunks, rest) = cells.as_chunks_mut::<8>();
        for (index, chunk) in chunks.iter_mut().enumerate() {
            *chunk = byte(index);
        }
        for (cell, bit) in rest.iter_mut().zip(byte(chunks.len())) {
            *cell = bit;
        }
    }
}
