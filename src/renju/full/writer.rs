//! Writing a win of the threat search down as a strategy, with the checker's word on which replies need an answer.

use std::collections::HashMap;

use super::strategies::Strategies;
use crate::base::{Color, Point};
use crate::renju::cell::Cell;
use crate::renju::proof::{Checker, Strategy};
use crate::renju::threat::Prover;

/// For the fours that end a line, where the threat search has found them before.
const FOURS_NODES: u64 = 3000;
/// For a part of a win that the table has forgotten.
const LOST_PART_NODES: u64 = 2_000_000;

/// The prover and the checker are on one position, and move together.
pub struct Writer<'w, 'a> {
    pub prover: &'w mut Prover<'a>,
    pub checker: Checker<'w>,
    strategies: &'w Strategies,
    attacker: Color,
    written: HashMap<u128, Strategy>,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(
        prover: &'w mut Prover<'a>,
        checker: Checker<'w>,
        strategies: &'w Strategies,
        attacker: Color,
    ) -> Self {
        Writer { prover, checker, strategies, attacker, written: HashMap::new() }
    }

    fn after<T>(&mut self, point: Point, color: Color, work: impl FnOnce(&mut Self) -> T) -> T {
        self.prover.play(Cell::at(point));
        self.checker.board.place(point, color);
        let result = work(self);
        self.checker.board.lift();
        self.prover.undo();
        result
    }

    /// The attacker is to move. None unless the threat search wins within so many `nodes`.
    pub fn win(&mut self, nodes: u64) -> Option<Strategy> {
        if !self.checker.board.fives(self.attacker).is_empty() {
            return Some(Strategy::Five);
        }
        if let Some(known) = self.written.get(&self.checker.board.hash) {
            return Some(known.clone());
        }
        if let Some((_, line)) = self.prover.win_by_fours(FOURS_NODES / 10) {
            return Some(self.strategies.of_fours(&line));
        }
        let point = self.prover.winning_move(nodes)?.to_move().point()?;
        let (listed, otherwise) = self.after(point, self.attacker, Writer::answers)?;
        let strategy = Strategy::Attack(point, self.strategies.answers(listed, otherwise));
        self.written.insert(self.checker.board.hash, strategy.clone());
        Some(strategy)
    }

    fn answers(&mut self) -> Option<(Vec<(Point, Strategy)>, Strategy)> {
        let defender = !self.attacker;
        match self.checker.board.fives(self.attacker).clone()[..] {
            [] => {}
            [block] if self.checker.board.may_play(block, defender) => {
                return Some((
                    Vec::new(),
                    self.after(block, defender, |writer| writer.win(LOST_PART_NODES))?,
                ));
            }
            _ => return Some((Vec::new(), Strategy::Five)),
        }
        let (threat, defences) = self.threat()?;
        let mut listed: Vec<(Point, Strategy)> = Vec::new();
        for point in defences {
            listed.push((point, self.after(point, defender, |writer| writer.win(LOST_PART_NODES))?));
        }
        Some((listed, threat))
    }

    /// The defender is to move. The fours that would follow a pass, if any would win, and the legal replies
    /// that spoil them.
    pub fn threat(&mut self) -> Option<(Strategy, Vec<Point>)> {
        self.prover.play(Cell::PASS);
        let fours = self.prover.win_by_fours(FOURS_NODES);
        self.prover.undo();
        let threat = self.strategies.of_fours(&fours?.1);
        let (mut replies, _) = self.checker.replies_to_try(&threat).ok()?;
        replies.retain(|&point| self.checker.reply(point, &threat).is_err());
        Some((threat, replies))
    }
}
