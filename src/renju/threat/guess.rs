//! First guesses at the proof and disproof numbers of a node's children, from the network and the shapes.
//!
//! A guess is a sum of logarithms in [`BIT`]s. The weights are percentages, and were tuned on self-play positions.

use super::claim::Threats;
use super::prover::Prover;
use super::table::{HUGE, NodeState};
use crate::renju::cell::{Cell, CellSet};
use crate::renju::eval::{BIT, power};
use crate::renju::movegen::is_quiet;
use crate::renju::point::Threat;

/// How a number depends on a move's urgency by its shapes, its surprise, and the attacker's odds before it.
struct Weights {
    urgency: i32,
    surprise: i32,
    outlook: i32,
}

const ATTACK_PROOF: Weights = Weights { urgency: -280, surprise: 57, outlook: -53 };
const ATTACK_DISPROOF: Weights = Weights { urgency: 0, surprise: -6, outlook: 9 };
const DEFENCE_PROOF: Weights = Weights { urgency: 0, surprise: -26, outlook: -92 };
const DEFENCE_DISPROOF: Weights = Weights { urgency: -350, surprise: 58, outlook: 32 };

const ATTACK_DISPROOF_BASE: i32 = 1110;
const DEFENCE_DISPROOF_BASE: i32 = 2400;
const MAX_ATTACK_URGENCY: i32 = 70;
const MAX_OUTLOOK: i32 = 1750;
/// A problem's key is often the move that looks least likely, so a wide search counts no more surprise than this.
const MAX_PROBLEM_SURPRISE: i32 = 8 * BIT;
/// An attack that has won within so many expansions is likely to win again after another defence.
const RECENT: u64 = 72;
const RECENT_BONUS: i32 = 400;
/// Each ply adds so many percent to a proof number, which keeps proofs short.
const DEPTH_PERCENT: u32 = 25;

fn attack_proof_base(threat: Threat, is_forced: bool) -> i32 {
    match threat {
        _ if is_forced => 1700,
        Threat::None | Threat::Foul => 2700,
        Threat::Three | Threat::Four => 2410,
        Threat::DoubleThree => 2200,
        Threat::FourPlus => 1820,
        Threat::FourThree | Threat::OpenFour | Threat::Five => 2060,
    }
}

fn defence_proof_base(threat: Threat, is_forced: bool) -> i32 {
    match threat {
        _ if threat >= Threat::Four => 1530,
        _ if is_forced => 2480,
        _ => 2870,
    }
}

impl Weights {
    fn sum(&self, urgency: i32, surprise: i32, outlook: i32) -> i32 {
        (self.urgency * urgency + self.surprise * surprise + self.outlook * outlook) / 100
    }
}

impl Prover<'_> {
    /// The logarithm of the attacker's odds. The network knows only quiet positions, so others keep their parent's.
    pub(super) fn outlook(&mut self, of_parent: i32) -> i32 {
        if !is_quiet(&self.board) {
            return of_parent;
        }
        let odds = self.guide.odds(&self.board).clamp(-MAX_OUTLOOK, MAX_OUTLOOK);
        if self.board.turn() == self.claim.attacker { odds } else { -odds }
    }

    /// Gives numbers to the unseen ones among the children of `moves`, which start at `first`.
    pub(super) fn guess(&mut self, moves: &CellSet, first: usize, outlook: i32) {
        if self.children[first..].iter().all(|child| child.state != NodeState::UNSEEN) {
            return;
        }
        for (index, (cell, surprise)) in (first..).zip(self.guide.surprises(&self.board, moves)) {
            if self.children[index].state != NodeState::UNSEEN {
                continue;
            }
            let logs = if self.board.turn() == self.claim.attacker {
                self.guess_attack(cell, surprise, outlook)
            } else {
                self.guess_defence(cell, surprise, outlook)
            };
            let [proof, disproof] = logs.map(|log| power(log.clamp(0, 18 * BIT)) as u32);
            let depth_percent = 100 + u64::from(DEPTH_PERCENT) * self.board.ply() as u64;
            let proof = (u64::from(proof) * depth_percent / 100).min(HUGE.into()) as u32;
            self.children[index].state = NodeState::Open { proof, disproof };
        }
    }

    fn is_forced(&self) -> bool {
        self.board.has(!self.board.turn(), Threat::Five)
    }

    fn guess_attack(&self, cell: Cell, surprise: i32, outlook: i32) -> [i32; 2] {
        let value = self.board.point_value(cell, self.claim.attacker);
        let urgency = i32::from(value.urgency).min(MAX_ATTACK_URGENCY);
        let surprise = match self.claim.threats {
            Threats::Likely(_) => surprise,
            Threats::Nearby(_) | Threats::All(_) => surprise.min(MAX_PROBLEM_SURPRISE),
        };
        let last_win = self.last_wins[cell.index()];
        let bonus = if last_win > 0 && self.expansions - last_win < RECENT { RECENT_BONUS } else { 0 };
        let proof_base = attack_proof_base(value.threat, self.is_forced()) - bonus;
        [
            proof_base + ATTACK_PROOF.sum(urgency, surprise, outlook),
            ATTACK_DISPROOF_BASE + ATTACK_DISPROOF.sum(urgency, surprise, outlook),
        ]
    }

    fn guess_defence(&self, cell: Cell, surprise: i32, outlook: i32) -> [i32; 2] {
        let own = self.board.point_value(cell, self.board.turn());
        let spoiled = self.board.point_value(cell, self.claim.attacker);
        let urgency = i32::from(own.urgency) + i32::from(spoiled.urgency) / 2;
        [
            defence_proof_base(own.threat, self.is_forced()) + DEFENCE_PROOF.sum(urgency, surprise, outlook),
            DEFENCE_DISPROOF_BASE + DEFENCE_DISPROOF.sum(urgency, surprise, outlook),
        ]
    }
}
