//! Expanding a leaf: the search that gives a position's best moves their scores.

use std::collections::HashSet;

use crate::base::{Evaluation, Move};
use crate::book::{Expansion, Key, Node};
use crate::engine::{Engine, Goal, Query, ResourceError};
use crate::game::{Game, Position};
use crate::search::{Certainty, Limits, Report, StopSignal};

/// A search scores at least so many moves: the best, and what leaving it would cost.
pub const LINES: usize = 2;

/// A position whose best moves are wanted, or the next best after those that the book has.
pub struct Leaf {
    position: Position,
    lines: usize,
    /// The moves to choose from. Empty for every move.
    only: Vec<Move>,
    /// How many those are.
    choices: usize,
    is_first: bool,
}

/// False for an Othello solve that knows only who wins.
fn has_margins(report: &Report) -> bool {
    report
        .lines
        .iter()
        .all(|line| line.proof != Certainty::Outcome || !matches!(line.score, Evaluation::Discs(_)))
}

impl Leaf {
    /// For scoring so many more moves. None if no move is left.
    pub fn new(node: &Node, lines: usize) -> Option<Leaf> {
        let position = node.position.clone();
        let is_first = node.entry.rest.is_none();
        let distinct = position.distinct_moves();
        let is_narrowed = distinct.is_some() || !is_first;
        let mut moves = distinct.unwrap_or_else(|| position.legal_moves());
        moves.retain(|&mv| mv != Move::Pass || position.must_pass());
        if !is_first {
            let known: HashSet<&Key> = node.scored().map(|(child, _)| &child.key).collect();
            moves.retain(|&mv| position.after(mv).is_ok_and(|next| !known.contains(&Key::of(&next))));
        }
        let choices = moves.len();
        let only = if is_narrowed { moves } else { Vec::new() };
        (choices > 0).then_some(Leaf { position, lines, only, choices, is_first })
    }

    /// None if it was stopped.
    pub fn expand(
        self,
        engine: &mut Engine,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Option<Expansion>, ResourceError> {
        let query = Query { goal: Goal::Solve(self.lines), limits, only: self.only };
        // A solve that runs out of time may know only who wins, which says less than the estimate before it.
        let mut last_with_margins = None;
        let mut keep = |report: &Report| {
            if has_margins(report) {
                last_with_margins = Some(report.clone());
            }
        };
        let report = engine.search(&self.position, &query, stop, &mut keep)?;
        let report = if has_margins(&report) { Some(report) } else { last_with_margins };
        let Some(Report { mut lines, depth, .. }) = report.filter(|_| !stop.is_raised()) else {
            return Ok(None);
        };
        // A search that was cut short may have left its later lines out of order.
        lines.sort_by(|one, other| other.score.number().total_cmp(&one.score.number()));
        // Five in a row counts moves that are alike but for a shift as one, so there may be more.
        let is_exhaustive = lines.len() >= self.choices
            && (self.position.variant().game() == Game::Othello || self.position.distinct_moves().is_none());
        Ok(Some(Expansion { position: self.position, lines, depth, is_first: self.is_first, is_exhaustive }))
    }
}
