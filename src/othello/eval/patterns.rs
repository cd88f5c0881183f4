//! The network's inputs: which row of its first layer each pattern of discs selects.
//!
//! Every shape is read from each of the board's four sides, and the sides share their rows. A pattern is a
//! number with a digit for each square: 0 for the opponent's disc, 1 for none, 2 for the mover's, and 3
//! for a block on the boards that may have them. So changing sides reflects it about the empty board's.

use super::shapes::{self, SHAPES};
use crate::base::{Point, Symmetry};
use crate::othello::bitboard::{Bitboard, Square};
use crate::othello::board::Board;
use crate::othello::geometry::{Family, Geometry};
use crate::othello::position::Position;

pub const SIDES: usize = 4;
const LANES: usize = SIDES * SHAPES;
/// The rows that all sides share: the number of empty squares, and of each player's moves.
pub const COUNTS: usize = 3;
/// The network has a head for each number of empty squares up to 64.
pub const HEADS: usize = 65;

/// A row number for each shape and side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Patterns([u16; LANES]);

/// All that the network reads of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inputs {
    pub patterns: Patterns,
    pub counts: [u16; COUNTS],
    pub head: usize,
}

/// Where one family's patterns are among the rows.
pub struct Layout {
    /// Neighbouring shapes share a table if they are mirror images.
    pub tables: usize,
    /// The first row of each table, then that of the counts.
    first_rows: [usize; SHAPES + 1],
    pub radix: usize,
    count_range: usize,
    /// With no disc and no block.
    empty: Patterns,
    /// What one more in a square's digit adds to each lane.
    steps: [Patterns; Square::COUNT],
}

static LAYOUTS: [Layout; Family::ALL.len()] = [
    Layout::new(Family::Plain),
    Layout::new(Family::Four),
    Layout::new(Family::Six),
    Layout::new(Family::Blocked),
    Layout::new(Family::Ten),
];

/// What takes a listed shape, or its mirror image, to a side of the board.
pub(super) const fn lane_symmetry(is_mirrored: bool, side: usize) -> Symmetry {
    if side > 0 {
        lane_symmetry(is_mirrored, side - 1).then(Symmetry::QUARTER_TURN)
    } else if is_mirrored {
        Symmetry::MIRROR_X
    } else {
        Symmetry::IDENTITY
    }
}

impl Layout {
    const fn new(family: Family) -> Layout {
        let names = shapes::of(family);
        let (radix, width) = match family {
            Family::Plain => (3usize, u64::WIDTH),
            Family::Ten => (4, u128::WIDTH),
            _ => (4, u64::WIDTH),
        };
        let mut layout = Layout {
            tables: names.len(),
            first_rows: [0; SHAPES + 1],
            radix,
            count_range: family.size().pow(2) as usize + 1,
            empty: Patterns([0; LANES]),
            steps: [Patterns([0; LANES]); Square::COUNT],
        };
        let mut lane = 0;
        while lane < LANES {
            let (shape, side) = (lane / SIDES, lane % SIDES);
            let shapes_per_table = SHAPES / names.len();
            let table = shape / shapes_per_table;
            let symmetry = lane_symmetry(shape % shapes_per_table == 1, side);
            layout.empty.0[lane] = layout.first_rows[table] as u16;

            // Each square's name takes three letters, counting the space after it.
            let letters = names[table].as_bytes();
            let mut digit = 0;
            let mut place_value = 1;
            while 3 * digit < letters.len() {
                let named = Point::new(letters[3 * digit] - b'a', letters[3 * digit + 1] - b'1');
                let Point { x, y } = symmetry.map_point(named, family.size());
                layout.steps[(width * y + x) as usize].0[lane] = place_value as u16;
                layout.empty.0[lane] += place_value as u16;
                place_value *= radix;
                digit += 1;
            }
            layout.first_rows[table + 1] = layout.first_rows[table] + place_value;
            lane += 1;
        }
        assert!(layout.rows() <= 1 << 16);
        layout
    }

    pub const fn of(family: Family) -> &'static Layout {
        &LAYOUTS[family as usize]
    }

    /// The first row of each table, then that of the counts.
    pub fn first_rows(&self) -> &[usize] {
        &self.first_rows[..=self.tables]
    }

    pub const fn rows(&self) -> usize {
        self.first_rows[self.tables] + COUNTS * self.count_range
    }
}

/// Reads the patterns of one geometry.
#[derive(Clone, Copy)]
pub struct PatternReader {
    layout: &'static Layout,
    /// With its blocks and no disc.
    empty: Patterns,
}

impl PatternReader {
    pub const PLAIN: PatternReader =
        PatternReader { layout: Layout::of(Family::Plain), empty: Layout::of(Family::Plain).empty };

