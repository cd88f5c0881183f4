//! One thread's work on a position: replaying interner, the threat search, and the playing search.

use super::job::{Attacks, Cost, Discovery, Request};
use crate::base::{Color, Evaluation, Move, Point, tunable};
use crate::renju::alphabeta::search;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet};
use crate::renju::eval::{Accumulator, Nnue};
use crate::renju::position::Position;
use crate::renju::proof::{Checker, Strategy, Verifier};
use crate::renju::threat::{Interner, Prover, Search, StrategyWriter};
use crate::search::{Certainty, Line, NodeCounter, RootQuery, Shared, StopSignal};

tunable! {
    /// The threat search's first try, in thousands of nodes.
    QUICK_KILONODES = 30, 10;
    /// Its second try, where the playing search sees a win.
    PATIENT_KILONODES = 300, 100;
    /// The playing search's thousands of nodes, for an attack and for a defence.
    ATTACK_KILONODES = 60, 20;
    DEFENCE_KILONODES = 30, 10;
    /// The search for an attack may grow to this percentage of the proof's estimated cost.
    SEARCH_PERCENT = 4, 1;
    MAX_KILONODES = 1500, 400;
    /// It grows only above this score: an even position is hardly worth proving.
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
    pub nnue: Nnue<'a>,
    pub prover: Prover<'a>,
    pub attacker: Color,
    pub interner: &'a Interner,
    pub adviser: Adviser<'a>,
    pub stop: &'a StopSignal,
}

/// The estimated cost of proving a position that has this score for the attacker.
fn cost_of(score: Evaluation) -> Cost {
    match score {
        Evaluation::WinIn(plies) => 0.02 * Cost::powi(1.15, plies.min(45) as i32),
        Evaluation::LossIn(_) => HOPELESS,
        _ => {
            let doublings = (*CHEAP_POINTS as Cost - score.number() as Cost) / *DOUBLING_POINTS as Cost;
            doublings.exp2().clamp(1.0, HOPELESS)
        }
    }
}

/// Shares `cost` among the defender's `moves`. Each is thought half as hard as the one before.
fn replies(moves: Vec<Move>, cost: Cost, threat: Option<Strategy>) -> Discovery {
    let shares = std::iter::successors(Some(cost / 2.0), |share| Some(share / 2.0));
    Discovery::Replies(moves.into_iter().zip(shares.map(|share| share + REPLY_COST)).collect(), threat)
}

fn is_proven_win(line: &Line) -> bool {
    line.proof >= Certainty::Outcome && matches!(line.score, Evaluation::WinIn(_))
}

