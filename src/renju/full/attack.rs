//! The work on a position with the attacker to move: a win at once, or else a move to try.

use super::advice::best_advice;
use super::job::{Attacks, Cost, Discovery, HOPELESS};
use super::worker::{Worker, cost_of};
use crate::base::{Evaluation, Point, tunable};
use crate::renju::position::Position;
use crate::renju::proof::{Checker, Strategy};
use crate::renju::threat::{Search, StrategyWriter};

tunable! {
    /// The threat search's first try, in thousands of nodes.
    QUICK_KILONODES = 30, 10;
    /// Its second try, where the playing search sees a win.
    PATIENT_KILONODES = 300, 100;
    /// The playing search's thousands of nodes, for an attack and for judging the templates.
    ATTACK_KILONODES = 60, 20;
    TEMPLATE_KILONODES = 20, 10;
    /// Where a move is reconsidered, the threat search's nodes as a percentage of the playing search's.
    THREAT_PERCENT = 25, 10;
    /// The cost of an attack that has a template, as a percentage of its cost without one.
    TEMPLATE_PERCENT = 30, 10;
    /// A further move's cost as a multiple of the last one's.
    WIDENING_FACTOR = 3, 1;
}
/// After so many moves from searches, all the others are added at once.
const SEARCHED_ATTACKS: usize = 8;
const NODES_PER_SECOND: Cost = 1.5e6;

/// An attack, and what was learnt in choosing it.
struct Choice {
    point: Point,
    score: Evaluation,
    source: Source,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// There is no reason ever to try another move.
    Certainty,
    Book,
    Template,
    Search,
}

