//! An opening rule's decisions, each made by search.
//!
//! It is a negamax over the decisions, with searches at its leaves. Every value is in evaluation points for
//! the player who decides. A swap scores exactly the opposite of staying, so it needs no search of its own,
//! and the player before it does best to leave an even game.

mod effort;
mod random;
mod ranking;
mod report;
#[cfg(test)]
mod tests;

use super::core::{Engine, ResourceError};
use super::level::{Level, Skill};
use crate::base::{Color, Evaluation, Move, Point, Random};
use crate::game::Position;
use crate::renju::{Decision, Notation, Opening, OpeningRule, Rule, Symmetries, Task};
use crate::search::{Limits, StopSignal};
use effort::Effort;
use random::MAX_DECLARED;
pub use ranking::Balance;
use ranking::{Ranker, Scored, by_nearness, distinct};
pub use report::{BestDecision, Offer, OpeningError, OpeningOptions, OpeningReport, RankedDecision};

/// The effort that one line of the opening should get, and the most moves that are followed at one step.
const LINE_NODES: u64 = 15_000;
/// The time of a line that the book answers, in nodes.
const BOOK_LINE_NODES: u64 = 2000;
const MAX_BRANCHES: u64 = 12;
/// Offers cost Black something, so an opening that ends with them is even if it favours Black this much.
const OFFERS_COST: f64 = 150.0;
/// Searches flatter Black in the level positions of Soosorv: its attack fades, while its fouls last. Games are even
/// at about this score. It does not hold under RIF, where openings that Black wins can score less.
const BLACKS_FLATTERY: f64 = 100.0;
/// Moves within about this many points of the best are all played, depending on the seed.
const VARIETY: f32 = 15.0;
/// Swap2: in a game this even, adding two stones leaves the same game and sets the opener a problem.
const EVEN: f64 = 15.0;

#[derive(Clone, Debug)]
pub struct Advice {
    pub decision: Decision,
    /// For the player who decides, with best play in the rest of the opening.
    pub points: f64,
}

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
            Advisor { ranker, random, rankings: Vec::new() }
                .decide(opening, task, Effort::new(limits))
                .map(Some)
        })
    }

    /// The best `count` of the decisions that are due, best first. There may be fewer.
    pub fn rank_decisions(
        &mut self,
        opening: &Opening,
        count: usize,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Vec<Advice>, ResourceError> {
        let Some((_, task)) = opening.next() else { return Ok(Vec::new()) };
        let mut ranking = self.as_one_question(limits, |engine| {
            let ranker = Ranker { engine, stop, uses_book: true };
            Advisor { ranker, random: Random(1), rankings: Vec::new() }.rank(
                opening,
                task,
                count,
                Effort::new(limits),
            )
        })?;
        ranking.sort_by(|one, other| other.points.total_cmp(&one.points));
        ranking.truncate(count);
        Ok(ranking)
    }
}

struct Advisor<'a> {
    ranker: Ranker<'a>,
    random: Random,
    /// The best distinct moves after each list of moves, which serve every number that may be declared.
    rankings: Vec<(Vec<Move>, Vec<Scored>)>,
}

