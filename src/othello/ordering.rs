//! Move lists, and sorting them.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::bitboard::{Bitboard, Square};
use super::board::Board;
use super::kind::BoardKind;
use super::node::Node;
use super::score::{INFINITE, Unit};
use crate::base::Score;

/// Stands for a static evaluation that has not been made.
pub const UNRATED: Score = INFINITE;

/// A move and its score in one word, ordered by score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScoredMove<U>(i32, PhantomData<U>);

impl<U: Unit> ScoredMove<U> {
    /// Below every move.
    pub const NONE: Self = Self::from_word(i32::MIN);
    const SQUARE_BITS: u32 = Square::COUNT.ilog2();

    #[inline(always)]
    pub fn new(score: U, square: Square) -> Self {
        Self::from_word(score.raw() << Self::SQUARE_BITS | square.index() as i32)
    }

    #[inline(always)]
    pub const fn from_word(word: i32) -> Self {
        ScoredMove(word, PhantomData)
    }

    #[inline(always)]
    pub fn word(self) -> i32 {
        self.0
    }

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.0 == Self::NONE.0
    }

    #[inline(always)]
    pub fn score(self) -> U {
        U::from_raw(self.0 >> Self::SQUARE_BITS)
    }

    #[inline(always)]
    pub fn square(self) -> Square {
        Square::from_index(self.0 as u32 % Square::COUNT as u32)
    }
}

/// A move that waits to be searched.
#[derive(Clone, Copy)]
pub struct Candidate<B> {
    /// The board after the move, with its moves and its static evaluation.
    pub child: Board<B>,
    pub replies: B,
    static_eval: i16,
    pub priority: i32,
    pub square: Square,
}

impl<B: Bitboard> Candidate<B> {
    /// Not yet evaluated or ranked.
    #[inline(always)]
    pub fn new(square: Square, child: Board<B>, replies: B) -> Candidate<B> {
        Candidate { child, replies, static_eval: UNRATED.points() as i16, priority: 0, square }
    }

    /// For the opponent, who moves next.
    #[inline(always)]
    pub fn static_eval(&self) -> Score {
        Score::new(self.static_eval.into())
    }

    #[inline(always)]
    pub fn set_static_eval(&mut self, score: Score) {
        self.static_eval = score.points() as i16;
    }

    /// The patterns are quicker to update again than to keep and sort.
    #[inline(always)]
    pub fn node(&self, kind: impl BoardKind<Bitboard = B>, parent: &Node<B>) -> Node<B> {
        let flips = parent.board.opponent ^ self.child.player;
        let patterns = kind.masks().reader.after(parent.patterns, self.square, flips);
        Node { patterns, board: self.child, moves: self.replies, static_eval: self.static_eval() }
    }
}

/// Room for every square, since a set-up board may have more moves than any real game.
pub type MoveList<B> = ArrayVec<Candidate<B>, 100>;

#[inline(always)]
pub fn sort<B: Bitboard>(list: &mut [Candidate<B>]) {
    // An insertion sort: the lists are short, and it keeps ties in the same order on every platform.
    for next in 1..list.len() {
        let candidate = list[next];
        let mut place = next;
        while place > 0 && list[place - 1].priority < candidate.priority {
            list[place] = list[place - 1];
            place -= 1;
        }
        list[place] = candidate;
    }
}
