//! A position of either game.

use std::fmt;

use super::spelling::SpeltOut;
use super::variant::Variant;
use crate::base::{Color, IllegalMove, Move, Outcome, ParseError, Point, Symmetry, plain, tunable};
use crate::{othello, renju};

tunable! {
    /// A five-in-a-row clock is spread over so many own moves, and one more for so many stones. Most games
    /// are decided early, and one that is not tends to go on.
    MOVES_AHEAD = 8, 2;
    STONES_PER_MOVE_AHEAD = 6, 2;
}

/// Two positions are equal if the same games can follow them, whatever moves led there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Position {
    Othello(othello::Position),
    FiveInARow(renju::Position),
}

impl Variant {
    pub fn start(self) -> Position {
        match self {
            Variant::Othello(geometry) => Position::Othello(othello::Position::start(geometry)),
            Variant::FiveInARow(rule, _) => Position::FiveInARow(renju::Position::new(rule, self.size())),
        }
    }

    /// Othello's cells give a board of their own. An opening's name stands for its moves.
    pub fn parse(self, text: &str) -> Result<Position, ParseError> {
        let text = &plain(text);
        if let Some(spelt) = SpeltOut::for_variant(text, self) {
            return self.parse(&spelt.text).map_err(|error| spelt.placed(error));
        }
        match self {
            Variant::Othello(geometry) => othello::parse_position(text, geometry).map(Position::Othello),
            Variant::FiveInARow(rule, _) => {
                renju::parse_position(text, rule, self.size()).map(Position::FiveInARow)
            }
        }
    }
}

impl Position {
    pub fn variant(&self) -> Variant {
        match self {
            Position::Othello(position) => Variant::Othello(position.geometry()),
            Position::FiveInARow(position) => Variant::of_five_in_a_row(position),
        }
    }

    pub fn turn(&self) -> Color {
        match self {
            Position::Othello(position) => position.turn(),
            Position::FiveInARow(position) => position.turn(),
        }
    }

    /// The disc or stone on a point of the board.
    pub fn piece(&self, point: Point) -> Option<Color> {
        match self {
            Position::Othello(position) => position.disc(point),
            Position::FiveInARow(position) => position.stone(point),
        }
    }

    /// A point of the board in a diagram: `X`, `O`, `.` or, if it is blocked, `#`.
    pub fn symbol(&self, point: Point) -> char {
        match self {
            Position::Othello(position) if !position.geometry().is_playable(point) => othello::BLOCKED,
            _ => self.piece(point).map_or('.', Color::symbol),
        }
    }

    /// Black's foul points.
    pub fn fouls(&self) -> Vec<Point> {
        let Position::FiveInARow(position) = self else { return Vec::new() };
        position.fouls().into_iter().map(|(point, _)| point).collect()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Position::Othello(position) => position.outcome(),
            Position::FiveInARow(position) => position.outcome(),
        }
    }

    /// Empty once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        match self {
            Position::Othello(position) => position.legal_moves(),
            Position::FiveInARow(position) => position.legal_moves(),
        }
    }

    pub fn after(&self, mv: Move) -> Result<Position, IllegalMove> {
        match self {
            Position::Othello(position) => position.after(mv).map(Position::Othello),
            Position::FiveInARow(position) => position.after(mv).map(Position::FiveInARow),
        }
    }

    /// Like [`Position::after`], for game records: a foul is played, and loses.
    pub fn after_even_a_foul(&self, mv: Move) -> Result<Position, IllegalMove> {
        match self {
            Position::Othello(_) => self.after(mv),
            Position::FiveInARow(position) => position.after_even_a_foul(mv).map(Position::FiveInARow),
        }
    }

    /// Whether this is an Othello position in which the side to move can only pass.
    pub fn must_pass(&self) -> bool {
        matches!(self, Position::Othello(position) if position.must_pass())
    }

    pub fn empty_points(&self) -> u32 {
        match self {
            Position::Othello(position) => position.empties(),
            Position::FiveInARow(position) => position.empty_points(),
        }
    }

    /// Whether this is an Othello position with at most so many empty squares.
    pub fn is_othello_within(&self, empties: u32) -> bool {
        matches!(self, Position::Othello(position) if position.empties() <= empties)
    }

    /// The position with `color` to move. In Othello the other side must have no move.
    pub fn with_turn(&self, color: Color) -> Result<Position, IllegalMove> {
        match self {
            Position::Othello(position) => position.with_turn(color).map(Position::Othello),
            Position::FiveInARow(position) => Ok(Position::FiveInARow(position.with_turn(color))),
        }
    }

    /// This board set up with `pieces` on it too, in place of any that stood there, and `turn` to move. Their
    /// points must be distinct, on the board and not blocked.
    pub fn with_setup(&self, pieces: &[(Point, Color)], turn: Color) -> Position {
        let mut all = pieces.to_vec();
        for point in Point::all(self.variant().size()) {
            let is_replaced = pieces.iter().any(|&(given, _)| given == point);
            if let (Some(color), false) = (self.piece(point), is_replaced) {
                all.push((point, color));
            }
        }
        match self {
            Position::Othello(old) => {
                Position::Othello(othello::Position::from_discs(old.geometry(), all, turn))
            }
            Position::FiveInARow(old) => {
                Position::FiveInARow(renju::Position::from_stones(old.rule(), old.size(), all, turn))
            }
        }
    }

    /// The one representative of all eight orientations, and the symmetry that takes this position and its
    /// moves to it. That symmetry's inverse brings the representative's moves back.
    pub fn canonical(&self) -> (Position, Symmetry) {
        match self {
            Position::Othello(position) => {
                let (canonical, symmetry) = position.canonical();
                (Position::Othello(canonical), symmetry)
            }
            Position::FiveInARow(position) => {
                let (canonical, symmetry) = position.canonical();
                (Position::FiveInARow(canonical), symmetry)
            }
        }
    }

    /// About how many more moves the side to move should keep time for.
    pub fn moves_ahead(&self) -> u32 {
        match self {
            // Once the game is solved, the remaining moves take no time.
            Position::Othello(position) => (position.empties().saturating_sub(16) / 2).max(3),
            Position::FiveInARow(position) => {
                let expected =
                    *MOVES_AHEAD + position.stones().count() as i32 / (*STONES_PER_MOVE_AHEAD).max(1);
                (position.empty_points() / 2 + 1).min(expected.max(1) as u32)
            }
        }
    }
}

