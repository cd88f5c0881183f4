//! The checker: it plays a strategy against every legal defence.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use dashmap::DashSet;

use super::board::ProofBoard;
use super::flaw::{Cause, Flaw};
use super::limits::ProofLimits;
use super::strategy::{Answers, Proof, Root, Strategy};
use crate::base::{Color, Move, Point};
use crate::renju::{Position, Rule};
use crate::search::{StopSignal, threads};

/// Checks proofs within limits that they all share.
pub struct Verifier {
    limits: ProofLimits,
    stop: StopSignal,
    positions: AtomicU64,
    /// Which node has won which position, each pair as one hash.
    won: DashSet<u128>,
    wins: AtomicUsize,
}

impl Verifier {
    /// Without limits, for the search's own proofs.
    pub fn unlimited(stop: &StopSignal) -> Verifier {
        Verifier {
            limits: ProofLimits::NONE,
            stop: stop.clone(),
            positions: AtomicU64::new(0),
            won: DashSet::new(),
            wins: AtomicUsize::new(0),
        }
    }

    /// For all the proofs of a file of so many `bytes`.
    pub fn for_file(bytes: usize, stop: &StopSignal) -> Verifier {
        Verifier { limits: ProofLimits::for_file(bytes), ..Verifier::unlimited(stop) }
    }

    pub fn verify(&self, proof: &Proof) -> Result<(), Flaw> {
        let position = &proof.position;
        let is_defenders_turn = position.turn() != proof.attacker();
        let pass_draws = position.after(Move::Pass).is_ok_and(|next| next.outcome().is_some());
        if position.outcome().is_some() || (is_defenders_turn && pass_draws) {
            return Err(Cause::Finished.into());
        }
        let mut checker = Checker { is_parallel: true, ..Checker::new(position, proof.attacker(), self) };
        match &proof.root {
            Root::Attacks(strategies) => strategies.iter().try_for_each(|first| checker.first_attack(first)),
            Root::Defence(answers) => checker.defend(answers).map(drop),
        }
    }

    fn spend(&self, positions: u64) -> Result<(), Cause> {
        if self.positions.fetch_add(positions, Relaxed) > self.limits.positions {
            return Err(Cause::TooMuchWork(self.limits.positions));
        }
        if self.stop.is_raised() { Err(Cause::Interrupted) } else { Ok(()) }
    }

    fn remember(&self, claim: u128) {
        if self.wins.fetch_add(1, Relaxed) % self.limits.remembered() == self.limits.remembered() - 1 {
            self.won.clear();
        }
        self.won.insert(claim);
    }
}

/// How a strategy has won.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Win {
    /// The defender could only block.
    ByFours,
    Otherwise,
}

/// One thread's board in a check.
#[derive(Clone)]
pub struct Checker<'a> {
    pub board: ProofBoard,
    pub attacker: Color,
    verifier: &'a Verifier,
    /// The positions played since the verifier was last told.
    positions: u64,
    /// It shares the replies to a quiet move among threads.
    is_parallel: bool,
}

