//! The groups of squares that the network reads, as seen from the side of row 1.

use crate::othello::geometry::Family;

/// A family that lists only half as many reads each in its mirror image too.
pub const SHAPES: usize = 12;

pub const fn of(family: Family) -> &'static [&'static str] {
    match family {
        Family::Plain => &[
            "a1 b1 c1 d1 e1 f1 g1 h1",
            "a2 b2 c2 d2 e2 f2 g2 h2",
            "a3 b3 c3 d3 e3 f3 g3 h3",
            "a4 b4 c4 d4 e4 f4 g4 h4",
            "a1 b1 a2 b2 c1 c2 a3 b3",
            "a1 b1 a2 b2 c1 d1 c2 d2",
            "c1 d1 e1 f1 c2 d2 e2 f2",
            "h1 g1 h2 g2 f1 e1 f2 e2",
            "a1 b2 c3 d4 e5 f6 g7 h8",
            "b1 c2 d3 e4 f5 g6 h7",
            "f1 e2 d3 c4 b5 a6",
            "d1 e2 f3 g4 h5",
        ],
        Family::Four => {
            &["a1 b1 c1 d1", "a2 b2 c2 d2", "a1 b1 a2 b2", "a1 b2 c3 d4", "b1 c2 d3", "b1 c1 b2 c2"]
        }
        Family::Six => &[
            "a1 b1 c1 d1 e1 f1",
            "a2 b2 c2 d2 e2 f2",
            "a3 b3 c3 d3 e3 f3",
            "a1 b1 b2 a2 c1 c2",
            "a1 b2 c3 d4 e5 f6",
            "b1 c2 d3 e4 f5",
        ],
        Family::Blocked => &[
            "a1 b1 c1 d1 e1 f1",
            "a2 b2 c2 d2 e2 f2",
            "a3 b3 c3 d3 e3 f3",
            "a1 b1 b2 a2 c1 c2",
            "a1 b2 c3 d4 e5 f6",
            "c1 d1 e1 c2 d2 e2",
        ],
        Family::Ten => &[
            "a1 b1 c1 d1 e1 f1",
            "a2 b2 c2 d2 e2 f2",
            "a3 b3 c3 d3 e3 f3",
            "a1 b1 b2 a2 c1 c2",
            "a1 b2 c3 d4 e5 e4",
            "c1 d1 e1 f1 g1 h1",
        ],
    }
}
