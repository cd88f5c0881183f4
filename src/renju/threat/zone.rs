//! The relevance zone of a win by fours: a defender's stone anywhere else leaves the win as it is.
//!
//! One more stone can spoil such a win in only three ways. It takes a point that a four needs; it makes a
//! four of the defender's, now or together with the blocks; or it changes whether some point is a foul.

use crate::base::Color;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet, Direction, OFFSETS};
use crate::renju::foul::visit_grounds;
use crate::renju::lines::Lines;
use crate::renju::pattern::{Segment, Shape};

/// May hold points that are taken or off the board.
pub struct Zone(pub CellSet);

impl Zone {
    /// Starts with the fours of the defender, who is to move.
    pub fn new(board: &Board) -> Zone {
        Zone(*board.fours(board.turn()))
    }

    /// For one of the win's fours, before it is played.
    pub fn add_four(&mut self, lines: &Lines, four: Cell, attacker: Color) {
        self.0.insert(four);
        let mut threes = 0;
        for direction in Direction::ALL {
            let (segment, shape) = (lines.segment(four, direction), lines.shape(four, attacker, direction));
            threes += usize::from(shape.is_open_three());
            // In caro a stone that closes one end gives the four a new block at the other.
            let matters = |offset| {
                lines.rule.is_caro()
                    || lines.patterns.shape(segment.with(offset, !attacker), attacker) != shape
            };
            if shape.is_four() {
                self.add_line(lines, four, direction, matters);
            }
        }
        // The move is legal only because a three is false, and a white stone may make it real.
        if threes > 1 && lines.rule.has_fouls(attacker) {
            self.add_foul(lines, four);
        }
    }

    /// For one of the defender's blocks, once it is played.
    pub fn add_block(&mut self, lines: &Lines, block: Cell, defender: Color) {
        for direction in Direction::ALL {
            let caro_four = lines.rule.is_caro() && lines.shape(block, defender, direction).is_four();
            self.add_line(lines, block, direction, |offset| {
                caro_four || lines.shape(block.step(direction, offset), defender, direction) >= Shape::Four
            });
        }
    }

    /// Adds every point that has a bearing on whether `cell` is a foul.
    pub fn add_foul(&mut self, lines: &Lines, cell: Cell) {
        visit_grounds(lines, cell, &mut |ground| {
            self.0.insert(ground);
            Direction::ALL
                .into_iter()
                .for_each(|direction| self.add_line(lines, ground, direction, |_| true));
        });
    }

    fn add_line(&mut self, lines: &Lines, centre: Cell, direction: Direction, matters: impl Fn(i32) -> bool) {
        let segment = lines.segment(centre, direction);
        for offset in
            OFFSETS.into_iter().filter(|&offset| segment.at(offset) == Segment::EMPTY && matters(offset))
        {
            self.0.insert(centre.step(direction, offset));
        }
    }
}
