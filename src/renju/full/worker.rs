//! One thread's work on a position: replaying strategies, the threat search, and the playing search.

use dashmap::DashSet;

use super::job::{Attacks, Cost, Finding, Task};
use super::strategies::Strategies;
use super::writer::Writer;
use crate::base::{Color, Evaluation, Move, Point, tunable};
use crate::renju::alphabeta::search;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet};
use crate::renju::eval::{Accumulator, Player};
use crate::renju::position::Position;
use crate::renju::proof::{Checker, Strategy};
use crate::renju::threat::Prover;
use crate::search::{Line, NodeCounter, Proof, RootQuery, Shared, StopSignal};

tunable! {
    /// In thousands of nodes: the threat search's first try, and its second where the playing search sees a win.
    QUICK_KILONODES = 30, 10;
    PATIENT_KILONODES = 300, 100;
    /// The playing search's, for an attack and for a defence.
    ATTACK_KILONODES = 60, 20;
    DEFENCE_KILONODES = 30, 10;
    /// An attack's search may grow to this percentage of its proof's cost, and to so many nodes, above this score.
    SEARCH_PERCENT = 4, 1;
    MOST_KILONODES = 1500, 400;
    HOPEFUL_POINTS = 150, 50;
    /// The score at which a proof should cost one second, and the points that double that cost.
    CHEAP_POINTS = 1000, 100;
    DOUBLING_POINTS = 110, 20;
    /// A further move's cost as a multiple of the last one's.
    WIDENING_FACTOR = 3, 1;
}
/// After so many moves from searches, all the others are added at once.
const SEARCHED_ATTACKS: usize = 8;
/// Of a reply that is as good as a pass.
const REPLY_COST: Cost = 0.005;
const NODES_PER_SECOND: Cost = 1.5e6;
const HOPELESS: Cost = 1e9;

/// Names a good move in a position, with its score, as a book can.
pub type Adviser<'a> = &'a (dyn Fn(&Position) -> Option<(Point, Evaluation)> + Sync);

pub struct Worker<'a> {
    /// For this thread alone.
    pub shared: Shared<'a>,
    pub player: Player<'a>,
    pub prover: Prover<'a>,
    pub attacker: Color,
    pub strategies: &'a Strategies,
    pub adviser: Adviser<'a>,
    pub stop: &'a StopSignal,
}

/// Of proving a position with this score for the attacker.
fn cost_of(score: Evaluation) -> Cost {
    match score {
        Evaluation::WinIn(plies) => 0.02 * Cost::powi(1.15, plies.min(45) as i32),
        Evaluation::LossIn(_) => HOPELESS,
        _ => (((*CHEAP_POINTS as Cost - score.number() as Cost) / *DOUBLING_POINTS as Cost).exp2())
            .clamp(1.0, HOPELESS),
    }
}

fn is_proven_win(line: &Line) -> bool {
    line.proof >= Proof::Outcome && matches!(line.score, Evaluation::WinIn(_))
}

impl<'a> Worker<'a> {
    /// What it finds after a stop means nothing.
    pub fn work(&mut self, position: &Position, task: &Task) -> Finding {
        if position.outcome().is_some() {
            return Finding::Lost;
        }
        self.prover.set_up(Board::new(position));
        match task {
            Task::Attack { hints, tried } => self.attack(position, hints, tried),
            &Task::Defend { cost } => self.defend(position, cost),
        }
    }

    fn with_writer<T>(&mut self, position: &Position, work: impl FnOnce(&mut Writer) -> T) -> T {
        let won = DashSet::new();
        let checker = Checker::new(position, self.attacker, &won, self.stop);
        work(&mut Writer::new(&mut self.prover, checker, self.strategies, self.attacker))
    }

    fn best_line(&self, position: &Position, only: Vec<Move>, kilonodes: u64) -> Line {
        let control = self.shared.control.within(1000 * kilonodes);
        let query = RootQuery { only, ..RootQuery::analysis(control.limits()) };
        self.shared.storage.begin_search();
        let mut report = search(self.shared.under(&control), self.player, position, &query, &mut |_| {});
        NodeCounter::new(self.shared.control, 1).count(report.nodes);
        report.lines.swap_remove(0)
    }

    /// With the nodes that it took. A wrong attack costs far more than a search, so the search goes on until it
    /// sees a five, or has had its share of what the proof is thought to cost.
    fn best_attack(&self, position: &Position, only: Vec<Move>, is_forced: bool) -> (Line, u64) {
        let mut kilonodes = *ATTACK_KILONODES as u64;
        loop {
            let line = self.best_line(position, only.clone(), kilonodes);
            let worth = cost_of(line.score) * NODES_PER_SECOND * *SEARCH_PERCENT as Cost / 100.0;
            // An even position is hardly worth proving at all.
            let is_hopeful = line.score.number() > f64::from(*HOPEFUL_POINTS);
            if is_forced
                || !is_hopeful
                || kilonodes >= *MOST_KILONODES as u64
                || (1000 * kilonodes) as Cost >= worth
            {
                return (line, 1000 * kilonodes);
            }
            kilonodes *= 3;
        }
    }