impl Worker<'_> {
    /// After a stop the result means nothing.
    pub fn work(&mut self, position: &Position, request: &Request) -> Discovery {
        if position.outcome().is_some() {
            return Discovery::Lost;
        }
        self.prover.set_up(Board::new(position));
        let verifier = Verifier::unlimited(self.stop);
        let checker = Checker::new(position, self.attacker, &verifier);
        match request {
            Request::Attack { hints, tried } => self.attack(position, checker, hints, tried),
            &Request::Defend { cost } => self.defend(position, checker, cost),
        }
    }

    fn win_by_threats(&mut self, checker: &Checker, nodes: u64) -> Option<Strategy> {
        StrategyWriter::new(&mut self.prover, checker.clone(), self.interner).win(Search::Quick(nodes))
    }

    fn best_line(&self, position: &Position, only: Vec<Move>, kilonodes: u64) -> Line {
        let control = self.shared.control.within(1000 * kilonodes);
        let query = RootQuery { only, ..RootQuery::analysis(control.limits()) };
        self.shared.storage.begin_search();
        let mut report = search(self.shared.under(&control), self.nnue, position, &query, &mut |_| {});
        NodeCounter::new(self.shared.control, 1).count(report.nodes);
        report.lines.swap_remove(0)
    }

    /// The playing search's choice among the `untried` points, with its score and the nodes that it took.
    /// A wrong attack costs far more than a search, so the search grows with the proof's estimated cost.
    fn best_attack(
        &self,
        position: &Position,
        untried: &[Point],
        is_first: bool,
    ) -> (Point, Evaluation, u64) {
        let only = if is_first { Vec::new() } else { untried.iter().copied().map(Move::Place).collect() };
        let mut kilonodes = *ATTACK_KILONODES as u64;
        loop {
            let line = self.best_line(position, only.clone(), kilonodes);
            let nodes = 1000 * kilonodes;
            let worthwhile_nodes = cost_of(line.score) * NODES_PER_SECOND * *SEARCH_PERCENT as Cost / 100.0;
            let is_hopeful = line.score.number() > f64::from(*HOPEFUL_POINTS);
            let may_grow = kilonodes < *MAX_KILONODES as u64 && (nodes as Cost) < worthwhile_nodes;
            if untried.len() == 1 || !is_hopeful || !may_grow {
                let best = line.pv.first().and_then(|mv| mv.point()).filter(|point| untried.contains(point));
                return (best.unwrap_or(untried[0]), line.score, nodes);
            }
            kilonodes *= 3;
        }
    }

    fn attack(
        &mut self,
        position: &Position,
        mut checker: Checker,
        hints: &[Strategy],
        tried: &[Point],
    ) -> Discovery {
        // 1. Replay the wins of similar positions. One with quiet moves takes long to replay, and seldom fits.
        let mut replayable = hints.iter().filter(|hint| !hint.has_quiet_move());
        if let Some(hint) = replayable.find(|hint| checker.attack(hint).is_ok()) {
            return Discovery::Won(hint.clone());
        }

        // 2. A quick threat search, which gets more nodes with each attack that has been tried.
        let effort = 1 << tried.len().min(3);
        if let Some(strategy) = self.win_by_threats(&checker, 1000 * effort * *QUICK_KILONODES as u64) {
            return Discovery::Won(strategy);
        }

        // 3. List the attacks that are left. Against a four there is only the block.
        let mut untried = checker.board.blocks(self.attacker).unwrap_or_else(|| position.legal_points());
        untried.retain(|point| !tried.contains(point));
        if tried.len() >= SEARCHED_ATTACKS || untried.is_empty() {
            let moves = untried.into_iter().map(|point| (point, HOPELESS)).collect();
            return Discovery::Attacks(Attacks { moves, next_cost: Cost::INFINITY, spent: 0.0 });
        }

        // 4. Choose one: the book's move, or else the playing search's.
        let advice = if tried.is_empty() { (self.adviser)(position) } else { None };
        let advice = advice.filter(|(point, _)| untried.contains(point));
        let (point, score, searched_nodes) = match advice {
            Some((point, score)) => (point, score, 0),
            None => self.best_attack(position, &untried, tried.is_empty()),
        };

        // 5. If the score is a win or a loss, a longer threat search may decide the position.
        let patient_nodes = 1000 * effort * *PATIENT_KILONODES as u64;
        match score {
            Evaluation::WinIn(_) if advice.is_none() => {
                if let Some(strategy) = self.win_by_threats(&checker, patient_nodes) {
                    return Discovery::Won(strategy);
                }
            }
            Evaluation::LossIn(_) if self.prover.mover_loses(patient_nodes) => return Discovery::Lost,
            _ => {}
        }

        // 6. Estimate the cost of this attack, and of looking for another.
        let cost = cost_of(score);
        let spent = (searched_nodes + patient_nodes / 4) as Cost / NODES_PER_SECOND;
        let widening_cost = (cost + 1.0) * *WIDENING_FACTOR as Cost * (1 + tried.len()) as Cost;
        let next_cost = if untried.len() > 1 { widening_cost } else { Cost::INFINITY };
        Discovery::Attacks(Attacks { moves: vec![(point, cost)], next_cost, spent })
    }

    /// `cost` is the estimate for the attack that led here.
    fn defend(&mut self, position: &Position, mut checker: Checker, cost: Cost) -> Discovery {
        let pass_draws = position.after(Move::Pass).is_ok_and(|next| next.outcome().is_some());
        if pass_draws || self.prover.win_by_fours(1000).is_some() {
            return Discovery::Lost;
        }

        // After a four, only the block counts.
        match checker.board.blocks(position.turn()).as_deref() {
            Some(&[block]) => return replies(vec![Move::Place(block)], cost, Some(Strategy::Five)),
            Some(_) => return Discovery::Answered(self.interner.answers(Vec::new(), Strategy::Five)),
            None => {}
        }

        // After another threat, only the replies that spoil its fours count.
        let mut writer = StrategyWriter::new(&mut self.prover, checker, self.interner);
        if let Some((fours, points)) = writer.threat(Search::Quick(0)) {
            return replies(self.by_policy(position, &points), cost, Some(fours));
        }

        // After a quiet move all count: first the playing search's choice, then the pass, then the rest.
        let best = self.best_line(position, Vec::new(), *DEFENCE_KILONODES as u64);
        if is_proven_win(&best) {
            return Discovery::Lost;
        }
        let mut moves = self.by_policy(position, &position.legal_points());
        moves.sort_by_key(|mv| Some(mv) != best.pv.first());
        moves.insert(moves.len().min(1), Move::Pass);
        replies(moves, cost_of(-best.score), None)
    }

    /// Sorted by the network's policy, the likeliest first.
    fn by_policy(&self, position: &Position, points: &[Point]) -> Vec<Move> {
        let (board, mut ranked) = (Board::new(position), Vec::new());
        let cells: CellSet = points.iter().copied().map(Cell::at).collect();
        let mut accumulator = Accumulator::new(self.nnue.evaluator, self.nnue.backend, &board);
        accumulator.policy(&board, &cells, |cell, odds| ranked.push((-odds, cell.to_move())));
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, mv)| mv).collect()
    }
}
