//! A position and its rules.

use std::fmt;
use std::str::FromStr;

use super::error::Error;
use super::variant::Variant;
use crate::base::{Color, Move, Outcome, Point, Symmetry};
use crate::game::{self, BoardOptions};
use crate::renju::Foul;

/// The pieces on a board, and the side to move. It is always valid.
///
/// Two positions are equal if the same games can follow them. `Display` and `Serialize` give text that
/// [`Position::parse`] reads back. For a history, undo and opening rules, use a [`Game`](crate::Game).
///
/// ```
/// use monoku::{Color, Position, Variant};
///
/// let mut position = Position::parse(Variant::RENJU, "h8 h9 i9")?;
/// position.play("g7".parse()?)?;
/// assert_eq!(position.turn(), Color::Black);
/// assert_eq!(position, Position::parse(Variant::RENJU, &position.to_string())?);
///
/// // `str::parse` tells the game from the text.
/// let othello: Position = "f5".parse()?;
/// assert_eq!(othello.legal_moves().len(), 3);
/// # Ok::<(), monoku::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position(pub(super) game::Position);

impl Position {
    /// The position in which a game starts.
    pub fn new(variant: Variant) -> Position {
        Position(variant.0.start())
    }

    /// Reads position text as the shell does: moves, an opening's name, or a set-up with moves after it.
    /// An Othello board that is given cell by cell has its own size and blocked squares.
    pub fn parse(variant: Variant, text: &str) -> Result<Position, Error> {
        Ok(Position(variant.0.parse(text)?))
    }

    /// The game and its board.
    pub fn variant(&self) -> Variant {
        Variant(self.0.variant())
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.0.turn()
    }

    /// The disc or stone on a point. `None` if the point is empty, blocked or off the board.
    pub fn piece(&self, point: Point) -> Option<Color> {
        if point.fits(self.0.variant().size()) { self.0.piece(point) } else { None }
    }

    /// Empty once the game is over. A pass is listed where it is forced in Othello, and always in Renju.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.0.legal_moves()
    }

    /// Plays a move. If it is illegal, the position stays as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), Error> {
        self.0 = self.0.after(mv).map_err(|cause| Error::IllegalMove { mv, cause })?;
        Ok(())
    }

    /// `None` until the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// Renju: the points on which Black may not play, whoever is to move. Empty in the other games.
    ///
    /// ```
    /// use monoku::{Foul, Point, Position, Variant};
    ///
    /// let position = Position::parse(Variant::RENJU, "g8 a1 i8 a3 h7 a5 h9 a7")?;
    /// assert_eq!(position.fouls(), [(Point::new(7, 7), Foul::DoubleThree)]);
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn fouls(&self) -> Vec<(Point, Foul)> {
        match &self.0 {
            game::Position::Othello(_) => Vec::new(),
            game::Position::FiveInARow(position) => position.fouls(),
        }
    }

    /// The position, reflected or rotated. [`Symmetry::map_move`] does the same to its moves.
    pub fn transformed(&self, symmetry: Symmetry) -> Position {
        Position(match &self.0 {
            game::Position::Othello(position) => game::Position::Othello(position.transformed(symmetry)),
            game::Position::FiveInARow(position) => {
                game::Position::FiveInARow(position.transformed(symmetry))
            }
        })
    }

    /// The one position that stands for all eight orientations of this one, and the symmetry that leads there.
    ///
    /// ```
    /// use monoku::Position;
    ///
    /// let [one, other]: [Position; 2] = ["f5 d6".parse()?, "c4 e3".parse()?];
    /// assert_eq!(one.canonical().0, other.canonical().0);
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn canonical(&self) -> (Position, Symmetry) {
        let (canonical, symmetry) = self.0.canonical();
        (Position(canonical), symmetry)
    }
}

/// Takes the text as Othello's or Renju's, whichever it can only be.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        BoardOptions::default().parse(None, text).map(Position).map_err(Error::of_position)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Position({} {}: {self})", self.variant().name(), self.variant().size())
    }
}

impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
