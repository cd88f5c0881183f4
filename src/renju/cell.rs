//! Points as indices into a 32x32 grid, whose margin lets any line be followed without a bounds test.

use std::ops::BitAnd;

use crate::base::{Bits, Move, Point};

pub const GRID: usize = 32;
pub const CELLS: usize = GRID * GRID;
/// How far along a line a stone can matter: a five reaches four points, and its ends one more.
pub const REACH: usize = 5;
pub const MAX_POINTS: usize = (GRID - 2 * REACH) * (GRID - 2 * REACH);
pub const OFFSETS: [i32; 2 * REACH] = [-1, 1, -2, 2, -3, 3, -4, 4, -5, 5];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Row,
    Column,
    Rising,
    Falling,
}

impl Direction {
    pub const ALL: [Direction; 4] =
        [Direction::Row, Direction::Column, Direction::Rising, Direction::Falling];

    /// Unlike a loop, this is always unrolled, so that each direction's steps are constants.
    #[inline(always)]
    pub fn for_each(mut visit: impl FnMut(Direction)) {
        visit(Direction::Row);
        visit(Direction::Column);
        visit(Direction::Rising);
        visit(Direction::Falling);
    }

    #[inline(always)]
    pub fn is_diagonal(self) -> bool {
        matches!(self, Direction::Rising | Direction::Falling)
    }

    #[inline(always)]
    const fn stride(self) -> i32 {
        // A reference, or the table would be written to the stack at each use.
        const STRIDES: &[i32; 4] = &[1, GRID as i32, GRID as i32 + 1, 1 - GRID as i32];
        STRIDES[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u16);

impl Cell {
    /// A corner of the margin, where no stone can stand.
    pub const PASS: Cell = Cell(0);

    pub const fn at(point: Point) -> Cell {
        Cell::from_index((point.y as usize + REACH) * GRID + point.x as usize + REACH)
    }

    #[inline(always)]
    pub const fn from_index(index: usize) -> Cell {
        Cell(index as u16)
    }

    pub fn from_move(mv: Move) -> Cell {
        mv.point().map_or(Cell::PASS, Cell::at)
    }

    pub fn to_move(self) -> Move {
        match self {
            Cell::PASS => Move::Pass,
            _ => Move::Place(Point::new((self.x() - REACH) as u8, (self.y() - REACH) as u8)),
        }
    }

    /// Masked, so that array look-ups need no bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % CELLS
    }

    #[inline(always)]
    pub const fn x(self) -> usize {
        self.index() % GRID
    }

    #[inline(always)]
    pub const fn y(self) -> usize {
        self.index() / GRID
    }

    #[inline(always)]
    pub const fn step(self, direction: Direction, distance: i32) -> Cell {
        Cell((self.0 as i32 + direction.stride() * distance) as u16)
    }

    /// Whether `other` is this cell, or lies on a line within [`REACH`].
    #[inline(always)]
    pub fn sees(self, other: Cell) -> bool {
        static BY_DIFFERENCE: [bool; 2 * CELLS] = {
            let (mut sees, mut index) = ([false; 2 * CELLS], 0);
            while index < 4 * (2 * REACH + 1) {
                let difference = Direction::ALL[index % 4].stride() * ((index / 4) as i32 - REACH as i32);
                sees[(CELLS as i32 + difference) as usize] = true;
                index += 1;
            }
            sees
        };
        BY_DIFFERENCE[CELLS + other.index() - self.index()]
    }

    /// The direction and signed distance to `other`, if it lies on a line within [`REACH`].
    #[inline(always)]
    pub fn offset_to(self, other: Cell) -> Option<(Direction, i32)> {
        let (dx, dy) = (other.x() as i32 - self.x() as i32, other.y() as i32 - self.y() as i32);
        let offset = match (dx, dy) {
            (_, 0) => (Direction::Row, dx),
            (0, _) => (Direction::Column, dy),
            _ if dx == dy => (Direction::Rising, dx),
            _ if dx == -dy => (Direction::Falling, dx),
            _ => return None,
        };
        (offset.1.abs() <= REACH as i32).then_some(offset)
    }
}

/// A set of cells, one word to a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellSet(pub [u32; GRID]);

impl CellSet {
    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell) {
        self.0[cell.y()] ^= 1 << cell.x();
    }

    /// Has no branch to mispredict.
    #[inline(always)]
    pub fn toggle_if(&mut self, cell: Cell, condition: bool) {
        self.0[cell.y()] ^= u32::from(condition) << cell.x();
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.y()] |= 1 << cell.x();
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.y()] >> cell.x() & 1 == 1
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        let used_rows = (0..GRID).fold(0, |used, y| used | u32::from(self.0[y] != 0) << y);
        Bits(used_rows.into()).flat_map(|y| {
            Bits(self.0[y as usize % GRID].into())
                .map(move |x| Cell::from_index(y as usize * GRID + x as usize))
        })
    }
}

impl BitAnd for CellSet {
    type Output = CellSet;

    fn bitand(self, other: CellSet) -> CellSet {
        CellSet(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}
