//! The stones, stored once along each direction so that any segment of a line is one shift away.

use std::sync::OnceLock;

use super::cell::{Cell, Direction, GRID, REACH};
use super::pattern::{Patterns, Segment, Shape};
use super::rule::Rule;
use crate::base::{Color, Point};

#[derive(Clone)]
pub struct Lines {
    /// By direction and line, two bits for each point; the margin is all wall.
    words: [[u64; 2 * GRID]; 4],
    pub patterns: &'static Patterns,
    pub rule: Rule,
    pub size: u8,
}

/// Which line of a direction a cell is on, and its place along it.
#[inline(always)]
fn locate(cell: Cell, direction: Direction) -> (usize, usize) {
    let (x, y) = (cell.x(), cell.y());
    match direction {
        Direction::Row => (y, x),
        Direction::Column => (x, y),
        Direction::Rising => (x + GRID - y, x),
        Direction::Falling => (x + y, x),
    }
}

/// By the points before a segment's centre, and by those after it, the low bits of the empty ones from which a
/// colour can see the centre. Neither sees past the other's stone or the edge.
static IN_SIGHT: [[u16; 1 << (2 * REACH)]; 2] = {
    let mut in_sight = [[0; 1 << (2 * REACH)]; 2];
    let mut index = 0;
    while index < 2 << (2 * REACH) {
        let (bits, is_after) = (index / 2, index % 2 == 1);
        let (mut near, mut obstacles) = (0, Segment::EMPTY);
        while near < REACH && obstacles != Segment::WALL {
            let shift = 2 * if is_after { near } else { REACH - 1 - near };
            let code = (bits >> shift) as u32 & 3;
            in_sight[is_after as usize][bits] |= ((code == Segment::EMPTY) as u16) << shift;
            // The codes of the two colours add up to a wall's.
            obstacles |= code;
            near += 1;
        }
        index += 1;
    }
    in_sight
};

/// The empty points whose patterns depend on the middle of some [`Lines::surroundings`], each as the bit where
/// its segment starts.
#[inline(always)]
pub fn affected_points(surroundings: u64) -> u64 {
    const SIDE_BITS: usize = 2 * REACH;
    let segment = (surroundings >> SIDE_BITS) as usize;
    let before = IN_SIGHT[0][segment % (1 << SIDE_BITS)];
    let after = IN_SIGHT[1][(segment >> (SIDE_BITS + 2)) % (1 << SIDE_BITS)];
    u64::from(before) | u64::from(after) << (SIDE_BITS + 2)
}

impl Lines {
    pub fn new(rule: Rule, size: u8) -> Lines {
        static EMPTY_BOARDS: [OnceLock<[[u64; 2 * GRID]; 4]>; GRID] = [const { OnceLock::new() }; _];
        let mut lines = Lines { words: [[u64::MAX; _]; 4], patterns: Patterns::of(rule), rule, size };
        lines.words = *EMPTY_BOARDS[usize::from(size)].get_or_init(|| {
            Point::all(size).for_each(|point| lines.flip_bits(Cell::at(point), Segment::WALL));
            lines.words
        });
        lines
    }

    #[inline(always)]
    fn flip_bits(&mut self, cell: Cell, bits: u32) {
        for direction in Direction::ALL {
            let (line, place) = locate(cell, direction);
            self.words[direction as usize][line] ^= u64::from(bits) << (2 * place);
        }
    }

    /// Puts a stone on an empty cell, or lifts that same stone.
    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell, color: Color) {
        self.flip_bits(cell, Segment::code(color));
    }

    #[inline(always)]
    fn code(&self, cell: Cell) -> u32 {
        (self.words[Direction::Row as usize][cell.y()] >> (2 * cell.x())) as u32 & 3
    }

    /// False for stones and for the margin alike.
    #[inline(always)]
    pub fn is_empty(&self, cell: Cell) -> bool {
        self.code(cell) == Segment::EMPTY
    }

    pub fn stone(&self, cell: Cell) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.code(cell) == Segment::code(color))
    }

    /// The line through a cell of the board, turned so that the segment of the cell `n` steps further on
    /// starts at bit `2 * (REACH + n)`.
    #[inline(always)]
    pub fn surroundings(&self, cell: Cell, direction: Direction) -> u64 {
        let (line, place) = locate(cell, direction);
        self.words[direction as usize][line].rotate_right((2 * (place + GRID - 2 * REACH)) as u32)
    }

    #[inline(always)]
    pub fn segment(&self, cell: Cell, direction: Direction) -> Segment {
        Segment((self.surroundings(cell, direction) >> (2 * REACH)) as u32)
    }

    /// What a stone of `color` on `cell`, there already or not, makes along one line.
    #[inline(always)]
    pub fn shape(&self, cell: Cell, color: Color, direction: Direction) -> Shape {
        self.patterns.shape(self.segment(cell, direction), color)
    }

    /// The shapes of all four directions, a nibble each.
    #[inline(always)]
    pub fn shapes(&self, cell: Cell, color: Color) -> u16 {
        let mut shapes = 0;
        for direction in Direction::ALL {
            let both = self.patterns.both_shapes(self.segment(cell, direction));
            shapes |= u16::from(both >> (4 * color.index()) & 15) << (4 * direction as usize);
        }
        shapes
    }

    /// Whether a stone of `color` on `cell`, there already or not, is part of a winning run.
    pub fn makes_five(&self, cell: Cell, color: Color) -> bool {
        Direction::ALL.into_iter().any(|line| self.shape(cell, color, line) == Shape::Five)
    }
}
