//! The searches that opening decisions rest on: the best of some moves, and those nearest to a score.

use serde::Serialize;

use super::effort::Effort;
use crate::base::{Evaluation, Move, Point};
use crate::engine::Probe;
use crate::engine::core::{Engine, ResourceError};
use crate::engine::query::{Goal, Query};
use crate::game::Position;
use crate::renju::{self, Symmetries};
use crate::search::{Limits, StopSignal};

/// The least that gives a move's score any meaning.
const NODES_PER_CANDIDATE: u64 = 100;
const FEWEST_CANDIDATES: usize = 8;
const PAIR_NODES: u64 = 60_000;
const MAX_PAIRS: u64 = 24;
const FINALISTS: usize = 5;

/// A move with its score for the side that plays it.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub point: Point,
    pub score: Evaluation,
}

impl Scored {
    pub fn points(self) -> f64 {
        self.score.number()
    }

    pub fn offer(self) -> Offer {
        Offer { point: self.point, score: self.score }
    }

    fn distance_to(self, target: f64) -> f64 {
        (self.points() - target).abs()
    }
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

/// A request to steer a game towards a score.
#[derive(Clone, Copy)]
pub struct Balance {
    /// In evaluation points, for the side to move.
    pub target: i32,
    /// The opponent's reply is chosen too.
    pub with_reply: bool,
}

/// Nearest to the stones first, and then to the centre.
pub(super) fn by_nearness(position: &renju::Position, mut points: Vec<Point>) -> Vec<Point> {
    let stones: Vec<_> = position.stones().collect();
    let middle = position.size() / 2;
    let distance = |one: Point, other: Point| one.x.abs_diff(other.x).max(one.y.abs_diff(other.y));
    points.sort_by_cached_key(|&point| {
        let to_stones = stones.iter().map(|&(stone, _)| distance(stone, point)).min();
        (to_stones, distance(point, Point::new(middle, middle)))
    });
    points
}

pub struct Ranker<'a> {
    pub engine: &'a mut Engine,
    pub stop: &'a StopSignal,
    pub uses_book: bool,
}

/// The first of each set of moves that the opening rules count as symmetric.
pub(super) fn distinct(position: &renju::Position, moves: &[Scored]) -> Vec<Scored> {
    let mut firsts: Vec<Scored> = Vec::new();
    let symmetries = Symmetries::of(position);
    for &scored in moves {
        if !firsts.iter().any(|first| symmetries.relate(first.point, scored.point)) {
            firsts.push(scored);
        }
    }
    firsts
}

/// What the book says of a position.
#[derive(Default)]
pub struct Known {
    /// Those that it has scores for, best first.
    pub moves: Vec<Scored>,
    /// In points: the most that it thinks any other is worth.
    ceiling: Option<i32>,
}

impl Known {
    /// A short search that puts a move above the ceiling is less likely to be right than the book's long one.
    fn capped(&self, other: Scored) -> Scored {
        match (other.score, self.ceiling) {
            (Evaluation::Points(points), Some(ceiling)) => {
                Scored { score: Evaluation::Points(points.min(ceiling)), ..other }
            }
            _ => other,
        }
    }

    fn outdoes_the_rest(&self, scored: Scored) -> bool {
        self.ceiling.is_none_or(|ceiling| scored.points() >= f64::from(ceiling))
    }
}

