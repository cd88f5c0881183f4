//! The rules written the slow, obvious way, for tests to compare against.

use super::foul::Foul;
use super::{Position, Rule};
use crate::base::Color::{self, Black};
use crate::base::{Move, Point};

const LINES: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

pub struct Model {
    rule: Rule,
    size: u8,
    stones: [[Option<Color>; 22]; 22],
}

impl Model {
    pub fn of(position: &Position) -> Model {
        let mut model = Model { rule: position.rule(), size: position.size(), stones: [[None; 22]; 22] };
        Point::all(model.size).for_each(|point| model.set(point, position.stone(point)));
        model
    }

    /// An unfinished position with about the given shares of black and white stones.
    pub fn scatter(rng: &mut fastrand::Rng, rule: Rule, size: u8, (black, white): (f32, f32)) -> Position {
        let mut model = Model::of(&Position::new(rule, size));
        let mut stones = Vec::new();
        for point in Point::all(size) {
            let luck = rng.f32();
            let color = if luck < black { Black } else { !Black };
            if luck < black + white && !model.five(point, color) {
                model.set(point, Some(color));
                stones.push((point, color));
            }
        }
        Position::from_stones(rule, size, stones, Color::BOTH[rng.usize(..2)])
    }

    fn get(&self, point: Point) -> Option<Color> {
        self.stones[usize::from(point.y)][usize::from(point.x)]
    }

    fn set(&mut self, point: Point, stone: Option<Color>) {
        self.stones[usize::from(point.y)][usize::from(point.x)] = stone;
    }

    fn with<T>(&mut self, point: Point, color: Color, look: impl FnOnce(&mut Model) -> T) -> T {
        self.set(point, Some(color));
        let seen = look(self);
        self.set(point, None);
        seen
    }

    pub fn empty_points(&self) -> Vec<Point> {
        Point::all(self.size).filter(|&point| self.get(point).is_none()).collect()
    }

    /// The length of the run through `point`, were it of `color`, and its end points that are on the board.
    fn run(&self, point: Point, (dx, dy): (i8, i8), color: Color) -> (usize, Vec<Point>) {
        let (mut length, mut ends) = (1, Vec::new());
        for (dx, dy) in [(dx, dy), (-dx, -dy)] {
            let step =
                |from: Point| Point::new(from.x.wrapping_add_signed(dx), from.y.wrapping_add_signed(dy));
            let mut next = step(point);
            while next.fits(self.size) && self.get(next) == Some(color) {
                (length, next) = (length + 1, step(next));
            }
            ends.extend(next.fits(self.size).then_some(next));
        }
        (length, ends)
    }

    pub fn five(&self, point: Point, color: Color) -> bool {
        LINES.into_iter().any(|line| {
            let (length, ends) = self.run(point, line, color);
            let open = ends.len() < 2 || ends.iter().any(|&end| self.get(end).is_none());
            match self.rule {
                Rule::Freestyle => length >= 5,
                Rule::Standard => length == 5,
                Rule::Renju => length == 5 || length > 5 && color != Black,
                Rule::Caro => length > 5 || length == 5 && open,
                Rule::CaroExact => length == 5 && open,
            }
        })
    }

    fn empty_ends(&self, point: Point, line: (i8, i8)) -> Vec<Point> {
        self.run(point, line, Black).1.into_iter().filter(|&end| self.get(end).is_none()).collect()
    }

    /// Black's fours through the stone at `point` on one line, and whether they are one straight four.
    fn fours(&self, point: Point, line: (i8, i8)) -> (usize, bool) {
        let fives =
            self.empty_ends(point, line).into_iter().filter(|&end| self.run(end, line, Black).0 == 5).count();
        let straight = fives == 2 && self.run(point, line, Black).0 == 4;
        (if straight { 1 } else { fives }, straight)
    }

    fn real_three(&mut self, point: Point, line: (i8, i8)) -> bool {
        self.fours(point, line).0 == 0
            && self.empty_ends(point, line).into_iter().any(|next| {
                self.with(next, Black, |model| model.fours(point, line).1)
                    && !self.five(next, Black)
                    && self.foul(next).is_none()
            })
    }

    pub fn foul(&mut self, point: Point) -> Option<Foul> {
        if self.rule != Rule::Renju || self.five(point, Black) {
            return None;
        }
        if LINES.into_iter().any(|line| self.run(point, line, Black).0 > 5) {
            return Some(Foul::Overline);
        }
        self.with(point, Black, |model| {
            if LINES.into_iter().map(|line| model.fours(point, line).0).sum::<usize>() > 1 {
                return Some(Foul::DoubleFour);
            }
            let could_be_three = |model: &mut Model, line| {
                let ends = model.empty_ends(point, line);
                ends.into_iter().any(|next| model.with(next, Black, |model| model.fours(point, line).1))
            };
            let lines: Vec<_> = LINES.into_iter().filter(|&line| could_be_three(model, line)).collect();
            let double = lines.len() > 1
                && lines.into_iter().filter(|&line| model.real_three(point, line)).count() > 1;
            double.then_some(Foul::DoubleThree)
        })
    }

    fn may_play(&mut self, point: Point, color: Color) -> bool {
        self.get(point).is_none() && (color != Black || self.foul(point).is_none())
    }

    fn can_make_five(&self, color: Color) -> bool {
        self.empty_points().into_iter().any(|point| self.five(point, color))
    }

    /// The defender's legal moves that leave the attacker no five, or `None` if the last move was no
    /// four or the defender wins first.
    fn defences(&mut self, attacker: Color) -> Option<Vec<Point>> {
        if !self.can_make_five(attacker) || self.can_make_five(!attacker) {
            return None;
        }
        let mut points = self.empty_points();
        points.retain(|&point| {
            !self.with(point, !attacker, |model| model.can_make_five(attacker))
                && self.may_play(point, !attacker)
        });
        Some(points)
    }

    /// Whether `attacker`, to move, wins by fours alone, trying every move against every reply.
    pub fn has_vcf(&mut self, attacker: Color) -> bool {
        self.can_make_five(attacker)
            || self.empty_points().into_iter().any(|point| {
                self.may_play(point, attacker)
                    && self.with(point, attacker, |model| {
                        model.defences(attacker).is_some_and(|replies| {
                            replies
                                .into_iter()
                                .all(|reply| model.with(reply, !attacker, |model| model.has_vcf(attacker)))
                        })
                    })
            })
    }

    /// Whether `line` is fours and forced replies, ending in a five or a four with no answer.
    pub fn is_vcf_line(&mut self, line: &[Move], attacker: Color) -> bool {
        let Some((Move::Place(point), rest)) = line.split_first().map(|(&first, rest)| (first, rest)) else {
            return false;
        };
        self.may_play(point, attacker)
            && (self.five(point, attacker)
                || self.with(point, attacker, |model| match (model.defences(attacker), rest) {
                    (Some(replies), []) => replies.is_empty(),
                    (Some(replies), [Move::Place(reply), rest @ ..]) if replies.contains(reply) => {
                        model.with(*reply, !attacker, |model| model.is_vcf_line(rest, attacker))
                    }
                    _ => false,
                }))
    }
}
