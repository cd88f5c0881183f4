//! The board as Gomocup sees it: stones that belong to the engine or its opponent, with no colours.
//!
//! It is no game in progress: stones come in any order and number, any may be lifted, and the engine is
//! always the one to move.

use super::error::CommandError;
use crate::base::{Color, Point};
use crate::renju::{Position, Rule};

/// Whose stone a `BOARD` line gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
}

#[derive(Clone)]
pub struct Stones {
    size: u8,
    /// In the order given.
    placed: Vec<(Point, Owner)>,
}

impl Stones {
    pub fn new(size: u8) -> Stones {
        Stones { size, placed: Vec::new() }
    }

    pub fn size(&self) -> u8 {
        self.size
    }

    fn find(&self, point: Point) -> Option<usize> {
        self.placed.iter().position(|&(placed, _)| placed == point)
    }

    pub fn points(&self) -> Vec<Point> {
        self.placed.iter().map(|&(point, _)| point).collect()
    }

    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        Point::all(self.size).filter(|&point| self.find(point).is_none())
    }

    pub fn with(mut self, point: Point, owner: Owner) -> Result<Stones, CommandError> {
        if !point.fits(self.size) {
            return Err(CommandError::OffBoard(point.x.into(), point.y.into()));
        }
        if self.find(point).is_some() {
            return Err(CommandError::Occupied(point.x, point.y));
        }
        self.placed.push((point, owner));
        Ok(self)
    }

    pub fn with_all(self, stones: impl IntoIterator<Item = (Point, Owner)>) -> Result<Stones, CommandError> {
        stones.into_iter().try_fold(self, |board, (point, owner)| board.with(point, owner))
    }

    pub fn without(mut self, point: Point) -> Result<Stones, CommandError> {
        let index = self.find(point).ok_or(CommandError::NoStone(point.x, point.y))?;
        self.placed.remove(index);
        Ok(self)
    }

    /// The position with the engine to move. Whoever owns the first stone is Black.
    pub fn position(&self, rule: Rule) -> Position {
        let black = self.placed.first().map_or(Owner::Engine, |&(_, owner)| owner);
        let color = |owner| if owner == black { Color::Black } else { Color::White };
        let stones = self.placed.iter().map(|&(point, owner)| (point, color(owner))).collect();
        Position::from_stones(rule, self.size, stones, color(Owner::Engine))
    }
}
