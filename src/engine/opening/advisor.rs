//! Making an opening rule's decisions by search.
//!
//! It is a negamax over the decisions, with searches at its leaves. Every value is in evaluation points for
//! the player who decides. A swap scores exactly the opposite of staying, so it needs no search of its own,
//! and the player before it does best to leave an even game.

use std::convert::Infallible;

use super::advice::{Advice, for_decider, offer_of, worth_of_swap};
use super::effort::Effort;
use super::random::{self, MAX_DECLARED};
use super::ranking::{Ranker, Scored, by_nearness, distinct};
use super::table::RuleTable;
use crate::base::{Color, Move, Point, Random};
use crate::engine::core::{Engine, ResourceError};
use crate::engine::level::{Level, Skill};
use crate::game::Position;
use crate::renju::{Decision, Notation, Opening, Symmetries, Task};
use crate::search::{Limits, StopSignal};

/// The effort that one line of the opening should get, and the most moves that are followed at one step.
const LINE_NODES: u64 = 15_000;
/// The time of a line that the book answers, in nodes.
const BOOK_LINE_NODES: u64 = 2000;
/// Likewise for looking up the fifth moves of every fourth move.
const TABLE_NODES: u64 = 50 * BOOK_LINE_NODES;
const MAX_BRANCHES: u64 = 12;
/// Offers cost Black something, so an opening that ends with them is even if it favours Black this much.
const OFFERS_COST: f64 = 150.0;
/// Moves within about this many points of the best are all played, depending on the seed.
pub const VARIETY: f32 = 15.0;
/// Swap2: in a game this even, adding two stones leaves the same game and sets the opener a problem.
pub const EVEN: f64 = 15.0;

impl Engine {
    /// None if the opening is over.
    pub fn advise(
        &mut self,
        opening: &Opening,
        skill: Skill,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Option<Advice>, ResourceError> {
        let Some((_, task)) = opening.next() else { return Ok(None) };
        let mut random = skill.random_at(&opening.text(Notation::USUAL));
        if skill.at_random || task == Task::Place(Some(1)) {
            return Ok(Some(Advice { decision: random::decision(opening, task, &mut random), points: 0.0 }));
        }
        let limits = skill.level.cap(&Position::FiveInARow(opening.position().clone()), limits);
        self.as_one_question(limits, |engine| {
            let ranker = Ranker { engine, stop, uses_book: skill.level == Level::FULL };
            Advisor::new(ranker, random).decide(opening, task, Effort::new(limits)).map(Some)
        })
    }
}

pub struct Advisor<'a> {
    pub ranker: Ranker<'a>,
    random: Random,
    /// The best distinct moves after each list of moves, which serve every number that may be declared.
    rankings: Vec<(Vec<Move>, Vec<Scored>)>,
}

/// The moves that are worth following.
pub struct Placements {
    pub decisions: Vec<Decision>,
    /// How many the effort is enough for.
    pub affordable: usize,
    /// What is left for following them.
    pub effort: Effort,
}

fn is_swap_to_come(opening: &Opening) -> bool {
    opening
        .tasks_left()
        .skip(1)
        .any(|task| matches!(task, Task::Swap | Task::SwapOrAdd | Task::SwapOrOffer(_)))
}

/// The best of some decisions once each is off by up to `variety` points.
pub fn nearly_best(all: Vec<Advice>, variety: f32, random: &mut Random) -> Option<Advice> {
    let noisy = all.into_iter().map(|advice| (advice.points + f64::from(random.within(variety)), advice));
    noisy.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, advice)| advice)
}

fn placements_after_this(opening: &Opening) -> usize {
    opening.tasks_left().skip(1).filter(|task| matches!(task, Task::Place(_))).count()
}

/// How many moves can be followed at each of so many placements, within `lines` lines in all.
fn breadth(lines: u64, placements: usize) -> usize {
    let mut branches = 1;
    while branches < MAX_BRANCHES && (branches + 1).pow(placements as u32) <= lines {
        branches += 1;
    }
    branches as usize
}

/// The largest number comes first and takes the effort; its rankings serve the rest.
pub fn declarations(most: usize) -> Vec<Decision> {
    (1..=most).rev().map(Decision::Declare).collect()
}