impl Worker<'_> {
    pub(super) fn attack(
        &mut self,
        position: &Position,
        mut checker: Checker,
        hints: &[Strategy],
        tried: &[Point],
    ) -> Discovery {
        // 1. Replay the wins of similar positions. One with quiet moves seldom fits whole, and is only a template.
        let (templates, replayable): (Vec<_>, Vec<_>) =
            hints.iter().cloned().partition(Strategy::has_quiet_move);
        if let Some(hint) = replayable.into_iter().find(|hint| checker.attack(hint).is_ok()) {
            return Discovery::Won(hint);
        }

        // 2. A quick threat search, which gets more nodes with each attack that has been tried.
        let effort = 1 << tried.len().min(3);
        if let Some(strategy) = self.win_by_threats(&checker, 1000 * effort * *QUICK_KILONODES as u64) {
            return Discovery::Won(strategy);
        }

        // 3. List the attacks that are left. Against a four there is only the block.
        let mut untried = checker.board.blocks(self.attacker).unwrap_or_else(|| position.legal_points());
        let tried_images: Vec<Point> = tried.iter().flat_map(|&point| position.images(point)).collect();
        untried.retain(|point| !tried_images.contains(point));
        if tried.len() >= SEARCHED_ATTACKS || untried.is_empty() {
            let moves = untried.into_iter().map(|point| (point, HOPELESS)).collect();
            return Discovery::Attacks(Attacks { moves, next_cost: Cost::INFINITY, spent: 0.0, templates });
        }

        // 4. Choose one.
        let Choice { point, score, source } = if tried.is_empty() {
            self.first_attack(position, &untried, &templates)
        } else {
            self.searched_attack(position, &untried, &untried)
        };

        // 5. If the score is a win or a loss, a longer threat search may decide the position.
        let patient_nodes = 1000 * effort * *PATIENT_KILONODES as u64;
        let is_borrowed_win = matches!(score, Evaluation::WinIn(_)) && source != Source::Search;
        if !is_borrowed_win && let Some(result) = self.decide(&checker, score, patient_nodes) {
            return result;
        }

        // 6. Estimate the cost of this attack, and of looking for another.
        let cost = cost_of(score);
        let searched_nodes = if source == Source::Search { 1000 * *ATTACK_KILONODES as u64 } else { 0 };
        let spent = (searched_nodes + patient_nodes / 4) as Cost / NODES_PER_SECOND;
        let next_cost = match source {
            _ if untried.len() == 1 => Cost::INFINITY,
            Source::Certainty => HOPELESS,
            _ => (cost + 1.0) * *WIDENING_FACTOR as Cost * (1 + tried.len()) as Cost,
        };
        let cost = if source == Source::Template { with_template(cost) } else { cost };
        Discovery::Attacks(Attacks { moves: vec![(point, cost)], next_cost, spent, templates })
    }

    /// Looks at all moves again, with a longer search than any before.
    pub(super) fn reconsider(&mut self, position: &Position, checker: &Checker, effort: Cost) -> Discovery {
        let nodes = (effort * NODES_PER_SECOND) as u64;
        let line = self.best_line(position, &[], nodes / 1000);
        if let Some(result) = self.decide(checker, line.score, nodes * *THREAT_PERCENT as u64 / 100) {
            return result;
        }
        let best = line.pv.first().and_then(|mv| mv.point());
        let moves = Vec::from_iter(best.map(|point| (point, cost_of(line.score))));
        Discovery::Attacks(Attacks { moves, next_cost: 0.0, spent: effort, templates: Vec::new() })
    }

    /// The result, if `score` is a win or a loss and a threat search of so many `nodes` bears it out.
    fn decide(&mut self, checker: &Checker, score: Evaluation, nodes: u64) -> Option<Discovery> {
        match score {
            Evaluation::WinIn(_) => self.win_by_threats(checker, nodes).map(Discovery::Won),
            Evaluation::LossIn(_) => self.prover.mover_loses(nodes).then_some(Discovery::Lost),
            _ => None,
        }
    }

    fn win_by_threats(&mut self, checker: &Checker, nodes: u64) -> Option<Strategy> {
        StrategyWriter::new(&mut self.prover, checker.clone(), self.interner).win(Search::Quick(nodes))
    }

    /// The book's proven move, or else a template's if it is not much worse than the book's or the playing search's.
    fn first_attack(&mut self, position: &Position, legal: &[Point], templates: &[Strategy]) -> Choice {
        let mut points: Vec<Point> = templates.iter().filter_map(Strategy::point).collect();
        points.retain(|point| legal.contains(point));
        let advice = best_advice(self.adviser, position).filter(|advice| legal.contains(&advice.point));
        let is_proven = advice.is_some_and(|advice| advice.is_proven_win);

        let mut by_template = None;
        if !points.is_empty() && !is_proven {
            let line = self.best_line(position, &points, *TEMPLATE_KILONODES as u64);
            let point = line.pv.first().and_then(|mv| mv.point()).filter(|point| points.contains(point));
            by_template = point.map(|point| Choice { point, score: line.score, source: Source::Template });
        }
        let template_cost = by_template.as_ref().map(|choice| with_template(cost_of(choice.score)));
        if let Some(choice) = by_template.take_if(|_| template_cost < Some(1.0)) {
            return choice;
        }

        let mut own = match advice {
            Some(advice) => Choice { point: advice.point, score: advice.score, source: Source::Book },
            None => self.searched_attack(position, legal, &[]),
        };
        // The centre is the first move that is worth a proof.
        if is_proven || position.stones().next().is_none() {
            own.source = Source::Certainty;
        }
        // The replies that stand for their mirror images are the first ones, so the last image is furthest from them.
        let images = position.images(own.point);
        own.point =
            *images.iter().find(|image| points.contains(image)).or(images.last()).unwrap_or(&own.point);
        by_template.filter(|_| template_cost < Some(cost_of(own.score))).unwrap_or(own)
    }

    /// The playing search's choice among the `untried` points. It looks at `only` those, unless that is empty.
    fn searched_attack(&mut self, position: &Position, untried: &[Point], only: &[Point]) -> Choice {
        let line = self.best_line(position, only, *ATTACK_KILONODES as u64);
        let best = line.pv.first().and_then(|mv| mv.point()).filter(|point| untried.contains(point));
        Choice { point: best.unwrap_or(untried[0]), score: line.score, source: Source::Search }
    }
}

fn with_template(cost: Cost) -> Cost {
    cost * *TEMPLATE_PERCENT as Cost / 100.0
}
