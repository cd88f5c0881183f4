//! Finding Black's fouls after each move of a game without looking at every point.

use super::cell::{Cell, CellSet, Direction, REACH};
use super::foul::{certain_foul, foul_at};
use super::lines::{Lines, affected_points};
use super::pattern::{Segment, Shape};
use super::position::Position;
use crate::base::Color::Black;
use crate::base::{Bits, Point};

/// Keeps the empty points whose shapes may be a foul. Those change only along the lines of a new stone.
/// Whether a double three is real can change with any stone, so that is not kept.
#[derive(Clone)]
pub struct FoulTracker {
    suspects: CellSet,
}

fn is_suspect(lines: &Lines, cell: Cell) -> bool {
    let shapes = Direction::ALL.map(|direction| lines.shape(cell, Black, direction));
    certain_foul(shapes).is_some() || shapes.into_iter().filter(|shape| shape.is_open_three()).count() > 1
}

impl FoulTracker {
    /// `position` must be one of Renju.
    pub fn new(position: &Position) -> FoulTracker {
        let lines = position.lines();
        let cells = Point::all(position.size()).map(Cell::at);
        FoulTracker {
            suspects: cells.filter(|&cell| lines.is_empty(cell) && is_suspect(lines, cell)).collect(),
        }
    }

    /// Must hear of each stone, once it stands on `point` of `position`.
    pub fn follow(&mut self, position: &Position, point: Point) {
        let (lines, cell) = (position.lines(), Cell::at(point));
        self.suspects.toggle_if(cell, self.suspects.contains(cell));
        for direction in Direction::ALL {
            let line = lines.surroundings(cell, direction);
            for bit in Bits(affected_points(line)) {
                let neighbour = cell.step(direction, bit as i32 / 2 - REACH as i32);
                let was_suspect = self.suspects.contains(neighbour);
                // A weaker shape than an open three is part of no foul.
                if was_suspect
                    || lines.patterns.shape(Segment((line >> bit) as u32), Black) >= Shape::OpenThree
                {
                    self.suspects.toggle_if(neighbour, is_suspect(lines, neighbour) != was_suspect);
                }
            }
        }
    }

    /// The points of [`Position::fouls`].
    pub fn fouls(&self, position: &Position) -> impl Iterator<Item = Point> {
        let fouls = self.suspects.iter().filter(|&cell| foul_at(position.lines(), cell).is_some());
        fouls.filter_map(|cell| cell.to_move().point())
    }
}
