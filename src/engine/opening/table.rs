//! What a book's scores come to under an opening rule: the table of fourth and fifth moves that players keep.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::advice::{Advice, best_first, for_decider, next_width, offer_of, stay_and_swap};
use super::random::MAX_DECLARED;
use super::ranking::{Offer, Scored, distinct};
use crate::base::{Evaluation, Move, Point};
use crate::engine::book::Probe;
use crate::game::Position;
use crate::renju::{self, Decision, MAX_OFFERS, Notation, Opening, Task};

/// A fifth move is playable if Black scores at least this, which is an expected result of about 30%.
const PLAYABLE: f64 = -150.0;
/// So many fifth moves are scored even under a rule that needs fewer.
const FEWEST_FIFTHS: usize = 8;
/// And so many more, since a deeper search may find that one of the best is not.
const SPARE_FIFTHS: usize = 2;

/// What an opening rule makes of a position, or of a move by the position after it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prospects {
    /// With best play in the rest of the opening: for the player who decides next, or for the mover.
    pub worth: Option<Evaluation>,
    /// The best decisions from here up to the next stone, such as `declare 3` and `swap`.
    pub decisions: Vec<String>,
    /// Whether a swap is among them. `None` if the rule has none there, or the book cannot tell.
    pub swap: Option<bool>,
    /// After four stones: the playable fifth moves, best first. No two are symmetric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fifths: Option<Vec<Offer>>,
    /// After four stones: whether a move that the book has not scored may be playable too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_fifths: Option<bool>,
    /// Black's score after the weakest of the moves that it would have to offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_offer: Option<Evaluation>,
}

/// What the book says of one position.
struct Page {
    score: Option<Evaluation>,
    /// Before the fourth move: one of each set of the book's moves that mirror each other.
    placements: Vec<Point>,
    /// Best first.
    scored: Vec<Scored>,
    /// In points. None unless the book is sure to have the best move.
    ceiling: Option<f64>,
}

/// The part of a book that an opening can reach, up to the scores of the fifth moves.
pub struct RuleTable {
    pages: HashMap<renju::Position, Page>,
}

/// Takes the decisions before the next of the first four stones, in the way that leaves most to prepare for.
pub fn before_next_stone(mut opening: Opening) -> Opening {
    while opening.moves().len() < 4 {
        let decision = match opening.next() {
            Some((_, Task::Swap)) => Decision::Stay,
            Some((_, Task::SwapOrAdd)) => Decision::Add,
            Some((_, Task::Declare(_))) => Decision::Declare(MAX_DECLARED),
            _ => break,
        };
        opening = opening.after(&decision, Notation::USUAL).expect("the decision fits its task");
    }
    opening
}

fn placed(opening: &Opening, point: Point) -> Option<Opening> {
    opening.after(&Decision::Place(Move::Place(point)), Notation::USUAL).ok()
}

/// The most fifth moves that may have to be offered.
fn most_offers(opening: &Opening) -> Option<usize> {
    opening.tasks_left().find_map(|task| match task {
        Task::Declare(count) | Task::Offer(count) | Task::SwapOrOffer(count) => Some(count),
        _ => None,
    })
}

impl RuleTable {
    /// Looks up `opening`, and all that follows it up to the fourth move.
    pub fn read<E>(opening: &Opening, probe: impl Fn(&Position) -> Result<Probe, E>) -> Result<RuleTable, E> {
        let (mut pages, mut pending) = (HashMap::new(), vec![opening.clone()]);
        while let Some(opening) = pending.pop() {
            let known = probe(&Position::FiveInARow(opening.position().clone()))?;
            let (opening, mut placements, mut seen) =
                (before_next_stone(opening), Vec::new(), HashSet::new());
            if opening.moves().len() < 4 {
                for point in known.moves.iter().filter_map(|book_move| book_move.mv.point()) {
                    let Some(next) = placed(&opening, point) else { continue };
                    if seen.insert(next.position().canonical().0) {
                        placements.push(point);
                        pending.push(next);
                    }
                }
            }
            let scored =
                known.scored().filter_map(|(mv, score)| Some(Scored { point: mv.mv.point()?, score }));
            let ceiling = known.best().and(known.ceiling).map(Evaluation::number);
            let page = Page { score: known.score, placements, scored: scored.collect(), ceiling };
            pages.insert(opening.position().clone(), page);
        }
        Ok(RuleTable { pages })
    }