/// Text that [`Variant::parse`] reads back.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Position::Othello(position) => position.fmt(f),
            Position::FiveInARow(position) => position.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::hash::{BuildHasher, RandomState};

    use super::*;
    use crate::base::Random;
    use crate::othello::Geometry;
    use crate::renju::Rule;

    /// The start of every rule on every board; Othello's also with blocked squares.
    fn starts() -> Vec<Position> {
        let mut starts = Vec::new();
        let mut random = Random(5);
        for open in (4..=10).filter_map(Geometry::open) {
            for blocks in 0..8 {
                let geometry = open.scattering(blocks, 2, &mut random);
                starts.push(Position::Othello(othello::Position::start(geometry)));
            }
        }
        for rule in Rule::ALL {
            starts.extend(renju::SIZES.map(|size| Position::FiveInARow(renju::Position::new(rule, size))));
        }
        starts
    }

    fn transformed(position: &Position, symmetry: Symmetry) -> Position {
        match position {
            Position::Othello(position) => Position::Othello(position.transformed(symmetry)),
            Position::FiveInARow(position) => Position::FiveInARow(position.transformed(symmetry)),
        }
    }

    fn check_canonical(position: &Position) {
        let size = position.variant().size();
        let (canonical, symmetry) = position.canonical();
        for point in Point::all(size) {
            assert_eq!(
                canonical.symbol(symmetry.map_point(point, size)),
                position.symbol(point),
                "{position}"
            );
        }
        assert_eq!((canonical.turn(), canonical.outcome()), (position.turn(), position.outcome()));
        assert_eq!(canonical.canonical().1, Symmetry::IDENTITY);

        let back = symmetry.inverse();
        let brought_back: HashSet<Move> =
            canonical.legal_moves().into_iter().map(|mv| back.map_move(mv, size)).collect();
        assert_eq!(brought_back, HashSet::from_iter(position.legal_moves()), "{position}");
    }

    #[test]
    fn a_game_and_its_mirror_image_have_one_canonical_form_on_every_board() {
        let mut rng = fastrand::Rng::with_seed(18);
        let hasher = RandomState::new();
        for mut position in starts() {
            let size = position.variant().size();
            let symmetry = rng.choice(Symmetry::ALL).unwrap();
            let mut image = transformed(&position, symmetry);
            for _ in 0..100 {
                check_canonical(&position);
                let (canonical, its_twin) = (position.canonical().0, image.canonical().0);
                assert!(canonical == its_twin, "{position} and {image}");
                assert_eq!(hasher.hash_one(canonical), hasher.hash_one(its_twin));

                let Some(mv) = rng.choice(position.legal_moves()) else { break };
                position = position.after(mv).unwrap();
                image = image.after(symmetry.map_move(mv, size)).unwrap();
            }
        }
    }

    #[test]
    fn positions_of_different_rules_boards_or_turns_differ() {
        let mut positions = starts();
        positions.extend(starts().iter().filter_map(|start| start.with_turn(Color::White).ok()));
        let described = |position: &Position| format!("{:?} {position}", position.variant());
        for one in &positions {
            for other in &positions {
                assert_eq!(one == other, described(one) == described(other), "{one} and {other}");
            }
        }
    }

    #[test]
    fn the_order_of_the_moves_matters_only_if_a_pass_would_now_draw() {
        let renju = |text| Position::FiveInARow(renju::Position::new(Rule::Renju, 15)).variant().parse(text);
        let othello = |text| Variant::Othello(Geometry::PLAIN).parse(text);
        let distinct = |both: [Result<Position, _>; 2]| HashSet::from(both.map(Result::unwrap)).len();
        assert_eq!(distinct([othello("d3 c3 c4"), othello("c4 c3 d3")]), 1);
        assert_eq!(distinct([renju("h8 h9 j10"), renju("j10 h9 h8")]), 1);
        assert_eq!(distinct([renju("h8 h9 j10"), renju("h9 h8 j10")]), 2);
        assert_eq!(distinct([renju("h8 pass j10 h9"), renju("h8 h9 j10 pass")]), 2);
    }
}
