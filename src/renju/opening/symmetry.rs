//! The symmetries of a group of stones, wherever on the board it lies.

use crate::base::{Color, Point, Symmetry};
use crate::renju::position::Position;

/// A reflection or rotation of the board, and then a shift.
#[derive(Clone, Copy)]
struct Motion {
    symmetry: Symmetry,
    shift: [i32; 2],
    size: u8,
}

impl Motion {
    /// Only one shift can bring the stones back onto themselves: that which brings their bounding box back.
    fn for_stones(symmetry: Symmetry, stones: &[(Point, Color)], size: u8) -> Motion {
        let before = lowest_corner(stones.iter().map(|&(point, _)| point));
        let after = lowest_corner(stones.iter().map(|&(point, _)| symmetry.map_point(point, size)));
        Motion { symmetry, shift: [before[0] - after[0], before[1] - after[1]], size }
    }

    /// None if it leaves the board.
    fn image(self, point: Point) -> Option<Point> {
        if !point.fits(self.size) {
            return None;
        }
        let turned = self.symmetry.map_point(point, self.size);
        let x = u8::try_from(i32::from(turned.x) + self.shift[0]).ok()?;
        let y = u8::try_from(i32::from(turned.y) + self.shift[1]).ok()?;
        Some(Point::new(x, y)).filter(|image| image.fits(self.size))
    }
}

fn lowest_corner(points: impl Iterator<Item = Point>) -> [i32; 2] {
    let mut corner = [i32::MAX; 2];
    for point in points {
        corner = [corner[0].min(point.x.into()), corner[1].min(point.y.into())];
    }
    corner
}

/// The motions that bring a position's stones back onto themselves.
pub struct Symmetries(Vec<Motion>);

impl Symmetries {
    /// With no stone, only the identity.
    pub fn of(position: &Position) -> Symmetries {
        let stones: Vec<(Point, Color)> = position.stones().collect();
        let candidates = if stones.is_empty() { &[Symmetry::IDENTITY][..] } else { &Symmetry::ALL };
        let mut motions = Vec::new();
        for &symmetry in candidates {
            let motion = Motion::for_stones(symmetry, &stones, position.size());
            let lands_on_its_color = |&(point, color): &(Point, Color)| {
                motion.image(point).and_then(|image| position.stone(image)) == Some(color)
            };
            if stones.iter().all(lands_on_its_color) {
                motions.push(motion);
            }
        }
        Symmetries(motions)
    }

    /// Whether stones on the two points would make the same shape.
    pub fn relate(&self, one: Point, other: Point) -> bool {
        self.0.iter().any(|motion| motion.image(one) == Some(other))
    }

    /// The first of each class of points.
    pub fn distinct(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let mut firsts: Vec<Point> = Vec::new();
        for point in points {
            if self.0.len() == 1 || !firsts.iter().any(|&first| self.relate(first, point)) {
                firsts.push(point);
            }
        }
        firsts
    }
}
