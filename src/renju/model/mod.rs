//! The rules written the slow, obvious way, for checking proofs and for tests to compare against.

#[cfg(test)]
mod testing;

use std::cell::Cell;

use arrayvec::ArrayVec;

use super::foul::Foul;
use super::position::Position;
use super::rule::Rule;
use crate::base::Color::{self, Black};
use crate::base::{Point, Symmetry};

pub const LINES: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// A set of points, a word to a row.
#[derive(Clone, Copy, Default)]
pub struct Points([u32; 22]);

impl Points {
    pub fn contains(&self, point: Point) -> bool {
        self.0[usize::from(point.y)] >> point.x & 1 == 1
    }
}

#[derive(Clone)]
pub struct Model {
    rule: Rule,
    size: u8,
    stones: [[Option<Color>; 22]; 22],
    /// The colour and the rows of [`Model::watched`].
    watched: (Color, [Cell<u32>; 22]),
}

impl Model {
    pub fn of(position: &Position) -> Model {
        let mut model = Model {
            rule: position.rule(),
            size: position.size(),
            stones: [[None; 22]; 22],
            watched: (Black, Default::default()),
        };
        Point::all(model.size).for_each(|point| model.set(point, position.stone(point)));
        model
    }

    fn get(&self, point: Point) -> Option<Color> {
        self.stones[usize::from(point.y)][usize::from(point.x)]
    }

    /// Begins [`Model::watched`] anew.
    pub fn watch_for(&mut self, color: Color) {
        self.watched = (color, Default::default());
    }

    /// The points at which a stone of the watched colour would have changed what the rules have read since.
    pub fn watched(&self) -> Points {
        Points(self.watched.1.each_ref().map(Cell::get))
    }

    /// The rules read the board only through this and [`Model::has`].
    pub fn is_empty(&self, point: Point) -> bool {
        let is_empty = self.get(point).is_none();
        self.watched.1[usize::from(point.y)].update(|row| row | u32::from(is_empty) << point.x);
        is_empty
    }

    fn has(&self, point: Point, color: Color) -> bool {
        if color == self.watched.0 && self.is_empty(point) { false } else { self.get(point) == Some(color) }
    }

    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        self.stones[usize::from(point.y)][usize::from(point.x)] = stone;
    }

    fn with<T>(&mut self, point: Point, color: Color, look: impl FnOnce(&mut Model) -> T) -> T {
        self.set(point, Some(color));
        let seen = look(self);
        self.set(point, None);
        seen
    }

    /// Those that leave the stones as they are.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::keeping(self.size, |point| self.get(point))
    }

    pub fn empty_points(&self) -> Vec<Point> {
        Point::all(self.size).filter(|&point| self.get(point).is_none()).collect()
    }

    /// The length of the run through `point`, were it of `color`, and its end points that are on the board.
    fn run(&self, point: Point, (dx, dy): (i8, i8), color: Color) -> (usize, ArrayVec<Point, 2>) {
        let (mut length, mut ends) = (1, ArrayVec::new());
        for (dx, dy) in [(dx, dy), (-dx, -dy)] {
            let step =
                |from: Point| Point::new(from.x.wrapping_add_signed(dx), from.y.wrapping_add_signed(dy));
            let mut next = step(point);
            while next.fits(self.size) && self.has(next, color) {
                (length, next) = (length + 1, step(next));
            }
            ends.extend(next.fits(self.size).then_some(next));
        }
        (length, ends)
    }

    pub fn five(&self, point: Point, color: Color) -> bool {
        LINES.into_iter().any(|line| {
            let (length, ends) = self.run(point, line, color);
            let open = || ends.len() < 2 || ends.iter().any(|&end| self.is_empty(end));
            match self.rule {
                Rule::Freestyle => length >= 5,
                Rule::Standard => length == 5,
                Rule::Renju => length == 5 || length > 5 && color != Black,
                Rule::Caro => length > 5 || length == 5 && open(),
                Rule::CaroExact => length == 5 && open(),
            }
        })
    }

    fn empty_ends(&self, point: Point, line: (i8, i8)) -> ArrayVec<Point, 2> {
        self.run(point, line, Black).1.into_iter().filter(|&end| self.is_empty(end)).collect()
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
            let lines: ArrayVec<_, 4> =
                LINES.into_iter().filter(|&line| could_be_three(model, line)).collect();
            let double = lines.len() > 1
                && lines.into_iter().filter(|&line| model.real_three(point, line)).count() > 1;
            double.then_some(Foul::DoubleThree)
        })
    }

    pub fn may_play(&mut self, point: Point, color: Color) -> bool {
        point.fits(self.size) && self.get(point).is_none() && (color != Black || self.foul(point).is_none())
    }

    /// The empty points on the lines through `centre`, as far as a five through it and its ends can reach.
    fn empty_points_around(&self, centre: Point) -> impl Iterator<Item = Point> {
        let point = move |(dx, dy): (i8, i8), n| {
            Point::new(centre.x.wrapping_add_signed(n * dx), centre.y.wrapping_add_signed(n * dy))
        };
        let others = LINES
            .into_iter()
            .flat_map(move |line| (1..=5).flat_map(move |n| [point(line, n), point(line, -n)]));
        others.chain([centre]).filter(|&point| point.fits(self.size) && self.get(point).is_none())
    }

    pub fn five_points(&self, color: Color) -> Vec<Point> {
        self.empty_points().into_iter().filter(|&point| self.five(point, color)).collect()
    }

    /// The legal points of `defender` that leave none of the enemy's `fives`, of which there must be some.
    pub fn blocks(&mut self, fives: &[Point], defender: Color) -> Vec<Point> {
        let mut points: Vec<Point> = self.empty_points_around(fives[0]).collect();
        points.retain(|&point| {
            self.with(point, defender, |model| {
                fives.iter().all(|&five| five == point || !model.five(five, !defender))
            }) && self.may_play(point, defender)
        });
        points
    }
}
