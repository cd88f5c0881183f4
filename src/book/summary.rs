//! All that a book says of a position and its moves, as it is shown to people and scripts.

use std::cmp::Reverse;

use serde::Serialize;

use super::entry::{BookScore, Entry, Source};
use super::error::BookError;
use super::filter::GameFilter;
use super::games::{Counts, fraction};
use super::store::Book;
use crate::base::{Evaluation, Move};
use crate::engine::{Prospects, RuleTable};
use crate::game::{Game, GameState, Position};
use crate::search::Certainty;

/// What a book says of a position, or of a move by the position after it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// For the side to move, or for the mover.
    pub score: Option<Evaluation>,
    /// How certain the score is.
    pub proof: Option<Certainty>,
    /// Of the search that gave the score.
    pub depth: Option<u32>,
    /// Whose word the score is.
    pub source: Option<Source>,
    /// The games that reach the position.
    #[serde(flatten)]
    pub counts: Counts,
    /// A word for the move that leads there, or empty text.
    pub label: String,
    /// Or empty text.
    pub comment: String,
    /// Five in a row: the expected result, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winrate: Option<f64>,
}

/// What a book says of one move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveSummary {
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// Of the position after it, with the score for the mover.
    #[serde(flatten)]
    pub facts: Facts,
    /// The games that played it in this position. `facts` counts other move orders too.
    pub played: u64,
    /// Those games as a part of all that went on from this position, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The mover's average result in the games that `facts` counts, from 0 to 1. A draw is a half.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub average: Option<f64>,
    /// Under an opening rule, for the first four moves.
    #[serde(flatten)]
    pub prospects: Option<Prospects>,
}

/// All that a book says of a position and its moves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Of the position itself.
    #[serde(flatten)]
    pub facts: Facts,
    /// The move that the score comes from.
    #[serde(rename = "move")]
    pub best: Option<Move>,
    /// Best first, then those with no score, the most played first. Of moves that mirror each other, only one.
    /// Under a filter the most played come first, and under an opening rule the best by that rule.
    pub moves: Vec<MoveSummary>,
    /// The mover's average result in the games that reach the position, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub average: Option<f64>,
    /// While an opening rule has a decision left.
    #[serde(flatten)]
    pub prospects: Option<Prospects>,
}

impl Summary {
    /// Whether the book says nothing at all.
    pub fn is_empty(&self) -> bool {
        let Facts { score, counts, label, comment, .. } = &self.facts;
        self.moves.is_empty()
            && score.is_none()
            && counts.games == 0
            && label.is_empty()
            && comment.is_empty()
    }
}

impl Facts {
    pub(super) fn new(game: Game, value: Option<BookScore>, counts: Counts, entry: &Entry) -> Facts {
        let score = value.map(|value| value.evaluation(game));
        Facts {
            score,
            proof: value.map(|value| value.proof),
            depth: value.map(|value| value.depth),
            source: value.map(|value| value.source),
            counts,
            label: entry.label.clone(),
            comment: entry.comment.clone(),
            winrate: score.and_then(Evaluation::rounded_winrate),
        }
    }
}

impl Book {
    /// It counts only the games of the `filter`.
    pub fn summary(&self, position: &Position, filter: &GameFilter) -> Result<Summary, BookError> {
        self.snapshot(|| self.read_summary(position, filter))
    }

    /// Likewise, with what the game's opening rule makes of the position and its moves.
    pub fn summary_of_game(&self, game: &GameState, filter: &GameFilter) -> Result<Summary, BookError> {
        self.snapshot(|| {
            let mut summary = self.read_summary(game.position(), filter)?;
            let Some(opening) = game.pending_opening() else { return Ok(summary) };
            let table = RuleTable::read(opening, |position| self.probe(position))?;
            summary.prospects = Some(table.prospects(opening));
            if opening.moves().len() < 4 {
                let allowed = table.moves(opening);
                for listed in &mut summary.moves {
                    let row = allowed.iter().find(|(mv, _)| *mv == listed.mv);
                    listed.prospects = row.map(|(_, prospects)| prospects.clone());
                }
                summary.moves.retain(|listed| listed.prospects.is_some());
                summary.moves.sort_by_key(|listed| {
                    Reverse(
                        listed
                            .prospects
                            .as_ref()
                            .and_then(|row| row.worth)
                            .map(|worth| worth.number() as i64),
                    )
                });
            }
            Ok(summary)
        })
    }

    fn read_summary(&self, position: &Position, filter: &GameFilter) -> Result<Summary, BookError> {
        let (node, selection, mover) =
            (self.node_with_games(position)?, self.select(filter)?, position.turn());
        let visitors = self.visitors(&node.key, mover, |id| selection.admits(id))?;
        let mut moves = Vec::new();
        for child in node.distinct_moves() {
            let next = self.visitors(&child.key, !mover, |id| selection.admits(id))?;
            if next.ids.is_empty() && self.entry(&child.key)?.is_none() {
                continue;
            }
            moves.push(MoveSummary {
                mv: child.mv,
                facts: Facts::new(node.game(), child.value, next.counts, &child.entry),
                played: visitors.played(&next),
                share: None,
                average: next.counts.average_for(mover),
                prospects: None,
            });
        }
        let all_played = moves.iter().map(|listed| listed.played).sum();
        for listed in &mut moves {
            listed.share = fraction(listed.played, all_played);
        }
        let is_filtered = *filter != GameFilter::default();
        moves.sort_by_key(|listed| {
            (is_filtered || listed.facts.score.is_none()).then_some(Reverse(listed.played))
        });
        Ok(Summary {
            facts: Facts::new(node.game(), node.entry.value, visitors.counts, &node.entry),
            best: node.best_move(),
            moves,
            average: visitors.counts.average_for(mover),
            prospects: None,
        })
    }
}
