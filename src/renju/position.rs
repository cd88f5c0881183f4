//! A game state with its result, for everything outside the search.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::cell::Cell;
use super::foul::{Foul, foul_at};
use super::lines::Lines;
use super::rule::{Rule, SIZES};
use crate::base::{Color, IllegalMove, Move, Outcome, Point, Symmetry};

/// Two positions are equal if the same games can follow them, whatever moves led there.
#[derive(Clone)]
pub struct Position {
    lines: Box<Lines>,
    turn: Color,
    empty_points: u32,
    just_passed: bool,
    outcome: Option<Outcome>,
}

impl Position {
    /// An empty board; `size` must be in [`SIZES`].
    pub fn new(rule: Rule, size: u8) -> Position {
        assert!(SIZES.contains(&size));
        let lines = Box::new(Lines::new(rule, size));
        let empty_points = u32::from(size).pow(2);
        Position { lines, turn: Color::Black, empty_points, just_passed: false, outcome: None }
    }

    /// A set-up position. The points must be distinct and on the board; the counts may be anything.
    pub fn from_stones(rule: Rule, size: u8, stones: Vec<(Point, Color)>, turn: Color) -> Position {
        let mut position = Position { turn, ..Position::new(rule, size) };
        for &(point, color) in &stones {
            position.lines.toggle(Cell::at(point), color);
        }
        position.empty_points -= stones.len() as u32;
        let five = stones.iter().find(|&&(point, color)| position.lines.makes_five(Cell::at(point), color));
        let full = (position.empty_points == 0).then_some(Outcome::Draw);
        position.outcome = five.map(|&(_, color)| Outcome::Win(color)).or(full);
        position
    }

    pub(super) fn lines(&self) -> &Lines {
        &self.lines
    }

    pub fn rule(&self) -> Rule {
        self.lines.rule
    }

    pub fn size(&self) -> u8 {
        self.lines.size
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn empty_points(&self) -> u32 {
        self.empty_points
    }

    pub fn stone(&self, point: Point) -> Option<Color> {
        self.lines.stone(Cell::at(point))
    }

    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        Point::all(self.size()).filter_map(|point| Some((point, self.stone(point)?)))
    }

    fn foul(&self, point: Point, color: Color) -> Option<Foul> {
        let applies = self.rule().has_fouls(color) && self.stone(point).is_none();
        if applies { foul_at(&self.lines, Cell::at(point)) } else { None }
    }

    /// Black's foul points, whoever is to move.
    pub fn fouls(&self) -> Vec<(Point, Foul)> {
        Point::all(self.size()).filter_map(|point| Some((point, self.foul(point, Color::Black)?))).collect()
    }

    /// Empty once the game is over. Fouls are left out, and a pass comes last.
    pub fn legal_moves(&self) -> Vec<Move> {
        let moves = Point::all(self.size()).map(Move::Place).chain([Move::Pass]);
        moves.filter(|&mv| self.check(mv).is_ok()).collect()
    }

    pub fn legal_points(&self) -> Vec<Point> {
        self.legal_moves().into_iter().filter_map(Move::point).collect()
    }

    fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        match mv {
            _ if self.outcome.is_some() => Err(IllegalMove::GameOver),
            Move::Pass if self.rule() != Rule::Renju => Err(IllegalMove::UnforcedPass),
            Move::Place(point) if !point.fits(self.size()) => Err(IllegalMove::OffBoard),
            Move::Place(point) if self.stone(point).is_some() => Err(IllegalMove::Occupied),
            Move::Place(point) if self.foul(point, self.turn).is_some() => Err(IllegalMove::Foul),
            _ => Ok(()),
        }
    }

    pub fn after(&self, mv: Move) -> Result<Position, IllegalMove> {
        self.check(mv).map(|()| self.after_unchecked(mv))
    }

    /// Like [`Position::after`], for game records: a foul is played, and loses. A pass is taken under any
    /// rule, since some servers allow it.
    pub fn after_even_a_foul(&self, mv: Move) -> Result<Position, IllegalMove> {
        match self.after(mv) {
            Err(IllegalMove::Foul) => {
                Ok(Position { outcome: Some(Outcome::Win(Color::White)), ..self.after_unchecked(mv) })
            }
            Err(IllegalMove::UnforcedPass) => Ok(self.after_unchecked(mv)),
            result => result,
        }
    }

    fn after_unchecked(&self, mv: Move) -> Position {
        let mut next = self.clone();
        next.play_unchecked(mv);
        next
    }

    /// Plays a move that is known to be legal, without the cost of a copy.
    pub fn play_unchecked(&mut self, mv: Move) {
        let is_second_pass = self.just_passed && mv == Move::Pass;
        if let Move::Place(point) = mv {
            self.lines.toggle(Cell::at(point), self.turn);
            self.empty_points -= 1;
        }
        if mv.point().is_some_and(|point| self.lines.makes_five(Cell::at(point), self.turn)) {
            self.outcome = Some(Outcome::Win(self.turn));
        } else if self.empty_points == 0 || is_second_pass {
            self.outcome = Some(Outcome::Draw);
        }
        self.turn = !self.turn;
        self.just_passed = mv == Move::Pass;
    }

    /// The same stones with `color` to move, as when a client lays out a position.
    pub fn with_turn(&self, color: Color) -> Position {
        Position { turn: color, just_passed: self.just_passed && color == self.turn, ..self.clone() }
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Position {
        let mut lines = Box::new(Lines::new(self.rule(), self.size()));
        for (point, color) in self.stones() {
            lines.toggle(Cell::at(symmetry.map_point(point, self.size())), color);
        }
        Position { lines, ..*self }
    }

    /// Those that leave the position as it is, the identity first.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::keeping(self.size(), |point| self.stone(point))
    }

    /// The points that are the same move as `point`, row by row.
    pub fn images(&self, point: Point) -> Vec<Point> {
        let image = |symmetry: Symmetry| symmetry.map_point(point, self.size());
        let mut images: Vec<Point> = self.symmetries().into_iter().map(image).collect();
        images.sort_by_key(|image| (image.y, image.x));
        images.dedup();
        images
    }

    /// The one representative of all eight orientations, and the symmetry that takes this position to it.
    pub fn canonical(&self) -> (Position, Symmetry) {
        let mut least = Symmetry::IDENTITY;
        for symmetry in Symmetry::ALL {
            if self.contents_under(symmetry).lt(self.contents_under(least)) {
                least = symmetry;
            }
        }
        (self.transformed(least), least)
    }

    /// What each point of the transformed position holds, row by row.
    fn contents_under(&self, symmetry: Symmetry) -> impl Iterator<Item = Option<Color>> {
        let (back, size) = (symmetry.inverse(), self.size());
        Point::all(size).map(move |point| self.stone(back.map_point(point, size)))
    }

    /// All that bears on the rest of the game, besides the stones.
    fn state(&self) -> (Rule, u8, Color, Option<Outcome>, bool) {
        let pass_would_draw = self.just_passed && self.outcome.is_none();
        (self.rule(), self.size(), self.turn, self.outcome, pass_would_draw)
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.state() == other.state() && self.stones().eq(other.stones())
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state().hash(hasher);
        self.empty_points.hash(hasher);
        self.stones().for_each(|stone| stone.hash(hasher));
    }
}

/// The set-up form of the position text.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for color in Color::BOTH {
            write!(f, "{color}:")?;
            self.stones()
                .filter(|stone| stone.1 == color)
                .try_for_each(|(point, _)| write!(f, " {point}"))?;
            write!(f, "; ")?;
        }
        write!(f, "turn: {}", self.turn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::model::Model;

    #[test]
    fn random_games_end_when_the_model_says() {
        let mut rng = fastrand::Rng::with_seed(12);
        for round in 0..180 {
            let mut position = Position::new(Rule::ALL[round % 5], 5 + (round % 18) as u8);
            while position.outcome().is_none() {
                let mv = rng.choice(position.legal_moves()).unwrap();
                let five = mv.point().is_some_and(|point| Model::of(&position).five(point, position.turn()));
                let next = position.after(mv).unwrap();
                assert_eq!(next.outcome() == Some(Outcome::Win(position.turn())), five, "{position}: {mv}");
                position = next;
            }
            assert!(position.legal_moves().is_empty());
        }
    }

    #[test]
    fn two_passes_in_a_row_draw_and_only_renju_has_them() {
        let once = Position::new(Rule::Renju, 15).after(Move::Pass).unwrap();
        assert_eq!(once.after(Move::Pass).unwrap().outcome(), Some(Outcome::Draw));
        let apart = once.after(Move::Place(Point::new(7, 7))).unwrap().after(Move::Pass).unwrap();
        assert_eq!(apart.outcome(), None);
        assert_eq!(
            Position::new(Rule::Standard, 15).after(Move::Pass).err(),
            Some(IllegalMove::UnforcedPass)
        );
    }
}
