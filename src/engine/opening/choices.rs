//! Ranking the decisions that are due, for a person who wants to compare them.
//!
//! A decision's worth must not depend on how many others are listed. So each search has a number of nodes that
//! the limits alone decide, and starts from an empty table. Only the time is shared.

use super::advice::{Advice, best_first, offer_of, stay_and_swap, worth_of_swap};
use super::advisor::{Advisor, EVEN, Placements, VARIETY, declarations, nearly_best};
use super::effort::Effort;
use super::random::MAX_DECLARED;
use super::ranking::{Ranker, Scored};
use crate::base::Random;
use crate::engine::core::{Engine, ResourceError};
use crate::engine::level::{Level, Skill};
use crate::renju::{Decision, Notation, Opening, Task};
use crate::search::{Limits, StopSignal};

type Ranking = Result<Vec<Advice>, ResourceError>;

/// What is to be decided next in one opening.
pub struct Question<'a> {
    engine: &'a mut Engine,
    opening: &'a Opening,
    limits: Limits,
    stop: &'a StopSignal,
    effort: Effort,
    seed: u64,
}

impl<'a> Question<'a> {
    pub fn new(
        engine: &'a mut Engine,
        opening: &'a Opening,
        limits: Limits,
        stop: &'a StopSignal,
    ) -> Question<'a> {
        Question { engine, opening, limits, stop, effort: Effort::new(limits), seed: 1 }
    }

    pub fn seeded(self, seed: u64) -> Question<'a> {
        Question { seed, ..self }
    }

    /// The decision to make. Among moves that are about as good, the seed chooses.
    pub fn advice(&mut self) -> Result<Option<Advice>, ResourceError> {
        let Some((_, task)) = self.opening.next() else { return Ok(None) };
        let mut all = best_first(self.candidates(task, 1)?);
        if task == Task::SwapOrAdd && all.first().is_some_and(|best| best.points < EVEN) {
            all.sort_by_key(|advice| advice.decision != Decision::Add);
        } else if let Task::Place(_) = task {
            return Ok(nearly_best(all, VARIETY, &mut self.random()));
        }
        Ok(all.into_iter().next())
    }

    /// The best `count` decisions, best first.
    pub fn rank(&mut self, count: usize) -> Ranking {
        let Some((_, task)) = self.opening.next() else { return Ok(Vec::new()) };
        let most = self.opening.free_points(None).count();
        let mut all = best_first(self.candidates(task, count.min(most))?);
        all.truncate(count);
        Ok(all)
    }

    /// These legal decisions, best first.
    pub fn weigh(&mut self, decisions: &[Decision]) -> Ranking {
        let Some((_, task)) = self.opening.next() else { return Ok(Vec::new()) };
        let (mut all, others) = match task {
            // These leave the engine's own few candidates to pick from, but for the points of an offer.
            Task::Swap | Task::SwapOrAdd | Task::Keep => (self.candidates(task, 1)?, Vec::new()),
            Task::SwapOrOffer(_) => {
                let is_offer = |decision: &Decision| matches!(decision, Decision::Offer(_));
                let (offers, swaps): (Vec<_>, Vec<_>) = decisions.iter().cloned().partition(is_offer);
                let all = self.within(1 + offers.len(), |question| match swaps.is_empty() {
                    true => Ok(Vec::new()),
                    false => question.candidates(task, 2),
                })?;
                (all.into_iter().filter(|advice| !is_offer(&advice.decision)).collect(), offers)
            }
            Task::Place(_) | Task::Offer(_) | Task::Declare(_) => (Vec::new(), decisions.to_vec()),
        };
        all.retain(|advice| decisions.contains(&advice.decision));
        all.extend(self.each_on_its_own(others, self.effort, 1)?);
        Ok(best_first(all))
    }

    fn random(&self) -> Random {
        let skill = Skill { seed: self.seed, at_random: false, level: Level::FULL };
        skill.random_at(&self.opening.text(Notation::USUAL))
    }

    /// Runs searches that owe nothing to the earlier ones.
    fn afresh<T>(&mut self, searches: impl FnOnce(&mut Advisor) -> T) -> T {
        let (stop, random) = (self.stop, self.random());
        self.engine.as_one_question(self.limits, |engine| {
            searches(&mut Advisor::new(Ranker { engine, stop, uses_book: true }, random))
        })
    }

    /// Runs `searches` in one of so many parts of the time that is left.
    fn within<T>(&mut self, parts: usize, searches: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.effort;
        self.effort = whole.share(1, parts);
        let result = searches(self);
        self.effort = whole;
        result
    }

    /// At least `count` decisions, if there are so many.
    fn candidates(&mut self, task: Task, count: usize) -> Ranking {
        let (opening, effort) = (self.opening, self.effort);
        match task {
            Task::Place(width) => {
                let Placements { decisions, affordable, effort } =
                    self.afresh(|advisor| advisor.placements(opening, width, count, effort))?;
                self.each_on_its_own(decisions, effort, affordable)
            }
            Task::Swap => Ok(stay_and_swap(self.staying(effort)?)),
            Task::SwapOrAdd => {
                let mut all = stay_and_swap(self.staying(effort.part(0, 2))?);
                all.extend(self.each_on_its_own(vec![Decision::Add], effort, 2)?);
                Ok(all)
            }
            Task::Keep => {
                let keeps = opening.offers().iter().copied().map(Decision::Keep).collect();
                self.each_on_its_own(keeps, effort, opening.offers().len())
            }
            Task::Declare(most) => self.declarations(most, count),
            Task::Offer(offers) | Task::SwapOrOffer(offers) => {
                let first_part = effort.share(1, count.min(2));
                let fifths = self.afresh(|advisor| advisor.best_distinct(opening, offers, first_part))?;
                let mut all = vec![offer_of(&fifths)];
                if task == Task::SwapOrOffer(offers) {
                    let swaps = self.within(count.saturating_sub(1).clamp(1, 2), |question| {
                        question.in_place_of_offering(&fifths, count)
                    })?;
                    all.extend(swaps);
                }
                all.extend(self.further_offers(fifths, count - 1)?);
                Ok(all)
            }
        }
    }

    fn staying(&mut self, effort: Effort) -> Result<f64, ResourceError> {
        let opening = self.opening;
        self.afresh(|advisor| advisor.value(opening, &Decision::Stay, effort))
    }

    /// Each gets one of so many `parts` of the nodes. After a stop, only those that were finished, or else the first.
    fn each_on_its_own(&mut self, decisions: Vec<Decision>, effort: Effort, parts: usize) -> Ranking {
        let (opening, count, mut all) = (self.opening, decisions.len(), Vec::new());
        for (index, decision) in decisions.into_iter().enumerate() {
            let share = effort.share(parts, count - index);
            let points = self.afresh(|advisor| advisor.value(opening, &decision, share))?;
            if self.stop.is_raised() && index > 0 {
                break;
            }
            all.push(Advice { decision, points });
        }
        Ok(all)
    }

    /// The numbers that the engine itself never declares are weighed only if `count` leaves room for them.
    fn declarations(&mut self, most: usize, count: usize) -> Ranking {
        let (opening, mut large) = (self.opening, declarations(most));
        let mut groups = vec![large.split_off(most.saturating_sub(MAX_DECLARED))];
        if count > MAX_DECLARED && !large.is_empty() {
            groups.push(large);
        }
        let mut all = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let effort = self.effort.share(1, groups.len() - index);
            all.extend(self.afresh(|advisor| advisor.valued(opening, group.clone(), |_| effort))?);
        }
        Ok(all)
    }

    /// Taraguchi's stay and swap. If they cannot be the best, and no other is wanted, they are left out.
    fn in_place_of_offering(&mut self, fifths: &[Scored], count: usize) -> Ranking {
        let offering = offer_of(fifths).points;
        let swapping = match worth_of_swap(self.opening, fifths) {
            Some(points) if offering < 0.0 => points,
            _ if count == 1 => return Ok(Vec::new()),
            // The most even move is not among these, and is no better for Black than the last of them.
            _ => (-self.staying(self.effort)?).min(offering.abs()),
        };
        Ok(stay_and_swap(-swapping))
    }

    /// So many more sets of offers, each with the next best move in place of the worst of the best set.
    fn further_offers(&mut self, mut fifths: Vec<Scored>, count: usize) -> Ranking {
        let (opening, offers, mut all) = (self.opening, fifths.len(), Vec::new());
        let mut bound = offer_of(&fifths).points;
        for index in 0..count {
            let effort = self.effort.share(offers, count - index);
            let next =
                self.afresh(|advisor| advisor.ranker.next_best(opening.position(), &fifths, 1, effort))?;
            let Some(&next) = next.first().filter(|_| !self.stop.is_raised()) else { break };
            let offer = offer_of(&[&fifths[..offers - 1], &[next]].concat());
            // The search before this one saw the move too, and preferred another.
            bound = bound.min(offer.points);
            all.push(Advice { points: bound, ..offer });
            fifths.push(next);
        }
        Ok(all)
    }
}
