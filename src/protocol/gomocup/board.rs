//! The board as Gomocup sees it: stones that belong to the engine or its opponent, with no colours.
//!
//! It is looser than a game. Stones may come in any order and number, any of them may be lifted, and the engine
//! is always the one to move.

use super::error::CommandError;
use crate::base::{Color, Point};
use crate::renju::{Position, Rule};

/// Whose stone a `BOARD` line gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
}

impl Owner {
    fn other(self) -> Owner {
        if self == Owner::Engine { Owner::Opponent } else { Owner::Engine }
    }
}

#[derive(Clone)]
pub struct ClientBoard {
    size: u8,
    /// In the order given.
    placed: Vec<(Point, Owner)>,
    /// The owner of the first stone. It stays Black if that stone is lifted before the others.
    black: Owner,
    /// The board was set up for a question, which does not say which side the engine plays.
    sides_are_open: bool,
}

impl ClientBoard {
    pub fn new(size: u8) -> ClientBoard {
        ClientBoard { size, placed: Vec::new(), black: Owner::Engine, sides_are_open: false }
    }

    /// The board after these moves, with the engine to move.
    pub fn of_game(size: u8, moves: &[Point]) -> Result<ClientBoard, CommandError> {
        let owners = [Owner::Engine, Owner::Opponent].into_iter().cycle().skip(moves.len());
        ClientBoard::new(size).with_all(moves.iter().copied().zip(owners))
    }

    /// Leaves it to the next `TURN` to show which side the opponent plays.
    pub fn with_open_sides(self) -> ClientBoard {
        ClientBoard { sides_are_open: true, ..self }
    }

    /// The board after `TURN`.
    pub fn with_opponents_move(self, point: Point) -> Result<ClientBoard, CommandError> {
        let board = if self.sides_are_open { self.with_turn_of(Owner::Opponent) } else { self };
        board.with(point, Owner::Opponent)
    }

    /// The same board with `mover` to move. If the stones alternate as in a game and the last is `mover`'s,
    /// the players change sides.
    pub fn with_turn_of(mut self, mover: Owner) -> ClientBoard {
        let alternates = self.placed.windows(2).all(|pair| pair[0].1 != pair[1].1);
        if alternates && self.placed.last().is_some_and(|&(_, owner)| owner == mover) {
            self.placed.iter_mut().for_each(|(_, owner)| *owner = owner.other());
            self.black = self.black.other();
        }
        self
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

    pub fn with(mut self, point: Point, owner: Owner) -> Result<ClientBoard, CommandError> {
        if !point.fits(self.size) {
            return Err(CommandError::OffBoard(point.x.into(), point.y.into()));
        }
        if self.find(point).is_some() {
            return Err(CommandError::Occupied(point.x, point.y));
        }
        if self.placed.is_empty() {
            self.black = owner;
        }
        self.placed.push((point, owner));
        self.sides_are_open = false;
        Ok(self)
    }

    pub fn with_all(
        self,
        stones: impl IntoIterator<Item = (Point, Owner)>,
    ) -> Result<ClientBoard, CommandError> {
        stones.into_iter().try_fold(self, |board, (point, owner)| board.with(point, owner))
    }

    pub fn without(mut self, point: Point) -> Result<ClientBoard, CommandError> {
        let index = self.find(point).ok_or(CommandError::NoStone(point.x, point.y))?;
        self.placed.remove(index);
        Ok(if self.placed.is_empty() { ClientBoard::new(self.size) } else { self })
    }

    /// The position with the engine to move.
    pub fn position(&self, rule: Rule) -> Position {
        let color = |owner| if owner == self.black { Color::Black } else { Color::White };
        let stones = self.placed.iter().map(|&(point, owner)| (point, color(owner))).collect();
        Position::from_stones(rule, self.size, stones, color(Owner::Engine))
    }
}
