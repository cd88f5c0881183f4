//! All that there is to say of an opening: its name, the decision that is due, and the best fifth moves.

use std::time::Duration;

use serde::Serialize;

use super::advice::Advice;
use super::choices::Question;
use super::ranking::{Offer, Scored};
use crate::base::{Color, Evaluation, Move};
use crate::engine::core::{Engine, ResourceError};
use crate::engine::query::{Goal, Query};
use crate::game::{GameState, OpeningName, Position, Seat};
use crate::renju::{Decision, IllegalDecision, MAX_OFFERS, Notation};
use crate::search::{Limits, StopSignal};

const DEFAULT_TIME: Duration = Duration::from_secs(2);

/// What to work out about an opening.
#[derive(Clone, Debug, Default)]
pub struct OpeningOptions {
    /// Without any, a decision takes two seconds.
    pub limits: Limits,
    /// After four moves, list this many of the best fifth moves, of which no two are symmetric. At most 32 are listed.
    pub offers: Option<usize>,
    /// Rank this many of the next decisions or, without an opening rule, of the next moves.
    pub multipv: Option<usize>,
    /// Rank these decisions or moves, and no others. Empty means all.
    pub only: Vec<Decision>,
    /// Chooses among decisions that are about as good. The default is 1.
    pub seed: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpeningError {
    #[error("offers need a position of four stones")]
    NotFourStones,
    /// One of `only` cannot be made.
    #[error(transparent)]
    Only(#[from] IllegalDecision),
    #[error(transparent)]
    Resources(#[from] ResourceError),
}

/// An opening's name, and the engine's advice on it. It serializes as the answer of `monoku opening --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OpeningReport {
    /// The number of a Renju opening, such as `D4`.
    pub id: Option<String>,
    /// Such as `Kagetsu` or `Tiger`.
    pub name: Option<&'static str>,
    /// The best fifth moves, if they were asked for or an offer is advised.
    pub offers: Vec<Offer>,
    /// `None` without an opening rule, and `Some(None)` once the rule has no decision left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Option<BestDecision>>,
    /// The best decisions or moves, best first, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<Vec<RankedDecision>>,
}

/// The decision that the engine advises.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BestDecision {
    /// Who decides.
    pub player: Seat,
    /// The colour that this player holds.
    pub color: Color,
    /// Its text, such as `swap` or `offer g7 j8`.
    pub decision: String,
    /// For the player who decides.
    pub score: Evaluation,
}

/// One of the decisions or moves that may come next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RankedDecision {
    /// Its text, such as `swap` or `g7`.
    pub decision: String,
    /// For the player who decides.
    pub score: Evaluation,
    /// Five in a row: the expected result, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winrate: Option<f64>,
}

impl RankedDecision {
    fn new(decision: String, score: Evaluation) -> RankedDecision {
        RankedDecision { decision, score, winrate: score.rounded_winrate() }
    }

    fn of(advice: &Advice) -> RankedDecision {
        RankedDecision::new(advice.decision.to_string(), advice.score())
    }
}

impl Engine {
    pub fn report_on_opening(
        &mut self,
        game: &GameState,
        name: Option<OpeningName>,
        options: &OpeningOptions,
        stop: &StopSignal,
    ) -> Result<OpeningReport, OpeningError> {
        let four_stones = match game.position() {
            Position::FiveInARow(position) if position.stones().count() == 4 => Some(position),
            _ => None,
        };
        if options.offers.is_some() && four_stones.is_none() && game.opening().is_none() {
            return Err(OpeningError::NotFourStones);
        }
        let limits = options.limits.or_time(DEFAULT_TIME);
        let mut only: Vec<Decision> = Vec::new();
        for decision in &options.only {
            game.clone().decide(decision, Notation::USUAL)?;
            if !only.contains(decision) {
                only.push(decision.clone());
            }
        }
        let multipv = options.multipv.map(|count| count.max(1)).or((!only.is_empty()).then_some(only.len()));

        // The decisions that are due, best first.
        let mut ranking = Vec::new();
        if let Some(opening) = game.pending_opening() {
            let mut question = Question::new(self, opening, limits, stop).seeded(options.seed.unwrap_or(1));
            ranking = match multipv {
                None => Vec::from_iter(question.advice()?),
                Some(count) if only.is_empty() => question.rank(count)?,
                Some(count) => question.weigh(&only)?.into_iter().take(count).collect(),
            };
        }
        let best =
            ranking.first().map(RankedDecision::of).map(|RankedDecision { decision, score, .. }| {
                BestDecision { player: game.seat_to_act(), color: game.turn(), decision, score }
            });
        let choices = match multipv {
            None => None,
            Some(_) if game.pending_opening().is_some() => {
                Some(ranking.iter().map(RankedDecision::of).collect())
            }
            Some(count) => Some(self.rank_moves(game.position(), &only, count, limits, stop)?),
        };

        let advised_offers = match ranking.first() {
            Some(Advice { decision: Decision::Offer(points), .. }) if only.is_empty() => Some(points.len()),
            _ => None,
        };
        let offers = match (four_stones, options.offers.or(advised_offers)) {
            (Some(position), Some(count @ 1..)) => {
                self.best_offers(position, count.min(MAX_OFFERS), limits, stop)?
            }
            _ => Vec::new(),
        };
        Ok(OpeningReport {
            name: name.as_ref().map(|name| name.name),
            id: name.and_then(|name| name.id),
            offers: offers.into_iter().map(Scored::offer).collect(),
            advice: game.opening().map(|_| best),
            choices,
        })
    }

    fn rank_moves(
        &mut self,
        position: &Position,
        only: &[Decision],
        count: usize,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Vec<RankedDecision>, ResourceError> {
        let only: Vec<Move> = only.iter().filter_map(Decision::placed).collect();
        let only = if only.is_empty() { position.distinct_moves().unwrap_or_default() } else { only };
        let query = Query { goal: Goal::Lines(count), limits, only };
        let report = match self.book_lines(position, &query) {
            Some(report) => report,
            None => self.search(position, &query, stop, &mut |_| {})?,
        };
        let lines = report.lines.iter();
        Ok(lines
            .filter_map(|line| Some(RankedDecision::new(line.pv.first()?.to_string(), line.score)))
            .collect())
    }
}