    /// Each decision that is due and whose worth follows from the book, best first.
    pub fn weigh(&self, opening: &Opening) -> Vec<Advice> {
        let (Some((_, task)), Some(page)) = (opening.next(), self.pages.get(opening.position())) else {
            return Vec::new();
        };
        if opening.moves().len() == 4 && page.ceiling.is_none() {
            return Vec::new();
        }
        let advice = |decision| Some(Advice { points: self.value(opening, &decision)?, decision });
        let swaps = || self.value(opening, &Decision::Stay).map_or(Vec::new(), stay_and_swap);
        let offer = |count| Some(offer_of(distinct(opening.position(), &page.scored).get(..count)?));
        let place = |point| Decision::Place(Move::Place(point));
        best_first(match task {
            // Every rule that lets a fifth move be played without offers lets a swap follow it.
            Task::Place(_) if opening.moves().len() == 4 => {
                let fifths = page.scored.iter().filter(|fifth| placed(opening, fifth.point).is_some());
                let loss = |fifth: &Scored| fifth.score.number().abs();
                fifths.map(|fifth| Advice { decision: place(fifth.point), points: -loss(fifth) }).collect()
            }
            Task::Place(_) => page.placements.iter().copied().map(place).filter_map(advice).collect(),
            Task::Swap => swaps(),
            Task::SwapOrAdd => swaps().into_iter().chain(advice(Decision::Add)).collect(),
            Task::Offer(count) => Vec::from_iter(offer(count)),
            Task::SwapOrOffer(count) => match offer(count) {
                // A swap gains only what the most even move gives away, and that is no more.
                Some(offer) if offer.points >= 0.0 => vec![offer],
                Some(offer) => swaps().into_iter().chain([offer]).collect(),
                None if page.ceiling < Some(0.0) => swaps(),
                None => Vec::new(),
            },
            Task::Declare(most) => (1..=most).rev().map(Decision::Declare).filter_map(advice).collect(),
            Task::Keep => {
                let offered = page.scored.iter().filter(|fifth| opening.offers().contains(&fifth.point));
                let keep = |fifth: &Scored| Advice {
                    decision: Decision::Keep(fifth.point),
                    points: -fifth.score.number(),
                };
                let keeps: Vec<Advice> = offered.map(keep).collect();
                if keeps.len() == opening.offers().len() { keeps } else { Vec::new() }
            }
        })
    }

    /// For the player who makes the decision.
    fn value(&self, opening: &Opening, decision: &Decision) -> Option<f64> {
        let next = opening.after(decision, Notation::USUAL).ok()?;
        let points = match next.next() {
            Some(_) => self.weigh(&next).first()?.points,
            None => self.pages.get(next.position())?.score?.number(),
        };
        Some(for_decider(opening, &next, points))
    }

    /// The best decisions up to the next stone, each with the opening in which it is made.
    fn best_line(&self, opening: &Opening) -> Vec<(Opening, Decision)> {
        let (mut line, mut opening) = (Vec::new(), opening.clone());
        while let Some(Advice { decision, .. }) = self.weigh(&opening).into_iter().next()
            && let Ok(next) = opening.after(&decision, Notation::USUAL)
        {
            let ends_the_line = next.moves().len() > opening.moves().len();
            line.push((std::mem::replace(&mut opening, next), decision));
            if ends_the_line {
                break;
            }
        }
        line
    }

    /// The best fifth moves that the rule allows, of which no two are symmetric.
    fn fifths(&self, opening: &Opening) -> Vec<Scored> {
        let Some(page) = self.pages.get(opening.position()) else { return Vec::new() };
        let mut fifths = page.scored.clone();
        if most_offers(opening).is_none() {
            let allowed: Vec<Point> = opening.free_points(next_width(opening)).collect();
            fifths.retain(|fifth| allowed.contains(&fifth.point));
        }
        distinct(opening.position(), &fifths)
    }

