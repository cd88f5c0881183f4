//! The singular extension: the table's move is searched deeper if no other move comes near it.

use super::move_picker::{Candidates, MovePicker};
use super::reduction::{Node, NodeKind};
use super::searcher::Searcher;
use super::table::Entry;
use crate::base::{Score, tunable};
use crate::search::{Depth, Stopped, Window};

const MIN_DEPTH: Depth = Depth::from_plies(7);

tunable! {
    /// A move is singular if all others are worse by a margin: a base in points, and more for each ply.
    SINGULAR_MARGIN_BASE = 52, 15;
    SINGULAR_MARGIN_PER_PLY = 9, 3;
    /// The eighths of a ply that a singular move gains. A defence gains less, since it costs less depth anyway.
    SINGULAR_EXTENSION = 7, 2;
    SINGULAR_DEFENCE_EXTENSION = 4, 1;
}

pub enum Singularity {
    Singular,
    /// Another move scores at least this, which is within the margin.
    OtherScores(Score),
}

pub fn is_worth_testing(entry: Entry, depth: Depth, window: Window) -> bool {
    depth >= MIN_DEPTH && !entry.score.is_decided() && !window.alpha.is_decided()
}

pub fn extension(is_defending: bool) -> Depth {
    Depth::from_eighths(if is_defending { *SINGULAR_DEFENCE_EXTENSION } else { *SINGULAR_EXTENSION })
}

impl Searcher<'_> {
    /// Searches the candidates other than the entry's move, to half the node's depth.
    pub(super) fn singular_search(
        &mut self,
        entry: Entry,
        candidates: Candidates,
        node: Node,
        score_of_others: Score,
    ) -> Result<Singularity, Stopped> {
        let margin = *SINGULAR_MARGIN_BASE + node.depth.times(*SINGULAR_MARGIN_PER_PLY);
        let window = Window::above(entry.score - margin);
        let shallow =
            Node { kind: NodeKind::All, depth: Depth::from_eighths(node.depth.eighths() / 2), ..node };
        let mut picker = MovePicker::excluding(entry.best, candidates);
        let (score, _) = self.search_moves(&mut picker, shallow, window, score_of_others)?;
        Ok(if score >= window.beta { Singularity::OtherScores(window.beta) } else { Singularity::Singular })
    }
}
