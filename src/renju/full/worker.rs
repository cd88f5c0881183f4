//! One thread's tools for its work on a position: the checker, the threat search and the playing search.

use super::advice::Adviser;
use super::job::{Cost, Discovery, HOPELESS, Request};
use crate::base::{Color, Evaluation, Move, Point, tunable};
use crate::renju::alphabeta::{Histories, search_with_histories};
use crate::renju::board::Board;
use crate::renju::eval::Nnue;
use crate::renju::position::Position;
use crate::renju::proof::{Checker, Verifier};
use crate::renju::threat::{Interner, Prover};
use crate::search::{Line, NodeCounter, RootQuery, Shared, StopSignal};

tunable! {
    /// The score at which a proof should cost one second, and the points that double that cost.
    CHEAP_POINTS = 1000, 100;
    DOUBLING_POINTS = 110, 20;
}

pub struct Worker<'a> {
    /// For this thread alone.
    pub shared: Shared<'a>,
    pub nnue: Nnue<'a>,
    pub prover: Prover<'a>,
    pub histories: Box<Histories>,
    pub attacker: Color,
    pub interner: &'a Interner,
    pub adviser: Adviser<'a>,
    pub stop: &'a StopSignal,
}

/// The estimated cost of proving a position that has this score for the attacker.
pub(super) fn cost_of(score: Evaluation) -> Cost {
    match score {
        Evaluation::WinIn(plies) => 0.02 * Cost::powi(1.15, plies.min(45) as i32),
        Evaluation::LossIn(_) => HOPELESS,
        _ => {
            let doublings = (*CHEAP_POINTS as Cost - score.number() as Cost) / *DOUBLING_POINTS as Cost;
            doublings.exp2().clamp(1.0, HOPELESS)
        }
    }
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
            Request::Reconsider { effort } => self.reconsider(position, &checker, *effort),
            Request::Defend { cost, template } => self.defend(position, checker, *cost, template.as_ref()),
        }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.shared.control.poll().is_err()
    }

    /// The playing search's choice among `only`, or among all moves if that is empty.
    pub(super) fn best_line(&mut self, position: &Position, only: &[Point], kilonodes: u64) -> Line {
        let control = self.shared.control.within(1000 * kilonodes);
        let only = only.iter().copied().map(Move::Place).collect();
        let query = RootQuery { only, ..RootQuery::analysis(control.limits()) };
        self.shared.storage.begin_search();
        let (shared, histories) = (self.shared.under(&control), &mut self.histories);
        let mut report = search_with_histories(shared, self.nnue, position, &query, histories, &mut |_| {});
        NodeCounter::new(self.shared.control, 1).count(report.nodes);
        report.lines.swap_remove(0)
    }
}
