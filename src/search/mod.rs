//! What every search needs and no game owns: limits, the clock, stopping, table storage and reports.

mod clock;
mod control;
mod depth;
mod report;
mod storage;
mod visitors;
mod window;
mod workspace;

pub use clock::{Budget, Clock};
pub use control::{Control, Limits, NodeCounter, StopSignal, StopSwitch, Stopped};
pub use depth::Depth;
pub use report::{Line, Progress, Proof, Report};
pub use storage::{Region, Storage};
pub use visitors::{Visit, Visitors};
pub use window::Window;
pub use workspace::{Shared, Workspace, with_own_tables};

use crate::base::Move;

/// What to search for.
#[derive(Clone, Debug)]
pub struct Query {
    pub limits: Limits,
    /// How many of the best moves get a score and a line of their own.
    pub lines: usize,
    /// The root moves to choose from, all of them legal; empty means every move.
    pub only: Vec<Move>,
    /// The move matters and the score does not, so a forced move needs no search.
    pub in_game: bool,
}

impl Query {
    pub fn analysis(limits: Limits) -> Query {
        Query { limits, lines: 1, only: Vec::new(), in_game: false }
    }

    pub fn game_move(limits: Limits) -> Query {
        Query { in_game: true, ..Query::analysis(limits) }
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.only.is_empty() || self.only.contains(&mv)
    }
}