impl Ranker<'_> {
    pub fn probe(&self, position: &Position) -> Probe {
        if self.uses_book { self.engine.assets.probe(position) } else { Probe::default() }
    }

    /// Nothing unless the book is sure to have the best move.
    pub fn known(&mut self, position: &renju::Position) -> Known {
        let probe = self.probe(&Position::FiveInARow(position.clone()));
        if probe.best().is_none() {
            return Known::default();
        }
        let moves =
            probe.scored().filter_map(|(known, score)| Some(Scored { point: known.mv.point()?, score }));
        let ceiling = if let Some(Evaluation::Points(points)) = probe.ceiling { Some(points) } else { None };
        Known { moves: moves.collect(), ceiling }
    }

    /// For the side to move.
    pub fn score(&mut self, position: &Position, effort: Effort) -> Result<Evaluation, ResourceError> {
        if let Some(score) = self.probe(position).score {
            return Ok(score);
        }
        let query = Query::new(Goal::Lines(1), effort.limits());
        Ok(self.engine.search(position, &query, self.stop, &mut |_| {})?.best().score)
    }

    /// The best `count` of some legal points, best first.
    pub fn best(
        &mut self,
        position: &renju::Position,
        points: &[Point],
        count: usize,
        effort: Effort,
    ) -> Result<Vec<Scored>, ResourceError> {
        let only = points.iter().copied().map(Move::Place).collect();
        let query = Query { goal: Goal::Lines(count), limits: effort.limits(), only };
        let position = Position::FiveInARow(position.clone());
        let report = self.engine.search(&position, &query, self.stop, &mut |_| {})?;
        let mut best = Vec::new();
        for line in &report.lines {
            if let Some(&Move::Place(point)) = line.pv.first() {
                best.push(Scored { point, score: line.score });
            }
        }
        // A search that was cut short may have left its later lines out of order.
        best.sort_by(|one, other| other.points().total_cmp(&one.points()));
        Ok(best)
    }

    /// The best `count` moves of which no two are symmetric.
    pub fn best_distinct(
        &mut self,
        position: &renju::Position,
        count: usize,
        effort: Effort,
    ) -> Result<Vec<Scored>, ResourceError> {
        self.next_best(position, &[], count, effort)
    }

    /// Likewise, but none is symmetric with one of those `taken`.
    pub fn next_best(
        &mut self,
        position: &renju::Position,
        taken: &[Scored],
        count: usize,
        effort: Effort,
    ) -> Result<Vec<Scored>, ResourceError> {
        let known = self.known(position);
        let mut best = distinct(position, &[taken, &known.moves].concat()).split_off(taken.len());
        let sure = best.iter().filter(|&&scored| known.outdoes_the_rest(scored)).count();
        if sure < count {
            // The book's moves go first, so that they stand for those that are alike.
            let points = taken.iter().chain(&best).map(|scored| scored.point);
            let points = points.chain(by_nearness(position, position.legal_points()));
            let mut others = Symmetries::of(position).distinct(points);
            others.retain(|&point| taken.iter().chain(&best).all(|scored| scored.point != point));
            if !others.is_empty() {
                let searched = self.best(position, &others, count - sure, effort)?;
                best.extend(searched.into_iter().map(|other| known.capped(other)));
                best.sort_by(|one, other| other.points().total_cmp(&one.points()));
            }
        }
        best.truncate(count);
        Ok(best)
    }

    /// The `count` points with the least `distance`, least first. Each round searches fewer, and deeper;
    /// with little effort, only the first of `points` are tried.
    pub fn nearest(
        &mut self,
        position: &renju::Position,
        mut points: Vec<Point>,
        count: usize,
        distance: impl Fn(Scored) -> f64,
        effort: Effort,
    ) -> Result<Vec<Scored>, ResourceError> {
        const ROUNDS: usize = 3;
        let affordable = (effort.nodes / ROUNDS as u64 / NODES_PER_CANDIDATE) as usize;
        points.truncate(affordable.max(count).max(FEWEST_CANDIDATES));
        let mut ranked = Vec::new();
        for round in 0..ROUNDS {
            ranked = self.best(position, &points, points.len(), effort.part(round, ROUNDS))?;
            ranked.sort_by(|&one, &other| distance(one).total_cmp(&distance(other)));
            let survivors = (points.len() / 3).max(count.saturating_add(2));
            points = ranked.iter().take(survivors).map(|scored| scored.point).collect();
        }
        ranked.truncate(count);
        Ok(ranked)
    }

    /// The move among `points` that leaves the mover's score nearest to `target`.
    fn nearest_move(
        &mut self,
        position: &renju::Position,
        points: Vec<Point>,
        target: f64,
        effort: Effort,
    ) -> Result<Vec<Point>, ResourceError> {
        let distance = |scored: Scored| scored.distance_to(target);
        let mut finalists = self.nearest(position, points, FINALISTS, distance, effort.part(0, 2))?;
        // The nearest of many shallow scores is often a lucky one, so a deeper search has the last word.
        if !self.stop.is_raised() {
            let points: Vec<Point> = finalists.iter().map(|scored| scored.point).collect();
            finalists = self.best(position, &points, points.len(), effort.part(1, 2))?;
            finalists.sort_by(|&one, &other| distance(one).total_cmp(&distance(other)));
        }
        Ok(Vec::from_iter(finalists.first().map(|scored| scored.point)))
    }

    /// A move among `points` and its reply that together leave the mover's score nearest to `target`.
    fn nearest_pair(
        &mut self,
        position: &renju::Position,
        points: Vec<Point>,
        target: f64,
        effort: Effort,
    ) -> Result<Vec<Point>, ResourceError> {
        // The reply can only give ground, so the first move should leave its player at or below the target.
        let first_distance = |first: Scored| {
            let weight = if first.points() > target { 4.0 } else { 1.0 };
            weight * first.distance_to(target)
        };
        let count = (effort.nodes / PAIR_NODES).clamp(1, MAX_PAIRS) as usize;
        let firsts = self.nearest(position, points, count, first_distance, effort.part(0, 3))?;

        let reply_distance = |reply: Scored| reply.distance_to(-target);
        let mut best_pair = Vec::from_iter(firsts.first().map(|first| first.point));
        let mut least_distance = f64::INFINITY;
        for (index, first) in firsts.iter().enumerate() {
            let Ok(next) = position.after(Move::Place(first.point)) else { continue };
            let replies = by_nearness(&next, next.legal_points());
            let for_pair = effort.part(index, firsts.len());
            let nearest = self.nearest(&next, replies, 1, reply_distance, for_pair.part(0, 2))?;
            // The nearest of many shallow scores is often a lucky one, so the pairs are judged by a deeper search.
            let chosen: Vec<Point> = nearest.iter().map(|reply| reply.point).collect();
            let checked = self.best(&next, &chosen, 1, for_pair.part(1, 2))?;
            if let Some(&reply) = checked.first()
                && reply_distance(reply) < least_distance
            {
                least_distance = reply_distance(reply);
                best_pair = vec![first.point, reply.point];
            }
            if self.stop.is_raised() {
                break;
            }
        }
        Ok(best_pair)
    }
}

impl Engine {
    /// The best `count` fifth moves, or moves of any number, of which no two are symmetric.
    pub fn best_offers(
        &mut self,
        position: &renju::Position,
        count: usize,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Vec<Scored>, ResourceError> {
        Ranker { engine: self, stop, uses_book: true }.best_distinct(position, count, Effort::new(limits))
    }

    /// The moves that bring the mover's score nearest to the target, or fewer if the game ends. The first is
    /// one of `points`.
    pub fn balance(
        &mut self,
        position: &renju::Position,
        points: Vec<Point>,
        balance: Balance,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Vec<Point>, ResourceError> {
        let effort = Effort::new(limits);
        let points = by_nearness(position, points);
        let target = f64::from(balance.target);
        self.as_one_question(limits, |engine| {
            let mut ranker = Ranker { engine, stop, uses_book: false };
            if balance.with_reply {
                return ranker.nearest_pair(position, points, target, effort);
            }
            ranker.nearest_move(position, points, target, effort)
        })
    }
}
