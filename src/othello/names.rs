//! The names of openings, which stand for positions: any order of moves and any orientation will do.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::geometry::Geometry;
use super::position::Position;
use super::text::parse_position;

/// The usual name first, and then any others; and one way to get there.
pub const OPENINGS: &[(&[&str], &str)] = &[
    (&["Parallel"], "f5 f4"),
    (&["Diagonal"], "f5 f6"),
    (&["Perpendicular"], "f5 d6"),
    // Perpendicular, with 3. c3.
    (&["Tiger"], "f5 d6 c3 d3 c4"),
    (&["Aubrey", "Tanaka"], "f5 d6 c3 d3 c4 b3"),
    (&["Brightwell"], "f5 d6 c3 d3 c4 f4 e3"),
    (&["Leader's Tiger"], "f5 d6 c3 d3 c4 f4 e6"),
    (&["Stephenson"], "f5 d6 c3 d3 c4 f4 f6"),
    (&["Kung"], "f5 d6 c3 d3 c4 f4 f6 b4"),
    (&["No-Kung"], "f5 d6 c3 d3 c4 f4 f6 g5"),
    (&["Comp'Oth"], "f5 d6 c3 d3 c4 f4 f6 f3"),
    (&["Lightning Bolt"], "f5 d6 c3 d3 c4 f4 f6 f3 e3"),
    (&["Rose-Bill"], "f5 d6 c3 d3 c4 f4 c5 b3 c2"),
    (&["Central Rose-Bill"], "f5 d6 c3 d3 c4 f4 c5 b3 c2 b4"),
    (&["Tamenori"], "f5 d6 c3 d3 c4 f4 c5 b3 c2 e6"),
    (&["Ishii"], "f5 d6 c3 d3 c4 f4 c5 b4 b5 c6 f3 e6 e3"),
    (&["Mainline Tiger"], "f5 d6 c3 d3 c4 f4 c5 b4 b5 c6 f3 e6 e3 g6 f6 g5 d7 g3"),
    (&["Ganglion"], "f5 d6 c3 g5"),
    // Perpendicular, with 3. c4.
    (&["Cat"], "f5 d6 c4 d3 c5"),
    (&["Sakaguchi"], "f5 d6 c4 d3 c5 f4 e3 f3 c2 c6"),
    (&["Berner"], "f5 d6 c4 d3 c5 f4 e3 f3 c2 b4 b3"),
    (&["Italian"], "f5 d6 c4 d3 e6"),
    (&["No-Cat"], "f5 d6 c4 g5"),
    (&["Swallow"], "f5 d6 c4 g5 c6"),
    // Perpendicular, with 3. c5.
    (&["Horse"], "f5 d6 c5 f4 d3"),
    (&["Mimura"], "f5 d6 c5 f4 e3 d3"),
    (&["Bhagat"], "f5 d6 c5 f4 e3 c6 d7"),
    (&["Shaman", "Danish"], "f5 d6 c5 f4 e3 c6 f3"),
    (&["Inoue"], "f5 d6 c5 f4 e3 c6 e6"),
    (&["Iago"], "f5 d6 c5 f4 e3 c6 e6 f6"),
    (&["Ralle"], "f5 d6 c5 f4 e3 c6 d3 f3"),
    (&["Rose"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7"),
    (&["Greenberg", "Dawg"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 e7"),
    (&["Flat"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g4"),
    (&["Rotating Flat"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g4 c4"),
    (&["Murakami"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g4 c4 g6"),
    (&["Rose-Birth"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g3 c4"),
    (&["Rose-Birdie", "Rose-Tamenori"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g3 c4 b4"),
    (&["Brightstein"], "f5 d6 c5 f4 e3 c6 d3 f6 e6 d7 g3 c4 g5 c3 b4 e2"),
    // Diagonal.
    (&["Wing"], "f5 f6 d3 f4"),
    (&["Semi-Wing"], "f5 f6 c4 f4"),
    (&["X-square"], "f5 f6 e6 d6 g7"),
    (&["Raccoon Dog"], "f5 f6 e6 d6 d7"),
    (&["Rocket"], "f5 f6 e6 d6 c7"),
    (&["Lollipop"], "f5 f6 e6 d6 c7 f4"),
    (&["Hamilton"], "f5 f6 e6 d6 c7 c6 d7"),
    (&["Snake", "Peasant"], "f5 f6 e6 d6 f7"),
    (&["Pyramid"], "f5 f6 e6 d6 f7 e3 d7 e7 c6 c5 d3"),
    (&["Heath", "Tobidashi"], "f5 f6 e6 d6 e7"),
    (&["Heath-Chimney"], "f5 f6 e6 d6 e7 f4"),
    (&["Heath-Bat"], "f5 f6 e6 d6 e7 g5 c5"),
    (&["Iwasaki"], "f5 f6 e6 d6 e7 g5 g4"),
    (&["Buffalo"], "f5 f6 e6 d6 c3"),
    (&["Hokuriku Buffalo"], "f5 f6 e6 d6 c3 d3"),
    (&["Maruoka Buffalo"], "f5 f6 e6 d6 c3 g4 c6"),
    (&["Tanida Buffalo"], "f5 f6 e6 d6 c3 f4 c6 d3 e3 d2"),
    (&["Cow"], "f5 f6 e6 d6 c5"),
    (&["Chimney"], "f5 f6 e6 d6 c5 f4"),
    (&["Bat", "Cambridge"], "f5 f6 e6 d6 c5 e3 e7"),
    (&["Melnikov"], "f5 f6 e6 d6 c5 e3 e7 c7 d7 c6 d3"),
    (&["Rose-v-Toth"], "f5 f6 e6 d6 c5 e3 d3"),
    (&["Landau"], "f5 f6 e6 d6 c5 e3 d3 c4 c3"),
    (&["Maruoka"], "f5 f6 e6 d6 c5 e3 d3 c4 c6 b5"),
    (&["Tanida"], "f5 f6 e6 d6 c5 e3 d3 g5"),
    (&["Aircraft", "Feldborg"], "f5 f6 e6 d6 c5 e3 d3 g5 d7"),
    (&["Sailboat"], "f5 f6 e6 d6 c5 e3 d3 g5 e2 b5"),
];

/// No opening with a name is longer.
pub const MAX_NAMED_PLIES: usize = 18;

static BY_POSITION: LazyLock<HashMap<Position, &str>> = LazyLock::new(|| {
    let position = |moves| parse_position(moves, Geometry::PLAIN).expect("the table's moves are legal");
    OPENINGS.iter().map(|&(names, moves)| (position(moves).canonical().0, names[0])).collect()
});

pub fn opening_name(position: &Position) -> Option<&'static str> {
    BY_POSITION.get(&position.canonical().0).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_opening_is_a_position_of_its_own() {
        assert_eq!(BY_POSITION.len(), OPENINGS.len());
        assert_eq!(OPENINGS.iter().map(|(_, moves)| moves.split(' ').count()).max(), Some(MAX_NAMED_PLIES));
    }
}
