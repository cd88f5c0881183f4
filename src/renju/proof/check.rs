//! Playing a strategy against every legal defence.

use std::fmt;

use dashmap::DashSet;
use rayon::prelude::*;

use super::board::ProofBoard;
use super::strategy::{Answers, FullProof, Strategy};
use crate::base::{Color, Move, Point};
use crate::renju::{Position, Rule};
use crate::search::StopSignal;

/// Past so many won positions, they are forgotten, which costs only time.
const MOST_REMEMBERED: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("the game is over, or a pass would draw it")]
    Finished,
    #[error("caro has no full proofs")]
    Caro,
    #[error("the attacker has no five, and the proof gives no move")]
    NoAttack,
    #[error("{0} is not a legal move")]
    Illegal(Point),
    #[error("the defender makes a five at {0}")]
    DefenderWins(Point),
    #[error("the board is full")]
    Drawn,
    #[error("the check was interrupted")]
    Interrupted,
}

/// Where and why a strategy fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    reversed_line: Vec<Move>,
    cause: Cause,
}

impl From<Cause> for Flaw {
    fn from(cause: Cause) -> Flaw {
        Flaw { reversed_line: Vec::new(), cause }
    }
}

impl Flaw {
    fn after(mut self, mv: Move) -> Flaw {
        self.reversed_line.push(mv);
        self
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.reversed_line.is_empty() { "at the start" } else { "after" })?;
        self.reversed_line.iter().rev().try_for_each(|mv| write!(f, " {mv}"))?;
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for Flaw {}

/// Positions with the defender to choose a move, each with the address of answers that have won it.
type Won = DashSet<(u128, usize)>;

/// How a strategy has won.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Win {
    /// The defender never had a choice.
    ByFours,
    Otherwise,
}

#[derive(Clone)]
pub struct Checker<'a> {
    pub board: ProofBoard,
    attacker: Color,
    won: &'a Won,
    stop: &'a StopSignal,
    /// It shares out the replies to a quiet move on the current thread pool.
    is_parallel: bool,
}

pub fn check(proof: &FullProof, stop: &StopSignal) -> Result<(), Flaw> {
    let FullProof { position, attacker, strategy } = proof;
    let is_defenders_turn = position.turn() != *attacker;
    let pass_draws =
        is_defenders_turn && position.after(Move::Pass).is_ok_and(|next| next.outcome().is_some());
    if position.outcome().is_some() || pass_draws {
        return Err(Cause::Finished.into());
    }
    if position.rule().is_caro() {
        return Err(Cause::Caro.into());
    }
    let won = DashSet::new();
    let mut checker = Checker { is_parallel: true, ..Checker::new(position, *attacker, &won, stop) };
    match strategy {
        Strategy::Attack(_, answers) if is_defenders_turn => checker.defend(answers),
        Strategy::Five if is_defenders_turn => Err(Cause::NoAttack.into()),
        _ => checker.attack(strategy),
    }
    .map(drop)
}

impl<'a> Checker<'a> {
    pub fn new(position: &Position, attacker: Color, won: &'a Won, stop: &'a StopSignal) -> Checker<'a> {
        Checker { board: ProofBoard::new(position, !attacker), attacker, won, stop, is_parallel: false }
    }

    /// The attacker is to move.
    pub fn attack(&mut self, strategy: &Strategy) -> Result<Win, Flaw> {
        if !self.board.fives(self.attacker).is_empty() {
            return Ok(Win::ByFours);
        }
        let &Strategy::Attack(point, ref answers) = strategy else { return Err(Cause::NoAttack.into()) };
        if !self.board.may_play(point, self.attacker) {
            return Err(Cause::Illegal(point).into());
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
        match self.board.fives(self.attacker)[..] {
            [] => self.defend_freely(answers).map(|()| Win::Otherwise),
            [block] => self.reply(block, answers.to(block)),
            _ => Ok(Win::ByFours),
        }
    }

    /// The defender plays at `point`, if that is legal.
    pub fn reply(&mut self, point: Point, strategy: &Strategy) -> Result<Win, Flaw> {
        if !self.board.may_play(point, !self.attacker) {
            return Ok(Win::ByFours);
        }
        self.board.place(point, !self.attacker);
        let result = self.attack(strategy);
        self.board.lift();
        result.map_err(|flaw| flaw.after(Move::Place(point)))
    }

    fn defend_freely(&mut self, answers: &Answers) -> Result<(), Flaw> {
        // With the answers, so that no part of a proof leans on another that happened to be checked first.
        let claim = (self.board.hash, std::ptr::from_ref(answers).addr());
        if self.won.contains(&claim) {
            return Ok(());
        }
        if self.stop.is_raised() {
            return Err(Cause::Interrupted.into());
        }
        let (replies, pass) = self.replies_to_try(&answers.otherwise)?;
        if self.is_parallel && pass != Some(Win::ByFours) {
            let check = |fork: &mut Checker, &point: &Point| fork.reply(point, answers.to(point)).map(drop);
            replies.par_iter().try_for_each_with(self.clone(), check)?;
            if self.won.len() > MOST_REMEMBERED {
                self.won.clear();
            }
        } else {
            replies.iter().try_for_each(|&point| self.reply(point, answers.to(point)).map(drop))?;
        }
        self.won.insert(claim);
        Ok(())
    }

    /// Checks the pass, and lists the empty points that are not sure to lose in the same way.
    ///
    /// If the pass loses to fours, the model has noted each point at which a stone of the defender's would have
    /// changed an answer. One on any other point, if it makes no four itself, leaves that check as it was.
    pub fn replies_to_try(&mut self, after_pass: &Strategy) -> Result<(Vec<Point>, Option<Win>), Flaw> {
        let mut pass = None;
        if self.board.rule == Rule::Renju || matches!(after_pass, Strategy::Attack(..)) {
            self.board.model.watch_for(!self.attacker);
            pass = Some(self.attack(after_pass).map_err(|flaw| flaw.after(Move::Pass))?);
        }
        let (board, watched) = (&self.board, self.board.model.watched());
        let may_matter = |&point: &Point| {
            pass != Some(Win::ByFours)
                || watched.contains(point)
                || board.may_make_four(point, !self.attacker)
        };
        let replies: Vec<Point> =
            Point::all(board.size).filter(may_matter).filter(|&point| board.model.is_empty(point)).collect();
        if pass.is_none() && replies.is_empty() { Err(Cause::Drawn.into()) } else { Ok((replies, pass)) }
    }
}
