//! One piece of work on one position, and what it finds.

use std::sync::Arc;

use crate::base::{Color, Move, Point, scramble};
use crate::renju::Position;
use crate::renju::proof::{Answers, Strategy};

/// A guess at the work that a proof still needs, in seconds of one core, roughly.
pub type Cost = f32;

/// A Zobrist hash of the stones, the turn, the rule, the size and the attacker. Journals hold it, so it must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

const TURN: u64 = scramble(1);

fn stone(point: Point, color: Color) -> u64 {
    scramble(u64::from_le_bytes([2, point.x, point.y, color.index() as u8, 0, 0, 0, 0]))
}

impl Key {
    pub fn of(position: &Position, attacker: Color) -> Key {
        let (rule, attacker) = (position.rule() as u8, attacker.index() as u8);
        let game = u64::from_le_bytes([3, rule, position.size(), attacker, 0, 0, 0, 0]);
        let empty = scramble(game) ^ (TURN * position.turn().index() as u64);
        Key(position.stones().fold(empty, |key, (point, color)| key ^ stone(point, color)))
    }

    pub fn after(self, mv: Move, mover: Color) -> Key {
        Key(self.0 ^ TURN ^ mv.point().map_or(0, |point| stone(point, mover)))
    }
}

pub struct Job {
    /// The moves from the root.
    pub line: Vec<Move>,
    pub key: Key,
    pub request: Request,
}

pub enum Request {
    /// Win at once, perhaps by one of the `hints`, or else find one more move than those `tried`.
    Attack { hints: Vec<Strategy>, tried: Vec<Point> },
    /// List the replies to an attack whose `cost` has been guessed.
    Defend { cost: Cost },
}

/// More moves for the attacker.
#[derive(Clone)]
pub struct Attacks {
    pub moves: Vec<(Point, Cost)>,
    /// The cost of looking for yet another. Infinite if there is none.
    pub next_cost: Cost,
    /// The work that went into finding these.
    pub spent: Cost,
}

pub enum Discovery {
    Won(Strategy),
    Answered(Arc<Answers>),
    /// The attacker cannot win.
    Lost,
    Attacks(Attacks),
    /// The replies that need an answer, likeliest first, and the fours that answer any other.
    Replies(Vec<(Move, Cost)>, Option<Strategy>),
}
