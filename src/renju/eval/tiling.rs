//! The board cut into tiles of about three points by three.

use super::inputs::rings;
use crate::base::Bits;
use crate::renju::cell::{Cell, REACH};

/// The largest board has seven tiles to a row, and one empty slot parts the rows.
const STRIDE: usize = 8;
/// The farthest that a neighbour's slot is from a tile's.
const MARGIN: usize = STRIDE + 1;
/// Every tile has eight neighbours among so many slots, and those off the board stay empty.
pub const TILE_SLOTS: usize = STRIDE * STRIDE + MARGIN;

#[derive(Clone, Copy)]
pub struct Tiling {
    size: usize,
    /// Odd, so that no point is on a border between tiles and the cut is symmetric.
    across: usize,
    /// A bit for each tile's slot.
    slots: u64,
}

impl Tiling {
    pub fn new(size: u8) -> Tiling {
        let across = usize::from(size / 3) | 1;
        let slots = (0..across).map(|row| ((1 << across) - 1) << (MARGIN + STRIDE * row)).sum();
        Tiling { size: size.into(), across, slots }
    }

    #[inline(always)]
    pub fn slot(self, cell: Cell) -> usize {
        let part = |place: usize| (2 * (place - REACH) + 1) * self.across / (2 * self.size);
        MARGIN + STRIDE * part(cell.y()) + part(cell.x())
    }

    #[inline(always)]
    pub fn slots(self) -> impl Iterator<Item = usize> {
        Bits(self.slots).map(|slot| slot as usize)
    }
}

/// A tile's [`rings`].
#[inline(always)]
pub fn around<T: Copy>(tiles: &[T; TILE_SLOTS], slot: usize, plus: impl Fn(T, &T) -> T) -> [T; 3] {
    rings::<_, STRIDE>(tiles, slot, plus)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Point;
    use crate::renju::SIZES;

    #[test]
    fn every_tile_has_points_and_opposite_points_are_in_opposite_tiles() {
        for size in SIZES {
            let tiling = Tiling::new(size);
            let slot = |x, y| tiling.slot(Cell::at(Point::new(x, y)));
            let last = MARGIN * tiling.across;
            let mut used = std::collections::BTreeSet::new();
            for (x, y) in (0..size).flat_map(|x| (0..size).map(move |y| (x, y))) {
                used.insert(slot(x, y));
                assert_eq!(slot(x, y) + slot(size - 1 - x, size - 1 - y), MARGIN + last);
            }
            assert!(tiling.slots().eq(used), "{size}");
            assert!(last + MARGIN < TILE_SLOTS);
        }
    }
}
