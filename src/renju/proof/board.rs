//! The checker's board: the plain model of the rules, and counts of nearby stones that save most questions to it.

use crate::base::Color::{self, Black};
use crate::base::{Point, Random, scramble};
use crate::renju::model::{LINES, Model};
use crate::renju::{Position, Rule};

/// With four points of margin on every side.
const GRID: usize = 32;
const MARGIN: usize = 4;

/// The points where a colour would make a five.
type Fives = Vec<Point>;

#[derive(Clone)]
pub struct ProofBoard {
    pub model: Model,
    pub rule: Rule,
    pub size: u8,
    defender: Color,
    /// By colour, point and line: that colour's stones within four steps of the point.
    near: Box<[[[u8; 4]; GRID * GRID]; 2]>,
    fives: [Fives; 2],
    /// For each stone that has been placed, the fives before it.
    earlier: Vec<(Point, Color, [Fives; 2])>,
    /// It is new in each run, so no file can be made to give two positions one hash.
    seed: u64,
    pub hash: u128,
}

fn index(point: Point) -> usize {
    (usize::from(point.y) + MARGIN) * GRID + usize::from(point.x) + MARGIN
}

impl ProofBoard {
    pub fn new(position: &Position, defender: Color) -> ProofBoard {
        let model = Model::of(position);
        let mut board = ProofBoard {
            fives: Color::BOTH.map(|color| model.five_points(color)),
            model,
            rule: position.rule(),
            size: position.size(),
            defender,
            near: Box::new([[[0; 4]; GRID * GRID]; 2]),
            earlier: Vec::new(),
            seed: Random::fresh_seed(),
            hash: 0,
        };
        position.stones().for_each(|(point, color)| board.count(point, color, 1));
        board
    }

    fn count(&mut self, stone: Point, color: Color, change: i8) {
        let near = &mut self.near[color.index()];
        for (line, (dx, dy)) in LINES.into_iter().enumerate() {
            let stride = isize::from(dy) * GRID as isize + isize::from(dx);
            for steps in [-4, -3, -2, -1, 1, 2, 3, 4] {
                let count = &mut near[index(stone).wrapping_add_signed(steps * stride) % (GRID * GRID)][line];
                *count = count.wrapping_add_signed(change);
            }
        }
        let code = scramble(self.seed ^ (2 * index(stone) + color.index()) as u64);
        self.hash ^= u128::from(code) << 64 | u128::from(scramble(code ^ self.seed.rotate_left(32)));
    }

    /// The counts allow the defender one stone more than there is. So what they rule out stays ruled out
    /// wherever that stone is put, and only the model needs to watch for it.
    fn near(&self, point: Point, color: Color) -> [u8; 4] {
        self.near[color.index()][index(point)].map(|count| count + u8::from(color == self.defender))
    }

    pub fn fives(&self, color: Color) -> &[Point] {
        &self.fives[color.index()]
    }

    /// False only if a stone of `color` there would make no four.
    pub fn may_make_four(&self, point: Point, color: Color) -> bool {
        self.near[color.index()][index(point)].iter().any(|&count| count >= 3)
    }

    pub fn may_play(&mut self, point: Point, color: Color) -> bool {
        if !point.fits(self.size) || !self.model.is_empty(point) {
            return false;
        }
        // A foul takes two other stones on each of two lines, or four on one.
        let near = self.near(point, Black);
        let may_foul =
            near.iter().filter(|&&count| count >= 2).count() >= 2 || near.iter().any(|&count| count >= 4);
        !(self.rule.has_fouls(color) && may_foul && self.model.foul(point).is_some())
    }

    /// The legal replies that stop a five of the other side. None if it threatens no five.
    pub fn blocks(&mut self, defender: Color) -> Option<Vec<Point>> {
        let fives = &self.fives[(!defender).index()];
        match fives[..] {
            [] => None,
            _ if self.rule.is_caro() => Some(self.model.blocks(fives, defender)),
            [block] => Some(if self.may_play(block, defender) { vec![block] } else { Vec::new() }),
            _ => Some(Vec::new()),
        }
    }

    /// The move must be legal.
    pub fn place(&mut self, point: Point, color: Color) {
        self.model.set(point, Some(color));
        self.count(point, color, 1);
        let mut fives = Color::BOTH.map(|owner| {
            let earlier = self.fives(owner).iter().copied();
            earlier.filter(|&five| five != point && self.model.five(five, owner)).collect::<Fives>()
        });

        // A new five must hold the new stone.
        let own = &mut fives[color.index()];
        for (line, (dx, dy)) in LINES.into_iter().enumerate() {
            if self.near(point, color)[line] < 3 {
                continue;
            }
            for steps in [-4, -3, -2, -1, 1, 2, 3, 4] {
                let (x, y) =
                    (point.x.wrapping_add_signed(steps * dx), point.y.wrapping_add_signed(steps * dy));
                let other = Point::new(x, y);
                let may_be_five = other.fits(self.size) && self.near(other, color)[line] >= 4;
                let is_five = may_be_five && self.model.five(other, color) && self.model.is_empty(other);
                if is_five && !own.contains(&other) {
                    own.push(other);
                }
            }
        }
        self.earlier.push((point, color, std::mem::replace(&mut self.fives, fives)));
    }

    /// Takes back the last stone.
    pub fn lift(&mut self) {
        let Some((point, color, fives)) = self.earlier.pop() else { return };
        self.model.set(point, None);
        self.count(point, color, -1);
        self.fives = fives;
    }
}
