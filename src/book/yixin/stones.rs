//! A position as the database sees it: two lists of stones, with no order and no rules.

use crate::base::{Color, Point, Symmetry};
use crate::book::key::least;
use crate::renju::{self, Rule};

/// A rule's code is its place here.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

/// Black has as many stones as White and is to move, or has one more.
#[derive(Clone)]
pub struct Stones {
    rule: Rule,
    size: u8,
    by_color: [Vec<Point>; 2],
}

impl Stones {
    /// None for a rule or a count of stones that the database cannot hold.
    pub fn of(position: &renju::Position) -> Option<Stones> {
        let of_color =
            |color| position.stones().filter(|stone| stone.1 == color).map(|stone| stone.0).collect();
        let stones =
            Stones { rule: position.rule(), size: position.size(), by_color: Color::BOTH.map(of_color) };
        let lead = stones.by_color[0].len().checked_sub(stones.by_color[1].len());
        (RULES.contains(&stones.rule) && lead == Some(position.turn().index())).then_some(stones)
    }

    /// None for a key with a pass, or of a board that monoku does not play on.
    pub fn of_key(key: &[u8]) -> Option<Stones> {
        let (&[rule, width, height], pairs) = key.split_first_chunk()?;
        let (pairs, odd_byte) = pairs.as_chunks();
        let points: Vec<Point> = pairs.iter().map(|&[x, y]| Point::new(x, y)).collect();
        let mut sorted = points.clone();
        sorted.sort();
        let is_possible = width == height
            && renju::SIZES.contains(&width)
            && odd_byte.is_empty()
            && sorted.is_sorted_by(|one, other| one < other)
            && points.iter().all(|point| point.fits(width));
        let (black, white) = points.split_at(points.len().div_ceil(2));
        let rule = *RULES.get(usize::from(rule)).filter(|_| is_possible)?;
        Some(Stones { rule, size: width, by_color: [black.to_vec(), white.to_vec()] })
    }

    pub fn size(&self) -> u8 {
        self.size
    }

    pub fn count(&self) -> usize {
        self.by_color[0].len() + self.by_color[1].len()
    }

    fn turn(&self) -> Color {
        Color::BOTH[self.count() % 2]
    }

    pub fn position(&self) -> renju::Position {
        let stones = Color::BOTH
            .into_iter()
            .flat_map(|color| self.by_color[color.index()].iter().map(move |&point| (point, color)));
        renju::Position::from_stones(self.rule, self.size, stones.collect(), self.turn())
    }

    pub fn key(&self) -> Vec<u8> {
        self.key_with_symmetry().0
    }

    /// The key is the least of the eight mirror images. The symmetry maps these stones onto that image.
    pub fn key_with_symmetry(&self) -> (Vec<u8>, Symmetry) {
        let rule = RULES.iter().position(|&rule| rule == self.rule).unwrap_or(0) as u8;
        least(|symmetry| {
            let mut key = vec![rule, self.size, self.size];
            for points in &self.by_color {
                let mut points: Vec<Point> =
                    points.iter().map(|&point| symmetry.map_point(point, self.size)).collect();
                points.sort();
                key.extend(points.iter().flat_map(|point| [point.x, point.y]));
            }
            key
        })
    }

    /// None unless the point is on the board and empty.
    pub fn after(&self, point: Point) -> Option<Stones> {
        let is_empty = point.fits(self.size) && !self.by_color.iter().any(|points| points.contains(&point));
        is_empty.then(|| {
            let mut next = self.clone();
            next.by_color[self.turn().index()].push(point);
            next
        })
    }

    pub fn children(&self) -> impl Iterator<Item = (Point, Stones)> {
        Point::all(self.size).filter_map(|point| Some((point, self.after(point)?)))
    }

    /// The empty points that lead to the same position as `point` does, up to symmetry. It is one of them.
    pub fn mirrors_of(&self, point: Point) -> Vec<Point> {
        let Some(key) = self.after(point).map(|child| child.key()) else { return Vec::new() };
        self.children().filter(|(_, child)| child.key() == key).map(|(mirror, _)| mirror).collect()
    }

    /// This position, and then those after each move.
    pub fn with_children(&self) -> impl Iterator<Item = Stones> {
        std::iter::once(self.clone()).chain(self.children().map(|(_, child)| child))
    }

    /// The positions one move earlier, each with the point of that move.
    pub fn parents(&self) -> impl Iterator<Item = (Point, Stones)> {
        let mover = (!self.turn()).index();
        (0..self.by_color[mover].len()).map(move |index| {
            let mut parent = self.clone();
            (parent.by_color[mover].remove(index), parent)
        })
    }
}
