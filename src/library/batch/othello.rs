//! A game of Othello in a batch: two bitboards and the legal moves.

use super::actions::{ActionSet, move_at};
use super::slot::Slot;
use crate::base::{Color, Move, Outcome};
use crate::cpu::Portable;
use crate::game::Position;
use crate::othello::{self, Bitboard, Board, Geometry, Kernel, Square, movegen};

/// Enough for the 101 actions of 10x10.
pub const WORDS: usize = 2;

/// A bitboard with its move generation.
pub trait Movegen: Bitboard {
    fn moves(board: Board<Self>) -> Self;

    fn flips(board: Board<Self>, square: Square) -> Self;
}

impl Movegen for u64 {
    fn moves(board: Board<u64>) -> u64 {
        Portable.moves(board)
    }

    fn flips(board: Board<u64>, square: Square) -> u64 {
        Portable.flips(board, square)
    }
}

impl Movegen for u128 {
    fn moves(board: Board<u128>) -> u128 {
        movegen::moves(board)
    }

    fn flips(board: Board<u128>, square: Square) -> u128 {
        movegen::flips(board, square)
    }
}

#[derive(Clone)]
pub struct OthelloSlot<B> {
    board: Board<B>,
    /// Empty if the mover must pass.
    moves: B,
    playable: B,
    size: u8,
    turn: Color,
}

impl<B: Movegen> OthelloSlot<B> {
    /// On a board as wide as the bitboard, a square's number is its action already.
    fn actions_of(&self, squares: B) -> ActionSet<WORDS> {
        let mut bits = squares.widened();
        if self.size != B::WIDTH {
            let row = |y: u8| squares.widened() >> (y * B::WIDTH) & ((1 << self.size) - 1);
            bits = (0..self.size).map(|y| row(y) << (y * self.size)).sum();
        }
        ActionSet([bits as u64, (bits >> 64) as u64])
    }

    fn discs(&self, color: Color) -> B {
        if color == self.turn { self.board.player } else { self.board.opponent }
    }
}

impl<B: Movegen> Slot<WORDS> for OthelloSlot<B> {
    fn new(position: &Position) -> Self {
        let Position::Othello(position) = position else { unreachable!("a batch holds one game") };
        let (board, geometry) = (position.board(), position.geometry());
        let playable: B = geometry.playable().converted();
        let moves = B::moves(board) & playable;
        OthelloSlot { board, moves, playable, size: geometry.size(), turn: position.turn() }
    }

    fn position(&self) -> Position {
        let open = Geometry::open(self.size).expect("the size came from a position");
        let blocked = open.playable() & !self.playable.converted::<u128>();
        let discs_of = |color| self.discs(color).points().map(move |point| (point, color));
        let discs = Color::BOTH.into_iter().flat_map(discs_of);
        Position::Othello(othello::Position::from_discs(open.without(blocked.points()), discs, self.turn))
    }

    fn turn(&self) -> Color {
        self.turn
    }

    fn pieces(&self, color: Color) -> ActionSet<WORDS> {
        self.actions_of(self.discs(color))
    }

    fn legal(&self) -> ActionSet<WORDS> {
        let mut legal = self.actions_of(self.moves);
        if self.moves.is_empty() {
            legal.insert(usize::from(self.size).pow(2));
        }
        legal
    }

    fn play(&mut self, action: usize) -> Option<Outcome> {
        self.board = match move_at(action, self.size) {
            Move::Place(point) => self.board.after(B::square(point), B::flips(self.board, B::square(point))),
            Move::Pass => self.board.passed(),
        };
        self.turn = !self.turn;
        self.moves = B::moves(self.board) & self.playable;
        if self.moves.any() || (B::moves(self.board.passed()) & self.playable).any() {
            return None;
        }
        Some(match self.board.final_margin(0) {
            0 => Outcome::Draw,
            1.. => Outcome::Win(self.turn),
            _ => Outcome::Win(!self.turn),
        })
    }
}
