//! One opening.

use std::fmt;

use crate::base::Move;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpeningLine {
    /// Othello's cells and the side to move, or empty for the usual start.
    pub board: String,
    /// With any passes.
    pub moves: Vec<Move>,
}

impl OpeningLine {
    pub fn of_moves(moves: Vec<Move>) -> OpeningLine {
        OpeningLine { board: String::new(), moves }
    }
}

/// A saved match knows its list by a hash of these texts, so they must not change.
impl fmt::Display for OpeningLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.board)?;
        self.moves.iter().try_for_each(|mv| write!(f, "{mv}"))
    }
}
