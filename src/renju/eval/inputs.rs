//! What the network is told of a position besides its lines, in the search and the trainer alike.

use crate::renju::board::Board;
use crate::renju::cell::{Cell, Direction, REACH};
use crate::renju::point::Threat;

const FLAGGED: [Threat; 6] =
    [Threat::DoubleThree, Threat::Foul, Threat::Four, Threat::FourPlus, Threat::FourThree, Threat::OpenFour];
pub const FLAGS: usize = 2 * FLAGGED.len();

pub const REGIONS: usize = 9;
/// Corners, edges and the centre. Regions of a kind share their weights.
pub const REGION_KINDS: usize = 3;
pub const KIND_OF_REGION: [usize; REGIONS] = [0, 1, 0, 1, 2, 1, 0, 1, 0];

/// Distances along an axis are told apart up to this.
const FARTHEST: usize = 6;
pub const NEARNESS_PLACES: usize = nearness(FARTHEST, FARTHEST) + 1;

/// Whether there is a point for each kind of threat, first the mover's and then the enemy's.
#[inline(always)]
pub fn flags(board: &Board) -> u64 {
    let mut flags = 0;
    for (index, threat) in FLAGGED.into_iter().enumerate() {
        flags |= u64::from(board.has(board.turn(), threat)) << index;
        flags |= u64::from(board.has(!board.turn(), threat)) << (FLAGGED.len() + index);
    }
    flags
}

/// The board is cut in three along each axis, with the outer thirds alike.
#[inline(always)]
pub fn region(cell: Cell, size: u8) -> usize {
    let size = usize::from(size);
    let outer = (size + 1) / 3;
    let third =
        |place: usize| usize::from(place >= REACH + outer) + usize::from(place >= REACH + size - outer);
    3 * third(cell.y()) + third(cell.x())
}

/// The neighbours that share a side with `cell`, and those that share a corner.
#[inline(always)]
pub fn rings(cell: Cell) -> [[Cell; 4]; 2] {
    use Direction::*;
    [
        [cell.step(Row, -1), cell.step(Row, 1), cell.step(Column, -1), cell.step(Column, 1)],
        [cell.step(Rising, -1), cell.step(Rising, 1), cell.step(Falling, -1), cell.step(Falling, 1)],
    ]
}

/// Numbers the distances along the two axes, in either order.
#[inline(always)]
pub const fn nearness(dx: usize, dy: usize) -> usize {
    const fn capped(distance: usize) -> usize {
        if distance < FARTHEST { distance } else { FARTHEST }
    }
    let (longer, shorter) = if dx > dy { (capped(dx), capped(dy)) } else { (capped(dy), capped(dx)) };
    longer * (longer + 1) / 2 + shorter
}
