//! The singular extension: the table's move is searched deeper if no other comes near it.

use super::picker::{Choice, Picker};
use super::reduction::{NodeKind, Situation};
use super::searcher::Searcher;
use super::table::Entry;
use crate::base::{Score, tunable};
use crate::search::{Depth, Stopped, Window};

const SHALLOWEST_TESTED: Depth = Depth::from_plies(7);

tunable! {
    /// A move is singular if the others are worse by this much, and this much for each ply.
    SINGULAR_BASE = 30, 15;
    SINGULAR_PER_PLY = 9, 3;
    /// The eighths of a ply that it then gains. A defence gains less, since it costs less.
    SINGULAR_EXTENSION = 8, 2;
    SINGULAR_DEFENCE_EXTENSION = 3, 1;
}

/// How the other moves compare with the table's.
pub enum Rivals {
    FarBehind,
    /// One of them scores at least this.
    Reach(Score),
}

pub fn is_worth_testing(entry: Entry, depth: Depth, window: Window) -> bool {
    depth >= SHALLOWEST_TESTED && !entry.score.is_decided() && !window.alpha.is_decided()
}

pub fn extension(is_defending: bool) -> Depth {
    Depth::from_eighths(if is_defending { *SINGULAR_DEFENCE_EXTENSION } else { *SINGULAR_EXTENSION })
}

impl Searcher<'_> {
    /// Searches the moves other than the entry's to half the depth. `loss` is the score of those that are not
    /// in `choice`.
    pub(super) fn test_rivals(
        &mut self,
        entry: Entry,
        choice: Choice,
        situation: Situation,
        loss: Score,
    ) -> Result<Rivals, Stopped> {
        let window = Window::above(entry.score - *SINGULAR_BASE - situation.depth.times(*SINGULAR_PER_PLY));
        let shallow = Situation {
            kind: NodeKind::All,
            depth: Depth::from_eighths(situation.depth.eighths() / 2),
            first_extension: Depth::ZERO,
            ..situation
        };
        let (score, _) =
            self.search_moves(&mut Picker::without(entry.best, choice), shallow, window, loss)?;
        Ok(if score >= window.beta { Rivals::Reach(window.beta) } else { Rivals::FarBehind })
    }
}
