//! The eight reflections and rotations of a square board.

use super::moves::Move;
use super::point::Point;

/// One of the eight reflections and rotations of a square board.
///
/// It mirrors the columns, the rows, both or neither, and then perhaps exchanges columns with rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    mirrors_x: bool,
    mirrors_y: bool,
    transposes: bool,
}

impl Symmetry {
    /// Changes nothing.
    pub const IDENTITY: Symmetry = Symmetry::numbered(0);
    /// Exchanges the first column with the last.
    pub const MIRROR_X: Symmetry = Symmetry::numbered(1);
    /// Exchanges the first row with the last.
    pub const MIRROR_Y: Symmetry = Symmetry::numbered(2);
    /// Exchanges columns with rows, and keeps a1.
    pub const TRANSPOSE: Symmetry = Symmetry::numbered(4);
    /// Takes a1 to the other end of row 1.
    pub const QUARTER_TURN: Symmetry = Symmetry::MIRROR_Y.then(Symmetry::TRANSPOSE);

    /// The identity comes first. The order breaks ties between symmetries, so it must stay.
    pub const ALL: [Symmetry; 8] = {
        let mut all = [Symmetry::IDENTITY; 8];
        let mut number = 0;
        while number < all.len() {
            all[number] = Symmetry::numbered(number);
            number += 1;
        }
        all
    };

    const fn numbered(number: usize) -> Symmetry {
        Symmetry { mirrors_x: number & 1 != 0, mirrors_y: number & 2 != 0, transposes: number & 4 != 0 }
    }

    /// Those that leave a board of this `size` and with these `contents` as it is.
    pub(crate) fn keeping<T: PartialEq>(size: u8, contents: impl Fn(Point) -> T) -> Vec<Symmetry> {
        let keeps = |symmetry: &Symmetry| {
            Point::all(size).all(|point| contents(point) == contents(symmetry.map_point(point, size)))
        };
        Symmetry::ALL.into_iter().filter(keeps).collect()
    }

    /// The symmetry that undoes this one.
    pub const fn inverse(self) -> Symmetry {
        if self.transposes { self.with_axes_exchanged() } else { self }
    }

    /// This symmetry followed by `next`.
    pub const fn then(self, next: Symmetry) -> Symmetry {
        // After a transposition, the columns that `next` mirrors are what were rows.
        let next = if self.transposes { next.with_axes_exchanged() } else { next };
        Symmetry {
            mirrors_x: self.mirrors_x != next.mirrors_x,
            mirrors_y: self.mirrors_y != next.mirrors_y,
            transposes: self.transposes != next.transposes,
        }
    }

    const fn with_axes_exchanged(self) -> Symmetry {
        Symmetry { mirrors_x: self.mirrors_y, mirrors_y: self.mirrors_x, ..self }
    }

    /// The image of a point of a board of this `size`. For a point off the board, the result means nothing.
    pub const fn map_point(self, point: Point, size: u8) -> Point {
        let last = size.wrapping_sub(1);
        let x = if self.mirrors_x { last.wrapping_sub(point.x) } else { point.x };
        let y = if self.mirrors_y { last.wrapping_sub(point.y) } else { point.y };
        if self.transposes { Point::new(y, x) } else { Point::new(x, y) }
    }

    /// A pass stays a pass.
    pub const fn map_move(self, mv: Move, size: u8) -> Move {
        match mv {
            Move::Place(point) => Move::Place(self.map_point(point, size)),
            Move::Pass => Move::Pass,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_symmetries_keep_their_order() {
        let images = Symmetry::ALL.map(|symmetry| symmetry.map_point(Point::new(1, 0), 8).to_string());
        assert_eq!(images, ["b1", "g1", "b8", "g8", "a2", "a7", "h2", "h7"]);
        assert_eq!(Symmetry::QUARTER_TURN.map_point(Point::new(0, 0), 8), Point::new(7, 0));
    }

    #[test]
    fn inverses_and_compositions_agree_with_mapping_step_by_step() {
        for size in 4..=22 {
            for mv in Point::all(size).map(Move::Place).chain([Move::Pass]) {
                for first in Symmetry::ALL {
                    let image = first.map_move(mv, size);
                    assert_eq!(first.inverse().map_move(image, size), mv);
                    for second in Symmetry::ALL {
                        assert_eq!(first.then(second).map_move(mv, size), second.map_move(image, size));
                    }
                }
            }
        }
    }
}
