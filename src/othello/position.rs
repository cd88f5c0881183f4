//! A game state with colours, for everything outside the search.

use std::fmt;

use super::board::{Board, Square, squares};
use super::kernel::Kernel;
use crate::base::{Color, IllegalMove, Move, Outcome, Point};
use crate::cpu::Portable;

pub const SIZE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) board: Board,
    turn: Color,
}

impl Position {
    pub const START: Position = Position { board: Board::START, turn: Color::Black };

    /// From the cells row by row, starting at a1.
    pub fn from_cells(cells: &[Option<Color>; 64], turn: Color) -> Position {
        let discs =
            |color| squares(u64::MAX).filter(|s| cells[s.index()] == Some(color)).map(Square::bit).sum();
        Position { board: Board { player: discs(turn), opponent: discs(!turn) }, turn }
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn empties(&self) -> u32 {
        self.board.empty().count_ones()
    }

    pub fn disc(&self, point: Point) -> Option<Color> {
        let bit = Square::at(point).bit();
        match (self.board.player & bit != 0, self.board.opponent & bit != 0) {
            (true, _) => Some(self.turn),
            (_, true) => Some(!self.turn),
            _ => None,
        }
    }

    pub fn must_pass(&self) -> bool {
        Portable.moves(self.board) == 0 && !self.is_over()
    }

    fn is_over(&self) -> bool {
        Portable.moves(self.board) | Portable.moves(self.board.passed()) == 0
    }

    /// Empty once the game is over; a forced pass is the only move.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.must_pass() {
            return vec![Move::Pass];
        }
        squares(Portable.moves(self.board)).map(|square| Move::Place(square.point())).collect()
    }

    /// Black's margin if the game ended here, with the empty squares going to the winner.
    pub fn black_margin(&self) -> i32 {
        self.board.final_margin() * if self.turn == Color::Black { 1 } else { -1 }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| match self.black_margin() {
            0 => Outcome::Draw,
            1.. => Outcome::Win(Color::Black),
            _ => Outcome::Win(Color::White),
        })
    }

    pub fn after(&self, mv: Move) -> Result<Position, IllegalMove> {
        let board = match mv {
            _ if self.is_over() => return Err(IllegalMove::GameOver),
            Move::Pass if self.must_pass() => self.board.passed(),
            Move::Pass => return Err(IllegalMove::UnforcedPass),
            Move::Place(point) if !point.fits(SIZE) => return Err(IllegalMove::OffBoard),
            Move::Place(point) if self.disc(point).is_some() => return Err(IllegalMove::Occupied),
            Move::Place(point) => match Portable.flips(self.board, Square::at(point)) {
                0 => return Err(IllegalMove::NoFlips),
                flips => self.board.after(Square::at(point), flips),
            },
        };
        Ok(Position { board, turn: !self.turn })
    }

    /// The position with `color` to move, which may take a forced pass that nobody announced.
    pub fn with_turn(&self, color: Color) -> Result<Position, IllegalMove> {
        if color == self.turn {
            Ok(*self)
        } else if Portable.moves(self.board) == 0 {
            Ok(Position { board: self.board.passed(), turn: color })
        } else {
            Err(IllegalMove::OutOfTurn)
        }
    }

    /// Like [`Position::after`], for move lists that leave out forced passes.
    pub fn after_implied_pass(&self, mv: Move) -> Result<Position, IllegalMove> {
        if mv != Move::Pass && self.must_pass() { self.after(Move::Pass)?.after(mv) } else { self.after(mv) }
    }
}

/// The cells and the side to move, as in OBF.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cells: String =
            Point::all(SIZE).map(|point| self.disc(point).map_or('-', Color::symbol)).collect();
        write!(f, "{cells} {}", self.turn.symbol())
    }
}
