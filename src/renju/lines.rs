//! The stones, stored once along each direction so that any window of a line is one shift away.

use super::cell::{Cell, Direction, GRID, REACH};
use super::pattern::{Patterns, Shape, Window};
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

/// The empty points within reach in some [`Lines::surroundings`], each as the bit where its window starts.
#[inline(always)]
pub fn empty_neighbours(surroundings: u64) -> u64 {
    const LOW_BITS: u64 = 0x15_5555 & !(1 << (2 * REACH));
    let window = surroundings >> (2 * REACH);
    !(window | window >> 1) & LOW_BITS
}

impl Lines {
    pub fn new(rule: Rule, size: u8) -> Lines {
        let mut lines = Lines { words: [[u64::MAX; _]; 4], patterns: Patterns::of(rule), rule, size };
        Point::all(size).for_each(|point| lines.flip_bits(Cell::at(point), Window::WALL));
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
        self.flip_bits(cell, Window::code(color));
    }

    #[inline(always)]
    fn code(&self, cell: Cell) -> u32 {
        (self.words[Direction::Row as usize][cell.y()] >> (2 * cell.x())) as u32 & 3
    }

    /// False for stones and for the margin alike.
    #[inline(always)]
    pub fn is_empty(&self, cell: Cell) -> bool {
        self.code(cell) == Window::EMPTY
    }

    pub fn stone(&self, cell: Cell) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.code(cell) == Window::code(color))
    }

    /// The line through a cell of the board, turned so that the window of the cell `n` steps further on
    /// starts at bit `2 * (REACH + n)`.
    #[inline(always)]
    pub fn surroundings(&self, cell: Cell, direction: Direction) -> u64 {
        let (line, place) = locate(cell, direction);
        self.words[direction as usize][line].rotate_right((2 * (place + GRID - 2 * REACH)) as u32)
    }

    #[inline(always)]
    pub fn window(&self, cell: Cell, direction: Direction) -> Window {
        Window((self.surroundings(cell, direction) >> (2 * REACH)) as u32)
    }

    /// What a stone of `color` on `cell`, there already or not, makes along one line.
    #[inline(always)]
    pub fn shape(&self, cell: Cell, color: Color, direction: Direction) -> Shape {
        self.patterns.shape(self.window(cell, direction), color)
    }

    /// The shapes of all four directions, a nibble each.
    #[inline(always)]
    pub fn shapes(&self, cell: Cell, color: Color) -> u16 {
        let mut shapes = 0;
        for direction in Direction::ALL {
            let both = self.patterns.both_shapes(self.window(cell, direction));
            shapes |= u16::from(both >> (4 * color.index()) & 15) << (4 * direction as usize);
        }
        shapes
    }

    /// Whether a stone of `color` on `cell`, there already or not, is part of a winning run.
    pub fn makes_five(&self, cell: Cell, color: Color) -> bool {
        Direction::ALL.into_iter().any(|line| self.shape(cell, color, line) == Shape::Five)
    }
}
