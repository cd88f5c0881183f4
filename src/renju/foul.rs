//! Black's forbidden moves, by sections 9.2 and 9.3 of the RIF rules.
//!
//! A five outranks any foul. Overlines and double fours can be read off the four line shapes. A three
//! counts only if Black could go on to make it a straight four with a move that is itself neither a foul
//! nor a five, so an apparent double three is checked by recursion.

use super::cell::{Cell, Direction};
use super::lines::Lines;
use super::pattern::{Segment, Shape};
use crate::base::Color::Black;

/// Why Renju forbids a point to Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Foul {
    /// It makes six or more in a row.
    Overline,
    /// It makes two fours at once.
    DoubleFour,
    /// It makes two threes at once.
    DoubleThree,
}

impl Foul {
    /// Such as `double-three`.
    pub fn name(self) -> &'static str {
        match self {
            Foul::Overline => "overline",
            Foul::DoubleFour => "double-four",
            Foul::DoubleThree => "double-three",
        }
    }
}

/// The foul that these shapes are on any board, unless one of them is a five.
pub fn certain_foul(shapes: [Shape; 4]) -> Option<Foul> {
    if shapes.contains(&Shape::Overline) {
        return Some(Foul::Overline);
    }
    let fours = shapes.into_iter().filter(|shape| shape.is_four()).count();
    (fours > 1 || shapes.contains(&Shape::TwoFours)).then_some(Foul::DoubleFour)
}

/// The foul that a black stone on the empty `cell` would be under Renju rules.
pub fn foul_at(lines: &Lines, cell: Cell) -> Option<Foul> {
    match classify(lines, Trial { cell, earlier: None }, &mut |_| {}) {
        Legality::Foul(foul) => Some(foul),
        Legality::Five | Legality::Allowed => None,
    }
}

/// Visits each point whose lines are read in classifying `cell`. No stone off those lines can change the answer.
pub fn visit_grounds(lines: &Lines, cell: Cell, visit: &mut impl FnMut(Cell)) {
    classify(lines, Trial { cell, earlier: None }, visit);
}

#[derive(PartialEq, Eq)]
enum Legality {
    Five,
    Foul(Foul),
    Allowed,
}

/// A black stone that is only imagined, on top of those imagined before it.
#[derive(Clone, Copy)]
struct Trial<'a> {
    cell: Cell,
    earlier: Option<&'a Trial<'a>>,
}

impl Trial<'_> {
    fn segments(self, lines: &Lines) -> [Segment; 4] {
        let mut segments = Direction::ALL.map(|direction| lines.segment(self.cell, direction));
        for earlier in std::iter::successors(self.earlier, |trial| trial.earlier) {
            if let Some((direction, offset)) = self.cell.offset_to(earlier.cell) {
                segments[direction as usize] = segments[direction as usize].with(offset, Black);
            }
        }
        segments
    }
}

fn classify(lines: &Lines, trial: Trial, visit: &mut impl FnMut(Cell)) -> Legality {
    visit(trial.cell);
    let segments = trial.segments(lines);
    let shapes = segments.map(|segment| lines.patterns.shape(segment, Black));
    if shapes.contains(&Shape::Five) {
        return Legality::Five;
    }
    if let Some(foul) = certain_foul(shapes) {
        return Legality::Foul(foul);
    }
    let apparent_threes =
        Direction::ALL.into_iter().filter(|&direction| shapes[direction as usize].is_open_three());
    let is_real = |&direction: &Direction| {
        let segment = segments[direction as usize];
        [-3, -2, -1, 1, 2, 3].into_iter().any(|offset| {
            let next = Trial { cell: trial.cell.step(direction, offset), earlier: Some(&trial) };
            segment.at(offset) == Segment::EMPTY
                && lines.patterns.shape(segment.with(offset, Black), Black) == Shape::OpenFour
                && classify(lines, next, visit) == Legality::Allowed
        })
    };
    if apparent_threes.clone().count() > 1 && apparent_threes.filter(is_real).nth(1).is_some() {
        return Legality::Foul(Foul::DoubleThree);
    }
    Legality::Allowed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Color, Point};
    use crate::renju::model::Model;
    use crate::renju::{Position, Rule};

    /// The foul at `*` in a diagram, which is drawn in the middle of the board.
    fn foul_in(diagram: &str) -> Option<Foul> {
        let mut lines = Lines::new(Rule::Renju, 15);
        let mut asked = Cell::PASS;
        for (y, row) in diagram.split_whitespace().enumerate() {
            for (x, symbol) in row.chars().enumerate() {
                let cell = Cell::at(Point::new(3 + x as u8, 3 + y as u8));
                match symbol {
                    'X' => lines.toggle(cell, Color::Black),
                    'O' => lines.toggle(cell, Color::White),
                    '*' => asked = cell,
                    _ => {}
                }
            }
        }
        foul_at(&lines, asked)
    }

    #[test]
    fn fouls_on_one_line() {
        assert_eq!(foul_in("XXX*XX"), Some(Foul::Overline));
        for two_fours in ["X.X*X.X", "XX.*X.XX", "XXX.*.XXX"] {
            assert_eq!(foul_in(two_fours), Some(Foul::DoubleFour), "{two_fours}");
        }
        assert_eq!(foul_in("XX*X"), None);
    }

    #[test]
    fn a_five_outranks_an_overline() {
        let diagram = "..X..
                       ..X..
                       ..X..
                       XX*XX
                       ..X..
                       ..X..";
        assert_eq!(foul_in(diagram), None);
    }

    #[test]
    fn a_three_needs_a_legal_straight_four() {
        let both_real = "..X..
                         ..X..
                         X.*X.";
        let completed_by_an_overline = ".X...
                                        .X...
                                        .X...
                                        X.*X.
                                        .X.X.
                                        .X..X";
        let completed_by_a_five = ".X...
                                   .X...
                                   X.*X.
                                   .X.X.
                                   .X..X";
        assert_eq!(foul_in(both_real), Some(Foul::DoubleThree));
        assert_eq!(foul_in(completed_by_an_overline), None);
        assert_eq!(foul_in(completed_by_a_five), None);
    }

    #[test]
    fn fouls_agree_with_the_model_on_crowded_boards() {
        let mut rng = fastrand::Rng::with_seed(11);
        let mut found = [0; 3];
        for _ in 0..1500 {
            let position: Position = Model::scatter(&mut rng, Rule::Renju, 15, (0.3, 0.05));
            let mut model = Model::of(&position);
            let expected: Vec<_> = model
                .empty_points()
                .into_iter()
                .filter_map(|point| Some((point, model.foul(point)?)))
                .collect();
            assert_eq!(position.fouls(), expected, "{position}");
            expected.iter().for_each(|&(_, foul)| found[foul as usize] += 1);
        }
        assert!(found.iter().all(|&count| count > 500), "{found:?}");
    }
}
