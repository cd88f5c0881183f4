//! The 26 openings of Renju: 13 direct and 13 indirect.

use crate::base::{Move, Point, Symmetry};

/// Each name with its third move's offset from the centre, after the second at (0, 1) or (1, 1).
const OPENINGS: [[(&str, [i8; 2]); 13]; 2] = [
    [
        ("Kansei", [0, 2]),
        ("Keigetsu", [1, 2]),
        ("Sosei", [2, 2]),
        ("Kagetsu", [1, 1]),
        ("Zangetsu", [2, 1]),
        ("Ugetsu", [1, 0]),
        ("Kinsei", [2, 0]),
        ("Shogetsu", [0, -1]),
        ("Kyugetsu", [1, -1]),
        ("Shingetsu", [2, -1]),
        ("Zuisei", [0, -2]),
        ("Sangetsu", [1, -2]),
        ("Yusei", [2, -2]),
    ],
    [
        ("Chosei", [2, 2]),
        ("Kyogetsu", [2, 1]),
        ("Kosei", [2, 0]),
        ("Suigetsu", [2, -1]),
        ("Ryusei", [2, -2]),
        ("Ungetsu", [1, 0]),
        ("Hogetsu", [1, -1]),
        ("Rangetsu", [1, -2]),
        ("Gingetsu", [0, -1]),
        ("Myojo", [0, -2]),
        ("Shagetsu", [-1, -1]),
        ("Meigetsu", [-1, -2]),
        ("Suisei", [-2, -2]),
    ],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedOpening {
    is_indirect: bool,
    index: usize,
}

impl NamedOpening {
    pub fn all() -> impl Iterator<Item = NamedOpening> {
        (0..26).map(|number| NamedOpening { is_indirect: number >= 13, index: number % 13 })
    }

    /// The opening that a game's first three moves are, in any orientation.
    pub fn of(moves: &[Move], size: u8) -> Option<NamedOpening> {
        let first_three = moves.get(..3).filter(|_| size % 2 == 1)?;
        NamedOpening::all().find(|opening| {
            let moves = opening.points(size).map(Move::Place);
            Symmetry::ALL.iter().any(|symmetry| moves.map(|mv| symmetry.map_move(mv, size)) == first_three)
        })
    }

    pub fn points(self, size: u8) -> [Point; 3] {
        let third = OPENINGS[usize::from(self.is_indirect)][self.index].1;
        [[0, 0], [self.is_indirect.into(), 1], third]
            .map(|[x, y]| Point::new((size / 2).wrapping_add_signed(x), (size / 2).wrapping_add_signed(y)))
    }

    /// Such as D8.
    pub fn id(self) -> String {
        format!("{}{}", if self.is_indirect { 'I' } else { 'D' }, self.index + 1)
    }

    pub fn name(self) -> &'static str {
        OPENINGS[usize::from(self.is_indirect)][self.index].0
    }
}
