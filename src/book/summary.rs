//! All that a book says of a position and its moves, as it is shown to people and scripts.

use std::cmp::Reverse;

use serde::Serialize;

use super::entry::{BookScore, Entry, Source};
use super::error::BookError;
use super::games::Counts;
use super::store::Book;
use crate::base::{Evaluation, Move};
use crate::game::{Game, Position};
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
    pub moves: Vec<MoveSummary>,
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
    pub fn summary(&self, position: &Position) -> Result<Summary, BookError> {
        self.snapshot(|| {
            let node = self.node_with_games(position)?;
            let mut moves = Vec::new();
            for child in node.distinct_moves() {
                let counts = self.counts(&child.key, !position.turn())?;
                let facts = Facts::new(node.game(), child.value, counts, &child.entry);
                moves.push(MoveSummary { mv: child.mv, facts, played: self.played(&node.key, &child.key)? });
            }
            moves.sort_by_key(|listed| listed.facts.score.is_none().then_some(Reverse(listed.played)));
            let counts = self.counts(&node.key, position.turn())?;
            let facts = Facts::new(node.game(), node.entry.value, counts, &node.entry);
            Ok(Summary { facts, best: node.best_move(), moves })
        })
    }
}