    fn ceiling(&self, opening: &Opening) -> Option<f64> {
        self.pages.get(opening.position())?.ceiling
    }

    pub fn prospects(&self, opening: &Opening) -> Prospects {
        let line = self.best_line(opening);
        let tasks = || line.iter().filter_map(|(opening, _)| Some(opening.next()?.1));
        let may_swap =
            tasks().any(|task| matches!(task, Task::Swap | Task::SwapOrAdd | Task::SwapOrOffer(_)));
        let mut prospects = Prospects {
            worth: self.weigh(opening).first().map(Advice::score),
            decisions: line.iter().map(|(_, decision)| decision.to_string()).collect(),
            swap: may_swap.then(|| line.iter().any(|(_, decision)| *decision == Decision::Swap)),
            ..Prospects::default()
        };
        if opening.moves().len() == 4 {
            let fifths = self.fifths(opening);
            let offers = tasks().find_map(|task| match task {
                Task::Offer(count) | Task::SwapOrOffer(count) => Some(count),
                _ => None,
            });
            prospects.last_offer = offers.and_then(|count| Some(fifths.get(count - 1)?.score));
            prospects.more_fifths = Some(self.ceiling(opening).is_none_or(|ceiling| ceiling >= PLAYABLE));
            let playable = fifths.into_iter().filter(|fifth| fifth.points() >= PLAYABLE);
            prospects.fifths = Some(playable.map(Scored::offer).collect());
        }
        prospects
    }

    /// Before the fourth move: the book's moves that the rule allows, once the best decisions before them are made.
    pub fn moves(&self, opening: &Opening) -> Vec<(Move, Prospects)> {
        let Some(page) = self.pages.get(opening.position()) else { return Vec::new() };
        let best_way = self.best_line(opening).pop().filter(|(_, last)| last.placed().is_some());
        let opening = best_way.map_or_else(|| before_next_stone(opening.clone()), |(opening, _)| opening);
        let row = |&point: &Point| {
            let (next, decision) = (placed(&opening, point)?, Decision::Place(Move::Place(point)));
            let worth = self.value(&opening, &decision).map(|points| Advice { decision, points }.score());
            Some((Move::Place(point), Prospects { worth, ..self.prospects(&next) }))
        };
        page.placements.iter().filter_map(row).collect()
    }

    /// After four stones: how many more fifth moves should be scored, and whether the table lacks them as yet.
    /// Otherwise they would only make it surer.
    pub fn missing_fifths(&self, opening: &Opening) -> Option<(usize, bool)> {
        let wanted = most_offers(opening).unwrap_or(0).max(FEWEST_FIFTHS);
        let Some(ceiling) = self.ceiling(opening) else { return Some((wanted + SPARE_FIFTHS, true)) };
        let fifths = self.fifths(opening);
        if fifths.len() < wanted {
            return Some((wanted - fifths.len(), true));
        }
        if most_offers(opening).is_none() {
            // Without offers only an even move can be played, however many better ones there are.
            return (ceiling > 0.0 && fifths.len() < MAX_OFFERS).then_some((FEWEST_FIFTHS, true));
        }
        let sure = fifths.iter().filter(|fifth| fifth.points() >= ceiling).count();
        (sure < wanted && ceiling >= PLAYABLE).then_some((SPARE_FIFTHS, false))
    }

    /// After four stones: what the fourth move and each fifth move give away under the rule, in points.
    pub fn losses(&self, opening: &Opening) -> Option<(f64, Vec<(Point, f64)>)> {
        let best = self.weigh(opening).into_iter().next()?;
        // After a declaration a swap follows, so the line is best when it is even. Otherwise Black decides.
        let fourth = if let Decision::Declare(_) = best.decision { -best.points } else { best.points };
        let loss = |fifth: &Scored| {
            let points = fifth.score.number();
            match best.decision {
                Decision::Offer(_) => (points - best.points).abs(),
                _ => (points.abs() - best.points.abs()).max(0.0),
            }
        };
        Some((fourth.max(0.0), self.fifths(opening).iter().map(|fifth| (fifth.point, loss(fifth))).collect()))
    }
}
