//! Checking a proof tree by the plain rules, against every legal defence.
//!
//! Nothing here uses the prover, its patterns or its zones. A defence that the tree does not list must
//! lose to a five at once, or else to the fours that the tree plays after a pass: they are tried with
//! that stone on the board.

use std::collections::HashSet;
use std::fmt;

use crate::base::{Color, Move, Point};
use crate::renju::Position;
use crate::renju::model::Model;

/// A move, and the other side's moves after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub mv: Move,
    pub next: Vec<Step>,
}

/// That the side to move wins by each of `attacks`.
#[derive(Clone)]
pub struct ProofTree {
    pub position: Position,
    pub attacks: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("the game is over")]
    Finished,
    #[error("the attacker has no move, and no earlier line wins this position")]
    NoAttack,
    #[error("{0} is not a legal move")]
    Illegal(Move),
    #[error("the defender makes a five at {0}")]
    DefenderWins(Point),
    #[error("the defence {0} has no answer")]
    Unanswered(Move),
    #[error("only fours may follow a pass")]
    NoFour,
}

/// Where and why a tree is no proof.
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

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.reversed_line.is_empty() { "at the start" } else { "after" })?;
        self.reversed_line.iter().rev().try_for_each(|mv| write!(f, " {mv}"))?;
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for Flaw {}

struct Checker {
    model: Model,
    attacker: Color,
    /// For each colour, the empty points where it would make a five.
    fives: [Vec<Point>; 2],
    /// Positions, with the attacker to move, that earlier lines have won.
    won: HashSet<Vec<u8>>,
    /// The line follows a pass, or stands in for one that does.
    fours_only: bool,
}

pub fn verify(tree: &ProofTree) -> Result<(), Flaw> {
    if tree.position.outcome().is_some() {
        return Err(Cause::Finished.into());
    }
    Checker::new(&tree.position, tree.position.turn()).attacks(&tree.attacks)
}

/// The mover's legal points that spoil `threat`, the fours that would follow a pass.
pub(super) fn defences_to(position: &Position, threat: &[Step]) -> Vec<Point> {
    let mut checker = Checker::new(position, !position.turn());
    let mut points = checker.model.empty_points();
    points.retain(|&point| checker.spoils(point, threat));
    points
}

impl Checker {
    fn new(position: &Position, attacker: Color) -> Checker {
        let model = Model::of(position);
        let fives = Color::BOTH.map(|color| model.five_points(color));
        Checker { model, attacker, fives, won: HashSet::new(), fours_only: false }
    }

    /// Runs `check` after a legal move that makes no five.
    fn after(
        &mut self,
        mv: Move,
        color: Color,
        check: impl FnOnce(&mut Self) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        let result = match mv {
            Move::Pass => check(self),
            Move::Place(point) => {
                self.model.set(point, Some(color));
                let fives = Color::BOTH
                    .map(|owner| self.model.five_points_after(point, owner, &self.fives[owner.index()]));
                let earlier = std::mem::replace(&mut self.fives, fives);
                let result = check(self);
                self.fives = earlier;
                self.model.set(point, None);
                result
            }
        };
        result.map_err(|mut flaw| {
            flaw.reversed_line.push(mv);
            flaw
        })
    }

    fn attacks(&mut self, attacks: &[Step]) -> Result<(), Flaw> {
        let can_finish = !self.fives[self.attacker.index()].is_empty();
        // A line that stands in for another may find its five early.
        if can_finish && self.fours_only {
            return Ok(());
        }
        if attacks.is_empty() {
            let is_won = can_finish || (!self.fours_only && self.won.contains(&self.model.key()));
            return if is_won { Ok(()) } else { Err(Cause::NoAttack.into()) };
        }
        for &Step { mv, ref next } in attacks {
            let point = mv.point().filter(|&point| self.model.may_play(point, self.attacker));
            if !self.model.five(point.ok_or(Cause::Illegal(mv))?, self.attacker) {
                self.after(mv, self.attacker, |checker| checker.defences(next))?;
            }
        }
        if !self.fours_only {
            self.won.insert(self.model.key());
        }
        Ok(())
    }

    fn defences(&mut self, listed: &[Step]) -> Result<(), Flaw> {
        let defender = !self.attacker;
        if let Some(&five) = self.fives[defender.index()].first() {
            return Err(Cause::DefenderWins(five).into());
        }
        let is_listed = |point: &Point| listed.iter().any(|step| step.mv == Move::Place(*point));
        let unanswered = if self.fives[self.attacker.index()].is_empty() {
            let pass = listed.iter().find(|step| step.mv == Move::Pass).filter(|_| !self.fours_only);
            let pass =
                pass.ok_or(if self.fours_only { Cause::NoFour } else { Cause::Unanswered(Move::Pass) })?;
            self.by_fours(Move::Pass, &pass.next)?;
            let points = self.model.empty_points().into_iter();
            points.filter(|point| !is_listed(point)).find(|&point| self.spoils(point, &pass.next))
        } else {
            let blocks = self.model.blocks(&self.fives[self.attacker.index()], defender);
            blocks.into_iter().find(|block| !is_listed(block))
        };
        if let Some(point) = unanswered {
            return Err(Cause::Unanswered(Move::Place(point)).into());
        }
        for &Step { mv, ref next } in listed {
            match mv {
                Move::Pass => {}
                Move::Place(point) if self.model.may_play(point, defender) => {
                    self.after(mv, defender, |checker| checker.attacks(next))?;
                }
                // The unlisted defence that this line stands in for may have made its block illegal.
                _ if self.fours_only => {}
                _ => return Err(Cause::Illegal(mv).into()),
            }
        }
        Ok(())
    }

    fn spoils(&mut self, defence: Point, threat: &[Step]) -> bool {
        self.model.may_play(defence, !self.attacker) && self.by_fours(Move::Place(defence), threat).is_err()
    }

    fn by_fours(&mut self, defence: Move, threat: &[Step]) -> Result<(), Flaw> {
        self.fours_only = true;
        let result = self.after(defence, !self.attacker, |checker| checker.attacks(threat));
        self.fours_only = false;
        result
    }
}
