//! The boards that Othello is played on: their sizes and blocked squares.

use super::bitboard::Bitboard;
use crate::base::{Point, Random, Symmetry, scramble};

pub const SIZES: [u8; 4] = [4, 6, 8, 10];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadBlock {
    #[error("the blocked square {0} is off the board")]
    OffBoard(Point),
    #[error("{0} holds a disc at the start, so it cannot be blocked")]
    UnderDisc(Point),
    #[error("random blocks go outside the central 4x4, and this board has no such square")]
    NoRoom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Geometry {
    size: u8,
    /// The squares of the board that are not blocked.
    playable: u128,
}

/// The boards that share one set of weights. All but the first may have blocked squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Plain,
    Four,
    Six,
    Blocked,
    Ten,
}

impl Family {
    pub const ALL: [Family; 5] = [Family::Plain, Family::Four, Family::Six, Family::Blocked, Family::Ten];

    pub const fn size(self) -> u8 {
        [8, 4, 6, 8, 10][self as usize]
    }

    /// Its board with no square blocked.
    pub const fn open(self) -> Geometry {
        Geometry { size: self.size(), playable: square_of_size(self.size()) }
    }

    pub const fn name(self) -> &'static str {
        ["othello", "othello-4x4", "othello-6x6", "othello-blocked", "othello-10x10"][self as usize]
    }
}

const fn square_of_size(size: u8) -> u128 {
    (u128::FIRST_COLUMN & ((1 << (size * u128::WIDTH)) - 1)) * ((1 << size) - 1)
}

impl Geometry {
    pub const PLAIN: Geometry = Family::Plain.open();

    /// With no square blocked.
    pub fn open(size: u8) -> Option<Geometry> {
        SIZES.contains(&size).then(|| Geometry { size, playable: square_of_size(size) })
    }

    pub fn size(self) -> u8 {
        self.size
    }

    pub fn family(self) -> Family {
        match self.size {
            4 => Family::Four,
            6 => Family::Six,
            8 if self == Geometry::PLAIN => Family::Plain,
            8 => Family::Blocked,
            _ => Family::Ten,
        }
    }

    pub fn playable(self) -> u128 {
        self.playable
    }

    /// How many squares count in the score.
    pub fn squares(self) -> i32 {
        self.playable.count()
    }

    pub fn is_playable(self, point: Point) -> bool {
        point.fits(self.size) && self.playable.has(u128::square(point))
    }

    pub fn blocked(self) -> impl Iterator<Item = Point> {
        (square_of_size(self.size) & !self.playable).points()
    }

    /// Whether `point` is in the central square that is `width` wide.
    pub fn is_central(self, point: Point, width: u8) -> bool {
        let range = (self.size - width) / 2..(self.size + width) / 2;
        range.contains(&point.x) && range.contains(&point.y)
    }

    /// With any points of the board blocked too.
    pub fn without(self, points: impl IntoIterator<Item = Point>) -> Geometry {
        Geometry { playable: self.playable & !u128::of_points(points), ..self }
    }

    /// With more blocked squares, which must leave room for the first four discs.
    pub fn blocking(self, points: &[Point]) -> Result<Geometry, BadBlock> {
        for &point in points {
            if !point.fits(self.size) {
                return Err(BadBlock::OffBoard(point));
            }
            if self.is_central(point, 2) {
                return Err(BadBlock::UnderDisc(point));
            }
        }
        Ok(self.without(points.iter().copied()))
    }

    /// With up to `count` more blocked squares, outside the central square that is `width` wide.
    pub fn scattering(self, count: usize, width: u8, random: &mut Random) -> Geometry {
        let mut outer: Vec<Point> =
            self.playable.points().filter(|&point| !self.is_central(point, width)).collect();
        random.shuffle(&mut outer);
        self.without(outer.into_iter().take(count))
    }

    /// The common variant: four or five blocked squares outside the central 4x4.
    pub fn blocking_at_random(self, random: &mut Random) -> Result<Geometry, BadBlock> {
        if self.size <= 4 {
            return Err(BadBlock::NoRoom);
        }
        Ok(self.scattering(4 + random.below(2), 4, random))
    }

    /// A hash of the size and the playable squares.
    pub(super) fn key(self) -> u64 {
        scramble(scramble(self.playable as u64) ^ (self.playable >> 64) as u64 ^ u64::from(self.size) << 60)
    }

    pub(super) fn map_squares(self, squares: u128, symmetry: Symmetry) -> u128 {
        u128::of_points(squares.points().map(|point| symmetry.map_point(point, self.size)))
    }

    pub(super) fn transformed(self, symmetry: Symmetry) -> Geometry {
        let whole = square_of_size(self.size);
        Geometry { playable: whole ^ self.map_squares(whole ^ self.playable, symmetry), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_blocks_are_four_or_five_outside_the_central_sixteen() {
        let mut counts = std::collections::BTreeSet::new();
        for (seed, size) in (0..60).zip([6, 8, 10].into_iter().cycle()) {
            let open = Geometry::open(size).unwrap();
            let geometry = open.blocking_at_random(&mut Random(seed)).unwrap();
            assert_eq!(open.blocking_at_random(&mut Random(seed)), Ok(geometry));
            let is_outer = |line: u8| line < size / 2 - 2 || line >= size / 2 + 2;
            assert!(geometry.blocked().all(|point| is_outer(point.x) || is_outer(point.y)));
            counts.insert(open.squares() - geometry.squares());
        }
        assert_eq!(Vec::from_iter(counts), [4, 5]);
        assert_eq!(Geometry::open(4).unwrap().blocking_at_random(&mut Random(1)), Err(BadBlock::NoRoom));
    }
}