    fn attack(&mut self, position: &Position, hints: &[Strategy], tried: &[Point]) -> Finding {
        let effort = 1 << tried.len().min(3);
        let quick = self.with_writer(position, |writer| {
            // One with quiet moves would seldom survive the time that replaying it takes.
            let mut replayable = hints.iter().filter(|hint| !hint.has_quiet_move());
            let replayed = replayable.find(|hint| writer.checker.attack(hint).is_ok()).cloned();
            replayed.or_else(|| writer.win(1000 * effort * *QUICK_KILONODES as u64))
        });
        if let Some(strategy) = quick {
            return Finding::Won(strategy);
        }
        let mut left: Vec<Point> = position.legal_moves().into_iter().filter_map(Move::point).collect();
        // Against a four there is only the block.
        let fives = self.with_writer(position, |writer| writer.checker.board.fives(!position.turn()).clone());
        left.retain(|point| !tried.contains(point) && fives.iter().all(|five| five == point));
        if tried.len() >= SEARCHED_ATTACKS || left.is_empty() {
            let moves = left.into_iter().map(|point| (point, HOPELESS)).collect();
            return Finding::Attacks(Attacks { moves, next_cost: Cost::INFINITY, spent: 0.0 });
        }

        let advice = tried
            .is_empty()
            .then(|| (self.adviser)(position))
            .flatten()
            .filter(|(point, _)| left.contains(point));
        let mut searched_nodes = 0;
        let (point, score) = advice.unwrap_or_else(|| {
            let only =
                if tried.is_empty() { Vec::new() } else { left.iter().copied().map(Move::Place).collect() };
            let (line, nodes) = self.best_attack(position, only, left.len() == 1);
            searched_nodes = nodes;
            (
                line.pv
                    .first()
                    .and_then(|mv| mv.point())
                    .filter(|point| left.contains(point))
                    .unwrap_or(left[0]),
                line.score,
            )
        });
        let patience = 1000 * effort * *PATIENT_KILONODES as u64;
        match score {
            Evaluation::WinIn(_) if advice.is_none() => {
                if let Some(strategy) = self.with_writer(position, |writer| writer.win(patience)) {
                    return Finding::Won(strategy);
                }
            }
            Evaluation::LossIn(_) if self.prover.mover_loses(patience) => return Finding::Lost,
            _ => {}
        }
        let (cost, spent) = (cost_of(score), (searched_nodes + patience / 4) as Cost / NODES_PER_SECOND);
        let further = (cost + 1.0) * *WIDENING_FACTOR as Cost * (1 + tried.len()) as Cost;
        let next_cost = if left.len() > 1 { further } else { Cost::INFINITY };
        Finding::Attacks(Attacks { moves: vec![(point, cost)], next_cost, spent })
    }

    /// `cost` is what the attack was thought to cost.
    fn defend(&mut self, position: &Position, mut cost: Cost) -> Finding {
        let attacker = self.attacker;
        let pass_draws = position.after(Move::Pass).is_ok_and(|next| next.outcome().is_some());
        if pass_draws || self.prover.win_by_fours(1000).is_some() {
            return Finding::Lost;
        }
        let fives = self.with_writer(position, |writer| writer.checker.board.fives(attacker).clone());
        let (mut replies, threat) = match fives[..] {
            [] => match self.with_writer(position, |writer| writer.threat()) {
                Some((threat, points)) => (self.by_policy(position, &points), Some(threat)),
                None => (
                    self.by_policy(
                        position,
                        &Vec::from_iter(position.legal_moves().into_iter().filter_map(Move::point)),
                    ),
                    None,
                ),
            },
            [block] if position.after(Move::Place(block)).is_ok() => {
                (vec![Move::Place(block)], Some(Strategy::Five))
            }
            _ => return Finding::Answered(self.strategies.answers(Vec::new(), Strategy::Five)),
        };
        if threat.is_none() {
            let best = self.best_line(position, Vec::new(), *DEFENCE_KILONODES as u64);
            if is_proven_win(&best) {
                return Finding::Lost;
            }
            cost = cost_of(-best.score);
            replies.sort_by_key(|mv| Some(mv) != best.pv.first());
            replies.insert(replies.len().min(1), Move::Pass);
        }
        // Each reply is thought half as hard as the one before.
        let costs = std::iter::successors(Some(cost / 2.0), |cost| Some(cost / 2.0));
        Finding::Replies(replies.into_iter().zip(costs.map(|cost| cost + REPLY_COST)).collect(), threat)
    }

    /// The likeliest first.
    fn by_policy(&self, position: &Position, points: &[Point]) -> Vec<Move> {
        let (board, mut ranked) = (Board::new(position), Vec::new());
        let cells: CellSet = points.iter().copied().map(Cell::at).collect();
        let mut accumulator = Accumulator::new(self.player.evaluator, self.player.backend, &board);
        accumulator.policy(&board, &cells, |cell, odds| ranked.push((-odds, cell.to_move())));
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, mv)| mv).collect()
    }
}
