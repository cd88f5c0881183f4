//! The work on a position with the defender to move: listing the replies that need an answer.

use std::sync::Arc;

use super::job::{Cost, Discovery, Replies};
use super::worker::{Worker, cost_of};
use crate::base::{Evaluation, Move, Point, tunable};
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet};
use crate::renju::eval::Accumulator;
use crate::renju::position::Position;
use crate::renju::proof::{Answers, Checker, Strategy};
use crate::renju::threat::{Search, StrategyWriter};
use crate::search::Certainty;

tunable! {
    /// The playing search's thousands of nodes for the best reply to a quiet move.
    DEFENCE_KILONODES = 30, 10;
}
/// Of a reply that is as good as a pass.
const REPLY_COST: Cost = 0.005;

/// Shares `cost` among the defender's `moves`. Each is thought half as hard as the one before.
fn with_shares(moves: Vec<Move>, cost: Cost) -> Vec<(Move, Cost)> {
    let shares = std::iter::successors(Some(cost / 2.0), |share| Some(share / 2.0));
    moves.into_iter().zip(shares.map(|share| share + REPLY_COST)).collect()
}

impl Worker<'_> {
    /// `cost` is the estimate for the attack that led here, and `template` its answers in a similar position.
    pub(super) fn defend(
        &mut self,
        position: &Position,
        mut checker: Checker,
        mut cost: Cost,
        template: Option<&Arc<Answers>>,
    ) -> Discovery {
        let pass_draws = position.after(Move::Pass).is_ok_and(|next| next.outcome().is_some());
        if pass_draws || self.prover.win_by_fours(1000).is_some() {
            return Discovery::Lost;
        }
        let forced = |moves: Vec<Move>, threat: Strategy| {
            let (open, template) = (with_shares(moves, cost), template.cloned());
            Discovery::Replies(Replies { open, threat: Some(threat), template, ..Replies::default() })
        };

        // After a four, only the block counts.
        match checker.board.blocks(position.turn()).as_deref() {
            Some(&[block]) => return forced(vec![Move::Place(block)], Strategy::Five),
            Some(_) => return Discovery::Answered(self.interner.answers(Vec::new(), Strategy::Five)),
            None => {}
        }

        // After another threat, only the replies that spoil its fours count.
        let mut writer = StrategyWriter::new(&mut self.prover, checker.clone(), self.interner);
        if let Some((fours, points)) = writer.threat(Search::Quick(0)) {
            return forced(self.by_policy(position, &points), fours);
        }

        // After a quiet move all count, but of those that mirror each other only the first.
        let symmetries = position.symmetries();
        let mut points = position.legal_points();
        if symmetries.len() > 1 {
            points.retain(|&point| position.images(point)[0] == point);
        }
        let replayed = template.map(|template| self.replay(checker, template, &mut points));

        // The playing search's choice goes first, then the pass, then the rest.
        let mut moves = self.by_policy(position, &points);
        if template.is_none() {
            let best = self.best_line(position, &[], *DEFENCE_KILONODES as u64);
            if best.proof >= Certainty::Outcome && matches!(best.score, Evaluation::WinIn(_)) {
                return Discovery::Lost;
            }
            let images = best.pv.first().and_then(|mv| mv.point()).map(|point| position.images(point));
            moves.sort_by_key(|mv| mv.point() != images.as_ref().map(|images| images[0]));
            cost = cost_of(-best.score);
        }
        moves.insert(moves.len().min(1), Move::Pass);
        Discovery::Replies(Replies {
            open: with_shares(moves, cost),
            replayed: replayed.unwrap_or_default(),
            threat: None,
            template: template.cloned(),
            symmetries,
        })
    }

    /// Takes from `points` the replies that the template's wins by threats answer here too.
    fn replay(
        &self,
        mut checker: Checker,
        template: &Answers,
        points: &mut Vec<Point>,
    ) -> Vec<(Point, Strategy)> {
        let mut replayed = Vec::new();
        points.retain(|&point| {
            let strategy = template.after(Move::Place(point));
            let wins =
                !strategy.has_quiet_move() && !self.is_stopped() && checker.reply(point, strategy).is_ok();
            if wins {
                replayed.push((point, strategy.clone()));
            }
            !wins
        });
        replayed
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
