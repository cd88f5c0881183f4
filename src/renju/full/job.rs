//! One piece of work on one position, and what it finds.

use std::sync::Arc;

use crate::base::{Color, Move, Point, Symmetry, scramble};
use crate::renju::Position;
use crate::renju::proof::{Answers, Strategy};

/// A guess at the work that a proof still needs, in seconds of one core, roughly.
pub type Cost = f32;
/// Of an attack that is tried only when nothing else is left.
pub const HOPELESS: Cost = 1e9;

/// A Zobrist hash of the stones, the turn, the rule, the size and the attacker. Journals hold it, so it must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

const TURN: u64 = scramble(1);

fn stone(point: Point, color: Color) -> u64 {
    scramble(u64::from_le_bytes([2, point.x, point.y, color.index() as u8, 0, 0, 0, 0]))
}

impl Key {
    pub fn of(position: &Position, attacker: Color) -> Key {
        Key::of_image(position, Symmetry::IDENTITY, attacker)
    }

    pub fn of_image(position: &Position, symmetry: Symmetry, attacker: Color) -> Key {
        let (rule, attacker) = (position.rule() as u8, attacker.index() as u8);
        let game = u64::from_le_bytes([3, rule, position.size(), attacker, 0, 0, 0, 0]);
        let empty = scramble(game) ^ (TURN * position.turn().index() as u64);
        let image = |point| symmetry.map_point(point, position.size());
        Key(position.stones().fold(empty, |key, (point, color)| key ^ stone(image(point), color)))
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
    /// Choose among all moves again, by a search that takes so much `effort`.
    Reconsider { effort: Cost },
    /// List the replies to an attack whose `cost` has been guessed. The `template` answered it in a similar position.
    Defend { cost: Cost, template: Option<Arc<Answers>> },
}

/// More moves for the attacker.
#[derive(Clone)]
pub struct Attacks {
    pub moves: Vec<(Point, Cost)>,
    /// The cost of looking for yet another. Infinite if there is none.
    pub next_cost: Cost,
    /// The work that went into finding these.
    pub spent: Cost,
    /// Wins with quiet moves in similar positions. Journals do not keep them.
    pub templates: Vec<Strategy>,
}

impl Attacks {
    /// A move that is `found` again takes its new cost.
    pub fn joined(mut self, found: Attacks) -> Attacks {
        self.moves.retain(|(known, _)| found.moves.iter().all(|(point, _)| point != known));
        self.moves.extend(found.moves);
        self.templates.extend(found.templates);
        Attacks { next_cost: self.next_cost.max(found.next_cost), spent: self.spent + found.spent, ..self }
    }

    /// The attack, if no other will be tried while it may win.
    pub fn only_move(&self) -> Option<Point> {
        match self.moves[..] {
            [(point, _)] if self.next_cost >= HOPELESS => Some(point),
            _ => None,
        }
    }

    pub fn template_for(&self, point: Point) -> Option<Arc<Answers>> {
        self.templates.iter().find_map(|template| match template {
            Strategy::Attack(attack, answers) if *attack == point => Some(answers.clone()),
            _ => None,
        })
    }
}

/// The defender's moves that need an answer.
#[derive(Default)]
pub struct Replies {
    /// Likeliest first, each with the cost that is assumed until its first job has ended.
    pub open: Vec<(Move, Cost)>,
    /// Those that the template answers as it is.
    pub replayed: Vec<(Point, Strategy)>,
    /// The fours that answer any other reply. None after a quiet move.
    pub threat: Option<Strategy>,
    pub template: Option<Arc<Answers>>,
    /// Each reply also stands for its images under these.
    pub symmetries: Vec<Symmetry>,
}

pub enum Discovery {
    Won(Strategy),
    Answered(Arc<Answers>),
    /// The attacker cannot win.
    Lost,
    Attacks(Attacks),
    Replies(Replies),
}
