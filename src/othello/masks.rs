//! What the search needs to know of a board's shape, as bitboards that are worked out once.

use super::bitboard::Bitboard;
use super::eval::patterns::PatternReader;
use super::geometry::Geometry;

pub struct Masks<B> {
    pub playable: B,
    pub squares: i32,
    /// No line can turn a disc here, whether the edge or a blocked square shields it.
    pub corners: B,
    /// The squares diagonally next to a corner.
    pub x_squares: B,
    /// At most one line can turn a disc here.
    pub edges: B,
    /// For each line, the squares whose neighbour before them is playable, and those whose next one is.
    pub linked: [[B; 2]; 4],
    pub reader: PatternReader,
}

impl<B: Bitboard> Masks<B> {
    pub fn new(geometry: Geometry) -> Masks<B> {
        let playable: B = geometry.playable().converted();
        let last_column = B::FIRST_COLUMN << u32::from(B::WIDTH - 1);
        // For each line, the squares from which a step along it would wrap round to another row.
        let wrapping = [last_column, B::EMPTY, last_column, B::FIRST_COLUMN];
        let linked = std::array::from_fn(|line| {
            let has_next = playable & !wrapping[line] & playable >> B::SHIFTS[line];
            [has_next << B::SHIFTS[line], has_next]
        });

        // The squares that can be flipped along at least one line, and along at least two.
        let (mut once, mut twice) = (B::EMPTY, B::EMPTY);
        for [before, after] in linked {
            let flippable = before & after;
            twice = twice | once & flippable;
            once = once | flippable;
        }
        let corners = playable & !once;
        let diagonal_neighbours = |line: usize| {
            let ([before, after], shift) = (linked[line], B::SHIFTS[line]);
            (corners & after) << shift | (corners & before) >> shift
        };
        Masks {
            playable,
            squares: geometry.squares(),
            corners,
            x_squares: (diagonal_neighbours(2) | diagonal_neighbours(3)) & !corners,
            edges: playable & !twice,
            linked,
            reader: PatternReader::new(geometry),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Point;

    #[test]
    fn the_squares_beside_a_block_on_the_edge_are_corners() {
        let masks = Masks::<u128>::new(Geometry::open(10).unwrap().blocking(&[Point::new(4, 0)]).unwrap());
        let names: Vec<String> = masks.corners.points().map(|point| point.to_string()).collect();
        assert_eq!(names, ["a1", "d1", "f1", "j1", "a10", "j10"]);
    }
}
