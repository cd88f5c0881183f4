//! What a game's search is told at its root.

use super::control::Limits;
use crate::base::Move;

#[derive(Clone, Debug)]
pub struct RootQuery {
    pub limits: Limits,
    /// How many of the best moves get a score and a line of their own.
    pub lines: usize,
    /// The root moves to choose from, all of them legal; empty means every move.
    pub only: Vec<Move>,
    /// The move matters and the score does not, so a forced move needs no search.
    pub in_game: bool,
}

impl RootQuery {
    pub fn analysis(limits: Limits) -> RootQuery {
        RootQuery { limits, lines: 1, only: Vec::new(), in_game: false }
    }

    pub fn game_move(limits: Limits) -> RootQuery {
        RootQuery { in_game: true, ..RootQuery::analysis(limits) }
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.only.is_empty() || self.only.contains(&mv)
    }
}
