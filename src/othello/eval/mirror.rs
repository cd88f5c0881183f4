//! What makes the plain board's network blind to reflection.
//!
//! The two halves of a side's sum are the same units, looking along the side from its two ends. So a pattern's
//! row is that of its mirror image, its twin, with the halves exchanged. The other boards need none of this:
//! they read every shape in both directions.

use std::sync::LazyLock;

use super::patterns::{Layout, lane_symmetry};
use super::shapes::{self, SHAPES};
use crate::base::Point;
use crate::othello::geometry::Family;

/// A shape that is symmetric about a diagonal lies between two sides. For each shape, so many quarter turns
/// lead from the side that gets the first half of its row to the side that gets the second.
pub const TURNS: [usize; SHAPES] = [0, 0, 0, 0, 3, 0, 0, 0, 3, 1, 3, 1];

static TWINS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let layout = Layout::of(Family::Plain);
    let shapes: Vec<Vec<Point>> = shapes::of(Family::Plain).iter().map(|names| points(names)).collect();
    let mut twins = Vec::with_capacity(layout.rows());
    for (shape, turns) in shapes.iter().zip(TURNS) {
        let image: Vec<Point> =
            shape.iter().map(|&point| lane_symmetry(true, turns).map_point(point, 8)).collect();
        let (table, places) = shapes
            .iter()
            .enumerate()
            .find_map(|(table, other)| Some((table, places_in(other, &image)?)))
            .expect("the mirror image of every shape is a shape");
        // Each square multiplies the patterns by the three things that it may hold.
        let mut rows = vec![layout.first_rows()[table] as u16];
        for place in places {
            let place_value = 3u16.pow(place);
            rows = (0..3).flat_map(|digit| rows.iter().map(move |row| row + digit * place_value)).collect();
        }
        twins.extend(rows);
    }
    // The counts are their own mirror images.
    twins.extend(twins.len() as u16..layout.rows() as u16);
    twins
});

fn points(names: &str) -> Vec<Point> {
    names.split(' ').map(str::as_bytes).map(|name| Point::new(name[0] - b'a', name[1] - b'1')).collect()
}

/// Where each of `points` comes in `shape`, if they are all in it.
fn places_in(shape: &[Point], points: &[Point]) -> Option<Vec<u32>> {
    points.iter().map(|point| Some(shape.iter().position(|other| other == point)? as u32)).collect()
}

/// The row of the mirror image of the pattern that selects `row`.
pub fn twin(row: usize) -> usize {
    TWINS[row].into()
}

#[inline(always)]
pub fn halves_exchanged<T: Copy, const N: usize>(values: [T; N]) -> [T; N] {
    std::array::from_fn(|index| values[(index + N / 2) % N])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twin_of_a_twin_is_the_row_itself() {
        let rows = 0..Layout::of(Family::Plain).rows();
        assert!(rows.clone().all(|row| twin(twin(row)) == row));
        // The mover on a1 alone, and on h1 alone, among the opponent's discs.
        assert_eq!(twin(2), 2 * 3usize.pow(7));
    }
}
