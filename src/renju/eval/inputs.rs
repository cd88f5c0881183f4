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

/// A ray is the points along a line up to so far, on either side.
pub const RAY_REACH: usize = 3;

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

/// What is at a place of a grid whose rows are `ROW` apart, the sum over the places that share
/// a side with it, and the sum over those that share a corner.
#[inline(always)]
pub fn rings<T: Copy, const ROW: usize>(grid: &[T], place: usize, plus: impl Fn(T, &T) -> T) -> [T; 3] {
    // Within a window around the place, each neighbour has a constant index.
    let window = &grid[place - ROW - 1..][..2 * ROW + 3];
    let above_and_below = plus(window[1], &window[2 * ROW + 1]);
    let beside = plus(window[ROW], &window[ROW + 2]);
    let upper_corners = plus(window[0], &window[2]);
    let lower_corners = plus(window[2 * ROW], &window[2 * ROW + 2]);
    [window[ROW + 1], plus(above_and_below, &beside), plus(upper_corners, &lower_corners)]
}

/// The places of a ray's points, in a grid whose rows are `ROW` apart.
#[inline(always)]
pub fn ray<const ROW: usize>(place: usize, direction: Direction) -> [usize; 2 * RAY_REACH] {
    let step = [1, ROW, ROW + 1, ROW - 1][direction as usize];
    let mut places = [0; _];
    for distance in 1..=RAY_REACH {
        places[2 * distance - 2] = place - distance * step;
        places[2 * distance - 1] = place + distance * step;
    }
    places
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