    pub fn new(geometry: Geometry) -> PatternReader {
        let layout = Layout::of(geometry.family());
        let open = PatternReader { layout, empty: layout.empty };
        let empty = match geometry.family() {
            Family::Ten => open.add(open.empty, u128::of_points(geometry.blocked()), 2),
            _ => open.add(open.empty, u64::of_points(geometry.blocked()), 2),
        };
        PatternReader { layout, empty }
    }

    #[inline(always)]
    pub fn read<B: Bitboard>(&self, board: Board<B>) -> Patterns {
        self.add(self.add(self.empty, board.player, 1), board.opponent, -1)
    }

    /// As the opponent sees them after the mover has played `square` and turned `flips`.
    #[inline(always)]
    pub fn after<B: Bitboard>(&self, patterns: Patterns, square: Square, flips: B) -> Patterns {
        let placed = patterns.add(&self.layout.steps[square.index()], 1);
        let flipped = self.add(placed, flips, 2);
        self.passed(flipped)
    }

    #[inline(always)]
    pub fn passed(&self, patterns: Patterns) -> Patterns {
        self.empty.add(&self.empty, 1).add(&patterns, -1)
    }

    /// `moves` are counts, the mover's first.
    #[inline(always)]
    pub fn inputs(&self, patterns: Patterns, empties: i32, moves: [i32; 2]) -> Inputs {
        let Layout { first_rows, tables, count_range, .. } = self.layout;
        let row = |kind: usize, count: i32| (first_rows[*tables] + kind * count_range) as u16 + count as u16;
        let counts = [row(0, empties), row(1, moves[0]), row(2, moves[1])];
        Inputs { patterns, counts, head: (empties as usize).min(HEADS - 1) }
    }

    #[inline(always)]
    fn add<B: Bitboard>(&self, mut patterns: Patterns, squares: B, times: i16) -> Patterns {
        for square in squares.squares() {
            patterns = patterns.add(&self.layout.steps[square.index()], times);
        }
        patterns
    }
}

impl Inputs {
    pub fn of(position: &Position) -> Inputs {
        let reader = PatternReader::new(position.geometry());
        let patterns = match position.geometry().family() {
            Family::Ten => reader.read::<u128>(position.board()),
            _ => reader.read::<u64>(position.board()),
        };
        reader.inputs(patterns, position.empties() as i32, position.mobility())
    }
}

impl Patterns {
    /// The row of each side for each shape.
    #[inline(always)]
    pub fn rows(&self) -> &[[u16; SIDES]] {
        self.0.as_chunks().0
    }

    /// Compiles to one vector operation for every 16 lanes.
    #[inline(always)]
    fn add(mut self, other: &Patterns, times: i16) -> Patterns {
        for (lane, step) in self.0.iter_mut().zip(&other.0) {
            *lane = lane.wrapping_add(step.wrapping_mul(times as u16));
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Color, Scanner};
    use crate::cpu::Backend;
    use crate::othello::kind::{BoardKind, with_kind};
    use crate::othello::model;

    #[test]
    fn a_row_is_its_shape_read_as_a_number() {
        let mut rng = fastrand::Rng::with_seed(20);
        for _ in 0..400 {
            let position = model::scattered_position(&mut rng);
            let (geometry, patterns) = (position.geometry(), Inputs::of(&position).patterns);
            let layout = Layout::of(geometry.family());
            for (table, names) in shapes::of(geometry.family()).iter().enumerate() {
                let points = Scanner::new(names).all_moves().unwrap().into_iter().flat_map(|mv| mv.point());
                let digits = points.rev().map(|point| match position.disc(point) {
                    Some(color) => 2 * usize::from(color == Color::Black),
                    None => 3 - 2 * usize::from(geometry.is_playable(point)),
                });
                let row = layout.first_rows[table] + digits.fold(0, |sum, digit| layout.radix * sum + digit);
                assert_eq!(usize::from(patterns.rows()[table * SHAPES / layout.tables][0]), row);
            }
        }
    }

    fn check_updates<K: BoardKind>(kind: K, board: Board<K::Bitboard>) {
        let reader = kind.masks().reader;
        let patterns = reader.read(board);
        assert_eq!(reader.passed(patterns), reader.read(board.passed()));
        for square in kind.moves(board).squares() {
            let updated = reader.after(patterns, square, kind.flips(board, square));
            assert_eq!(updated, reader.read(kind.play(board, square)));
        }
    }

    #[test]
    fn updates_agree_with_reading_the_board_afresh() {
        let mut rng = fastrand::Rng::with_seed(21);
        for _ in 0..2000 {
            let position = model::scattered_position(&mut rng);
            with_kind!(Backend::PORTABLE, position.geometry(), |kind| check_updates(kind, position.board()));
        }
    }
}