fn is_swap(task: Task) -> bool {
    matches!(task, Task::Swap | Task::SwapOrAdd | Task::SwapOrOffer(_))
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
fn declarations(most: usize) -> Vec<Decision> {
    (1..=most).rev().map(Decision::Declare).collect()
}

/// What a search's score for the side to move is worth to someone who chooses a colour.
fn worth(opening: &Opening, score: Evaluation) -> f64 {
    let position = opening.position();
    let is_flattered = position.rule() == Rule::Renju && matches!(opening.rule(), OpeningRule::Soosorv(_));
    if !is_flattered || !matches!(score, Evaluation::Points(_)) {
        return score.number();
    }
    match position.turn() {
        Color::Black => score.number() - BLACKS_FLATTERY,
        Color::White => score.number() + BLACKS_FLATTERY,
    }
}

/// Their order must not tell which is the worst.
fn offer_of(opening: &Opening, moves: &[Scored]) -> Advice {
    let mut points: Vec<Point> = moves.iter().map(|scored| scored.point).collect();
    points.sort();
    let worst = moves.iter().map(|scored| worth(opening, scored.score)).fold(f64::INFINITY, f64::min);
    Advice { decision: Decision::Offer(points), points: worst }
}

impl Advisor<'_> {
    fn decide(&mut self, opening: &Opening, task: Task, effort: Effort) -> Result<Advice, ResourceError> {
        match task {
            Task::Place(width) => {
                let (decisions, rest) = self.placements(opening, width, 1, effort)?;
                let count = decisions.len();
                self.best_of(opening, decisions, VARIETY, |index| rest.part(index, count))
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
                let offer = offer_of(opening, &best);
                // Otherwise the opponent must find an even fifth move, and these reach down to one.
                if task == Task::SwapOrOffer(count) && offer.points < 0.0 {
                    let distances = best.iter().map(|scored| worth(opening, scored.score).abs());
                    let points = distances.fold(f64::INFINITY, f64::min);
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

    /// At least `count` decisions with their scores, if there are so many.
    fn rank(
        &mut self,
        opening: &Opening,
        task: Task,
        count: usize,
        effort: Effort,
    ) -> Result<Vec<Advice>, ResourceError> {
        match task {
            Task::Place(width) => {
                let (decisions, rest) = self.placements(opening, width, count, effort)?;
                let count = decisions.len();
                self.valued(opening, decisions, |index| rest.part(index, count))
            }
            Task::Swap => self.stay_and_swap(opening, effort),
            Task::SwapOrAdd => {
                let mut all = self.stay_and_swap(opening, effort.part(0, 2))?;
                all.extend(self.valued(opening, vec![Decision::Add], |_| effort.part(1, 2))?);
                Ok(all)
            }
            Task::SwapOrOffer(offers) => {
                let mut all = self.stay_and_swap(opening, effort.part(0, 2))?;
                all.extend(self.offers(
                    opening,
                    offers,
                    count.saturating_sub(2).max(1),
                    effort.part(1, 2),
                )?);
                Ok(all)
            }
            Task::Offer(offers) => self.offers(opening, offers, count, effort),
            Task::Declare(most) => self.valued(opening, declarations(most), |_| effort),
            Task::Keep => {
                let decisions = opening.offers().iter().copied().map(Decision::Keep).collect();
                self.valued(opening, decisions, |index| effort.part(index, opening.offers().len()))
            }
        }
    }

    fn stay_and_swap(&mut self, opening: &Opening, effort: Effort) -> Result<Vec<Advice>, ResourceError> {
        let points = self.value(opening, &Decision::Stay, effort)?;
        Ok(vec![
            Advice { decision: Decision::Stay, points },
            Advice { decision: Decision::Swap, points: -points },
        ])
    }

    /// `count` sets of so many `offers`: the best, and then with each next move in place of its worst.
    fn offers(
        &mut self,
        opening: &Opening,
        offers: usize,
        count: usize,
        effort: Effort,
    ) -> Result<Vec<Advice>, ResourceError> {
        let best = self.best_distinct(opening, (offers - 1).saturating_add(count), effort)?;
        let (common, lasts) = best.split_at(best.len().min(offers - 1));
        Ok(lasts.iter().map(|&last| offer_of(opening, &[common, &[last]].concat())).collect())
    }

    /// The score of a legal `decision`, for the player who makes it.
    fn value(
        &mut self,
        opening: &Opening,
        decision: &Decision,
        effort: Effort,
    ) -> Result<f64, ResourceError> {
        let (Some((color, _)), Ok(next)) = (opening.next(), opening.after(decision, Notation::USUAL)) else {
            return Ok(f64::NEG_INFINITY);
        };
        let (next_color, points) = match next.next() {
            Some((next_color, task)) => (next_color, self.decide(&next, task, effort)?.points),
            None => {
                let position = Position::FiveInARow(next.position().clone());
                (position.turn(), worth(&next, self.ranker.score(&position, effort)?))
            }
        };
        Ok(if next.holder_of(next_color) == opening.holder_of(color) { points } else { -points })
    }

    /// After a stop, only those that were finished, or else the first.
    fn valued(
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
        let mut best = (f64::NEG_INFINITY, Advice { decision: decisions[0].clone(), points: 0.0 });
        for advice in self.valued(opening, decisions, effort_for)? {
            let noisy_points = advice.points + f64::from(self.random.within(variety));
            if noisy_points > best.0 {
                best = (noisy_points, advice);
            }
        }
        Ok(best.1)
    }

    fn best_distinct(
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

    /// Picks `fewest` moves or more by a plain search, and gives the effort that is left for following them.
    fn placements(
        &mut self,
        opening: &Opening,
        width: Option<u8>,
        fewest: usize,
        effort: Effort,
    ) -> Result<(Vec<Decision>, Effort), ResourceError> {
        let later_placements = placements_after_this(opening);
        let mut branches = breadth(effort.nodes / LINE_NODES, later_placements + 1).max(fewest);
        let known = self.ranker.known(opening.position()).moves;
        let from_book = distinct(opening.position(), &known);
        let book_suffices = from_book.len() >= branches;
        if book_suffices {
            branches = breadth(effort.nodes / BOOK_LINE_NODES, later_placements + 1)
                .clamp(branches, from_book.len());
        }
        let first_part = effort.part(0, if later_placements == 0 { 2 } else { 5 });
        let moves = if opening.tasks_left().skip(1).any(is_swap) {
            self.even_moves(opening, width, branches, &known, first_part)?
        } else if book_suffices {
            from_book[..branches].to_vec()
        } else {
            self.best_distinct(opening, branches, first_part)?
        };
        let decisions = moves.iter().map(|scored| Decision::Place(Move::Place(scored.point))).collect();
        Ok((decisions, effort.without(first_part)))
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
            (worth(opening, scored.score) - target).abs() + f64::from(noise)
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