impl<'a> Advisor<'a> {
    pub fn new(ranker: Ranker<'a>, random: Random) -> Advisor<'a> {
        Advisor { ranker, random, rankings: Vec::new() }
    }

    fn decide(&mut self, opening: &Opening, task: Task, effort: Effort) -> Result<Advice, ResourceError> {
        match task {
            Task::Place(width) => {
                let Placements { decisions, effort, .. } = self.placements(opening, width, 1, effort)?;
                let count = decisions.len();
                self.best_of(opening, decisions, VARIETY, |index| effort.part(index, count))
            }
            Task::Swap | Task::SwapOrAdd => {
                let points = self.value(opening, &Decision::Stay, effort)?;
                let decision = match points {
                    _ if task == Task::SwapOrAdd && points.abs() < EVEN => Decision::Add,
                    ..0.0 => Decision::Swap,
                    _ => Decision::Stay,
                };
                Ok(Advice { decision, points: points.abs() })
            }
            Task::Offer(count) | Task::SwapOrOffer(count) => {
                let best = self.best_distinct(opening, count, effort)?;
                let offer = offer_of(&best);
                // Otherwise the opponent must find an even fifth move, and these reach down to one.
                if task == Task::SwapOrOffer(count)
                    && offer.points < 0.0
                    && let Some(points) = worth_of_swap(opening, &best)
                {
                    return Ok(Advice { decision: Decision::Swap, points });
                }
                Ok(offer)
            }
            Task::Declare(most) => {
                self.best_of(opening, declarations(most.min(MAX_DECLARED)), 0.0, |_| effort)
            }
            Task::Keep => {
                let offers = opening.offers();
                let decisions = offers.iter().copied().map(Decision::Keep).collect();
                self.best_of(opening, decisions, 0.0, |index| effort.part(index, offers.len()))
            }
        }
    }

    /// The score of a legal `decision`, for the player who makes it.
    pub fn value(
        &mut self,
        opening: &Opening,
        decision: &Decision,
        effort: Effort,
    ) -> Result<f64, ResourceError> {
        let Ok(next) = opening.after(decision, Notation::USUAL) else { return Ok(f64::NEG_INFINITY) };
        let points = match next.next() {
            Some((_, task)) => self.decide(&next, task, effort)?.points,
            None => self.ranker.score(&Position::FiveInARow(next.position().clone()), effort)?.number(),
        };
        Ok(for_decider(opening, &next, points))
    }

    /// After a stop, only those that were finished, or else the first.
    pub fn valued(
        &mut self,
        opening: &Opening,
        decisions: Vec<Decision>,
        effort_for: impl Fn(usize) -> Effort,
    ) -> Result<Vec<Advice>, ResourceError> {
        let mut all = Vec::new();
        for (index, decision) in decisions.into_iter().enumerate() {
            let points = self.value(opening, &decision, effort_for(index))?;
            if self.ranker.stop.is_raised() && index > 0 {
                break;
            }
            all.push(Advice { decision, points });
        }
        Ok(all)
    }

    /// `decisions` must not be empty.
    fn best_of(
        &mut self,
        opening: &Opening,
        decisions: Vec<Decision>,
        variety: f32,
        effort_for: impl Fn(usize) -> Effort,
    ) -> Result<Advice, ResourceError> {
        let all = self.valued(opening, decisions, effort_for)?;
        Ok(nearly_best(all, variety, &mut self.random).expect("there is a decision"))
    }

    pub fn best_distinct(
        &mut self,
        opening: &Opening,
        count: usize,
        effort: Effort,
    ) -> Result<Vec<Scored>, ResourceError> {
        for (moves, best) in &self.rankings {
            if moves == opening.moves() && best.len() >= count {
                return Ok(best[..count].to_vec());
            }
        }
        let best = self.ranker.best_distinct(opening.position(), count, effort)?;
        self.rankings.push((opening.moves().to_vec(), best.clone()));
        Ok(best)
    }

    /// Picks the moves to follow, and `fewest` at least.
    pub fn placements(
        &mut self,
        opening: &Opening,
        width: Option<u8>,
        fewest: usize,
        effort: Effort,
    ) -> Result<Placements, ResourceError> {
        let later_placements = placements_after_this(opening);
        let mut affordable = breadth(effort.nodes / LINE_NODES, later_placements + 1);
        let known = self.ranker.known(opening.position()).moves;
        let from_book = distinct(opening.position(), &known);
        if from_book.len() >= affordable {
            affordable = breadth(effort.nodes / BOOK_LINE_NODES, later_placements + 1)
                .clamp(affordable, from_book.len());
        }
        let count = affordable.max(fewest);
        let first_part = effort.part(0, if later_placements == 0 { 2 } else { 5 });

        let mut points = self.fourth_moves_from_table(opening, effort);
        if points.len() < count {
            let others = if is_swap_to_come(opening) {
                self.even_moves(opening, width, count, &known, first_part)?
            } else if from_book.len() >= count {
                from_book
            } else {
                self.best_distinct(opening, count, first_part)?
            };
            let symmetries = Symmetries::of(opening.position());
            let is_new = |&other: &Point| !points.iter().any(|&point| symmetries.relate(point, other));
            let others: Vec<Point> = others.iter().map(|scored| scored.point).filter(is_new).collect();
            points.extend(others);
        }
        let decisions = points.into_iter().take(count).map(|point| Decision::Place(Move::Place(point)));
        Ok(Placements { decisions: decisions.collect(), affordable, effort: effort.without(first_part) })
    }

    /// Best first under the rule. A move's own score says little of that: a weak one may have an even fifth move.
    fn fourth_moves_from_table(&self, opening: &Opening, effort: Effort) -> Vec<Point> {
        if opening.moves().len() != 3 || effort.nodes < TABLE_NODES {
            return Vec::new();
        }
        let Ok(table) = RuleTable::read(opening, |position| Ok::<_, Infallible>(self.ranker.probe(position)));
        let fourths = table.weigh(opening);
        // A book that was not grown under the rule may have no even line.
        if is_swap_to_come(opening) && fourths.first().is_some_and(|best| best.points < -OFFERS_COST) {
            return Vec::new();
        }
        let points = fourths.iter().filter_map(|fourth| fourth.decision.placed()?.point());
        Symmetries::of(opening.position()).distinct(points)
    }

    /// Moves after which the opponent gains little from a swap, in an orientation that the seed picks. `known`
    /// are the book's.
    fn even_moves(
        &mut self,
        opening: &Opening,
        width: Option<u8>,
        count: usize,
        known: &[Scored],
        effort: Effort,
    ) -> Result<Vec<Scored>, ResourceError> {
        let position = opening.position();
        let mut points = random::shuffled_points(opening, width, &mut self.random);
        // The book's moves go first, so that they stand for those that are alike.
        let from_book = |point: &Point| known.iter().find(|scored| scored.point == *point).copied();
        points.sort_by_key(|point| from_book(point).is_none());
        // Only symmetries of the board keep a move's score, and Swap2's stones may be anywhere.
        if width.is_some() {
            points = Symmetries::of(position).distinct(points);
        }
        if !opening.moves().is_empty() {
            points = by_nearness(position, points);
        }
        let has_offers =
            opening.tasks_left().any(|task| matches!(task, Task::Offer(_) | Task::SwapOrOffer(_)));
        let for_black = if has_offers { OFFERS_COST } else { 0.0 };
        let target = if position.turn() == Color::Black { for_black } else { -for_black };
        // A later move can mend more, so the choice is freer before it.
        let reach = VARIETY * (1 + 6 * placements_after_this(opening)) as f32;
        let seed = self.random.below(usize::MAX) as u64;
        let distance = |scored: Scored| {
            let noise = Random::at(&[seed, scored.point.x.into(), scored.point.y.into()]).within(reach);
            (scored.score.number() - target).abs() + f64::from(noise)
        };
        let mut nearest: Vec<Scored> = points.iter().filter_map(from_book).collect();
        nearest.sort_by(|&one, &other| distance(one).total_cmp(&distance(other)));
        // The book has the best moves, and an even one may be far worse than all of them.
        if nearest.len() >= count && distance(nearest[0]) < OFFERS_COST {
            nearest.truncate(count);
            return Ok(nearest);
        }
        self.ranker.nearest(position, points, count, distance, effort)
    }
}
