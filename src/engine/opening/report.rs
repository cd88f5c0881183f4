//! All that there is to say of an opening: its name, the decision that is due, and the best fifth moves.

use std::time::Duration;

use serde::Serialize;

use super::Advice;
use crate::base::{Color, Evaluation, Point, Score};
use crate::engine::core::{Engine, ResourceError};
use crate::engine::level::{Level, Skill};
use crate::engine::query::{Goal, Query};
use crate::game::{GameState, OpeningName, Position, Seat};
use crate::renju::{Decision, MAX_OFFERS};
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
    /// Chooses among decisions that are about as good. The default is 1.
    pub seed: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpeningError {
    #[error("offers need a position of four stones")]
    NotFourStones,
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

/// A fifth move that Black may offer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Offer {
    /// The point of the fifth stone.
    #[serde(rename = "move")]
    pub point: Point,
    /// For Black.
    pub score: Evaluation,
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
        let score = Evaluation::of_points(Score::new(advice.points as i32));
        RankedDecision::new(advice.decision.to_string(), score)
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
        let multipv = options.multipv.map(|count| count.max(1));

        // The decisions that are due, best first.
        let ranking = match (game.opening(), multipv) {
            (None, _) => Vec::new(),
            (Some(opening), Some(count)) => self.rank_decisions(opening, count, limits, stop)?,
            (Some(opening), None) => {
                let skill = Skill { seed: options.seed.unwrap_or(1), at_random: false, level: Level::FULL };
                Vec::from_iter(self.advise(opening, skill, limits, stop)?)
            }
        };
        let best =
            ranking.first().map(RankedDecision::of).map(|RankedDecision { decision, score, .. }| {
                BestDecision { player: game.seat_to_act(), color: game.turn(), decision, score }
            });
        let choices = match multipv {
            None => None,
            Some(_) if game.pending_opening().is_some() => {
                Some(ranking.iter().map(RankedDecision::of).collect())
            }
            Some(count) => Some(self.rank_moves(game.position(), count, limits, stop)?),
        };

        let advised_offers = match ranking.first() {
            Some(Advice { decision: Decision::Offer(points), .. }) => Some(points.len()),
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
            offers: offers.iter().map(|offer| Offer { point: offer.point, score: offer.score }).collect(),
            advice: game.opening().map(|_| best),
            choices,
        })
    }

    fn rank_moves(
        &mut self,
        position: &Position,
        count: usize,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Vec<RankedDecision>, ResourceError> {
        let only = position.distinct_moves().unwrap_or_default();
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
