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
    /// The move matters and the score does not, so the search ends once it knows that the move is forced.
    pub stops_if_forced: bool,
    /// The search starts from the histories of the game's last search, and leaves its own for the next.
    pub keeps_histories: bool,
    /// Renju's pass may be played. Without it, Black loses when only fouls are left.
    pub allows_passes: bool,
}

impl RootQuery {
    pub fn analysis(limits: Limits) -> RootQuery {
        RootQuery {
            limits,
            lines: 1,
            only: Vec::new(),
            stops_if_forced: false,
            keeps_histories: false,
            allows_passes: true,
        }
    }

    pub fn game_move(limits: Limits) -> RootQuery {
        RootQuery { stops_if_forced: true, keeps_histories: true, ..RootQuery::analysis(limits) }
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.only.is_empty() || self.only.contains(&mv)
    }
}