impl<'a> Checker<'a> {
    pub fn new(position: &Position, attacker: Color, verifier: &'a Verifier) -> Checker<'a> {
        let board = ProofBoard::new(position, !attacker);
        Checker { board, attacker, verifier, positions: 0, is_parallel: false }
    }

    /// A proof claims that its first move wins, so that move is played even if there is a five elsewhere.
    fn first_attack(&mut self, strategy: &Strategy) -> Result<(), Flaw> {
        match strategy {
            Strategy::Attack(point, answers) if !self.board.fives(self.attacker).contains(point) => {
                self.play(*point, answers)?
            }
            _ => self.attack(strategy)?,
        };
        Ok(self.report_work()?)
    }

    /// The attacker is to move.
    pub fn attack(&mut self, strategy: &Strategy) -> Result<Win, Flaw> {
        self.positions += 1;
        match strategy {
            _ if !self.board.fives(self.attacker).is_empty() => Ok(Win::ByFours),
            Strategy::Attack(point, answers) => self.play(*point, answers),
            Strategy::Five => Err(Cause::NoAttack.into()),
        }
    }

    fn play(&mut self, point: Point, answers: &Answers) -> Result<Win, Flaw> {
        if !self.board.may_play(point, self.attacker) {
            return Err(Cause::Illegal(Move::Place(point)).into());
        }
        self.board.place(point, self.attacker);
        let result = self.defend(answers);
        self.board.lift();
        result.map_err(|flaw| flaw.after(Move::Place(point)))
    }

    /// The defender is to move.
    fn defend(&mut self, answers: &Answers) -> Result<Win, Flaw> {
        if let Some(&five) = self.board.fives(!self.attacker).first() {
            return Err(Cause::DefenderWins(five).into());
        }
        let Some(blocks) = self.board.blocks(!self.attacker) else {
            return self.defend_freely(answers).map(|()| Win::Otherwise);
        };
        // Caro's fours can have several blocks, so its lines of fours branch.
        if blocks.len() > 1 {
            self.report_work()?;
        }
        let mut win = Win::ByFours;
        for block in blocks {
            if self.answer(block, answers)? == Win::Otherwise {
                win = Win::Otherwise;
            }
        }
        Ok(win)
    }

    /// The defender is to move, and there is no four to block.
    fn defend_freely(&mut self, answers: &Answers) -> Result<(), Flaw> {
        // The node is part of the claim, so that a false one is not saved by another that won the same position.
        let claim = self.board.hash ^ std::ptr::from_ref(answers).addr() as u128;
        if self.verifier.won.contains(&claim) {
            return Ok(());
        }
        let (replies, pass) = self.replies_to_try(answers)?;
        self.report_work()?;
        let check = |checker: &mut Checker, &reply: &Point| {
            checker.answer(reply, answers)?;
            Ok::<(), Flaw>(checker.report_work()?)
        };
        if self.is_parallel && pass != Some(Win::ByFours) {
            threads::try_for_each_with(&replies, self.clone(), check)?;
        } else {
            replies.iter().try_for_each(|reply| check(self, reply))?;
        }
        self.verifier.remember(claim);
        Ok(())
    }

    /// Checks the pass, and lists the other replies that must be played.
    ///
    /// If the pass loses to fours, the model has noted each point at which a defender's stone would have changed
    /// what the rules read. A stone on any other point, if it makes no four, loses to the same fours.
    /// In a symmetric position, a reply loses if its mirror image does.
    pub fn replies_to_try(&mut self, answers: &Answers) -> Result<(Vec<Point>, Option<Win>), Flaw> {
        let defender = !self.attacker;
        self.board.model.watch_for(defender);
        let pass = match &answers.otherwise {
            Strategy::Five if self.board.rule == Rule::Renju => {
                return Err(Cause::Unanswered(Move::Pass).into());
            }
            Strategy::Five => None,
            strategy => Some(self.attack(strategy).map_err(|flaw| flaw.after(Move::Pass))?),
        };
        // In caro one more stone can also give a four new blocks, so nothing is skipped there.
        let may_skip = pass == Some(Win::ByFours) && !self.board.rule.is_caro();
        let (board, watched) = (&self.board, self.board.model.watched());
        let must_be_played = |&point: &Point| {
            !may_skip
                || watched.contains(point)
                || board.may_make_four(point, defender)
                || (!answers.is_reusable && answers.to(point).is_some())
        };
        let mut replies: Vec<Point> = Point::all(board.size).filter(must_be_played).collect();
        replies.retain(|&point| board.model.is_empty(point));
        if answers.may_fold {
            let symmetries = board.model.symmetries();
            let is_listed = |point: Point| answers.to(point).is_some();
            let has_listed_image =
                |point| symmetries.iter().any(|symmetry| is_listed(symmetry.map_point(point, board.size)));
            replies.retain(|&point| is_listed(point) || !has_listed_image(point));
        }
        if pass.is_none() && replies.is_empty() { Err(Cause::Drawn.into()) } else { Ok((replies, pass)) }
    }

    /// Plays `reply` and its answer. If it is not listed and the answer fails, the flaw is that it is missing.
    fn answer(&mut self, reply: Point, answers: &Answers) -> Result<Win, Flaw> {
        let listed = answers.to(reply);
        self.reply(reply, listed.unwrap_or(&answers.otherwise)).map_err(|flaw| {
            let is_missing = listed.is_none() && !flaw.is_undecided();
            if is_missing { Cause::Unanswered(Move::Place(reply)).into() } else { flaw }
        })
    }

    /// The defender plays at `point`, if that is legal, and the attacker goes on with `strategy`.
    pub fn reply(&mut self, point: Point, strategy: &Strategy) -> Result<Win, Flaw> {
        if !self.board.may_play(point, !self.attacker) {
            self.positions += 1;
            return Ok(Win::ByFours);
        }
        self.board.place(point, !self.attacker);
        let result = self.attack(strategy);
        self.board.lift();
        result.map_err(|flaw| flaw.after(Move::Place(point)))
    }

    fn report_work(&mut self) -> Result<(), Cause> {
        self.verifier.spend(std::mem::take(&mut self.positions))
    }
}
