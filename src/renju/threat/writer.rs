//! Writing down a win of the threat search as a strategy. The checker says which replies need an answer.

use std::collections::HashMap;
use std::sync::Arc;

use super::interner::Interner;
use super::prover::Prover;
use super::table::NodeState;
use super::vcf::Start;
use crate::base::{Color, Point};
use crate::renju::cell::Cell;
use crate::renju::proof::{Answers, Checker, Strategy};

/// The nodes for finding the fours that a threat stands for, and those that end a line.
const THREAT_NODES: u64 = 3000;
const CLOSING_NODES: u64 = 300;
/// The nodes for a part of a win that the table has forgotten.
const LOST_PART_NODES: u64 = 2_000_000;

/// How the attacker's moves are found.
#[derive(Clone, Copy)]
pub enum Search {
    /// The prover's claim has been won. What the table has forgotten is searched again, with no limit.
    Claim,
    /// There is a win by fours.
    Fours,
    /// By likely threats, within so many nodes.
    Quick(u64),
}

/// The prover and the checker are on one position, and move together.
pub struct StrategyWriter<'w, 'a> {
    prover: &'w mut Prover<'a>,
    pub checker: Checker<'w>,
    interner: &'w Interner,
    written: HashMap<u128, Strategy>,
}

impl<'w, 'a> StrategyWriter<'w, 'a> {
    pub fn new(prover: &'w mut Prover<'a>, checker: Checker<'w>, interner: &'w Interner) -> Self {
        StrategyWriter { prover, checker, interner, written: HashMap::new() }
    }

    fn after<T>(&mut self, point: Point, color: Color, work: impl FnOnce(&mut Self) -> T) -> T {
        self.prover.play(Cell::at(point));
        self.checker.board.place(point, color);
        let result = work(self);
        self.checker.board.lift();
        self.prover.undo();
        result
    }

    /// The attacker is to move. None if `search` finds no win.
    pub fn win(&mut self, mut search: Search) -> Option<Strategy> {
        if !self.checker.board.fives(self.checker.attacker).is_empty() {
            return Some(Strategy::Five);
        }
        if let Some(known) = self.written.get(&self.checker.board.hash) {
            return Some(known.clone());
        }
        let best = match search {
            Search::Claim => match self.prover.settle().ok()? {
                NodeState::Won { best, .. } => best,
                _ => return None,
            },
            Search::Fours => {
                self.prover.deepen(Start::Mover, u32::MAX, u64::MAX).plies()?;
                self.prover.vcf.line().next()?
            }
            Search::Quick(nodes) => {
                if let Some((_, line)) = self.prover.win_by_fours(CLOSING_NODES) {
                    return Some(self.interner.fours(&line));
                }
                search = Search::Quick(LOST_PART_NODES);
                self.prover.winning_move(nodes)?
            }
        };
        let strategy = self.attack(best.to_move().point()?, search)?;
        self.written.insert(self.checker.board.hash, strategy.clone());
        Some(strategy)
    }

    /// The win that starts at `point`.
    pub fn attack(&mut self, point: Point, search: Search) -> Option<Strategy> {
        let attacker = self.checker.attacker;
        let answers = if self.checker.board.fives(attacker).contains(&point) {
            self.interner.answers(Vec::new(), Strategy::Five)
        } else {
            self.after(point, attacker, |writer| writer.answers(search))?
        };
        Some(Strategy::Attack(point, answers))
    }

    fn answers(&mut self, search: Search) -> Option<Arc<Answers>> {
        let defender = !self.checker.attacker;
        let (otherwise, replies) = match self.checker.board.blocks(defender) {
            Some(blocks) if blocks.len() == 1 => {
                (self.after(blocks[0], defender, |writer| writer.win(search))?, Vec::new())
            }
            Some(blocks) => (Strategy::Five, blocks),
            None => self.threat(search)?,
        };
        let mut listed = Vec::new();
        for point in replies {
            listed.push((point, self.after(point, defender, |writer| writer.win(search))?));
        }
        Some(self.interner.answers(listed, otherwise))
    }

    /// The defender is to move. Returns the fours that would win after a pass, and the legal replies that spoil them.
    pub fn threat(&mut self, search: Search) -> Option<(Strategy, Vec<Point>)> {
        self.prover.play(Cell::PASS);
        let threat = match search {
            Search::Quick(_) => {
                self.prover.win_by_fours(THREAT_NODES).map(|(_, line)| self.interner.fours(&line))
            }
            Search::Claim | Search::Fours => self.win(Search::Fours),
        };
        self.prover.undo();
        let answers = Answers::new(Vec::new(), threat?);
        let (mut replies, _) = self.checker.replies_to_try(&answers).ok()?;
        replies.retain(|&point| self.checker.reply(point, &answers.otherwise).is_err());
        Some((answers.otherwise, replies))
    }
}
