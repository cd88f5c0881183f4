//! The moves of a proof-number node, and first guesses at their numbers.

use super::claim::Threats;
use super::prover::Prover;
use super::table::NodeState;
use super::vcf::{MOST_FOURS, Start};
use super::verdict::Verdict;
use super::zone::Zone;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet, Direction};
use crate::renju::movegen::{five_blocks, three_defences};
use crate::renju::pattern::Shape;
use crate::renju::point::Threat;

/// Spent on a long VCF that would close a node on sight. Harder ones are found four by four, like any attack.
const CLOSING_FOURS: u32 = 14;
const CLOSING_NODES: u64 = 1000;
/// The limits for a VCF of the defender's, which refutes an attack on sight.
const COUNTER_FOURS: u32 = 2;
const COUNTER_NODES: u64 = 30;

/// First proof numbers of attacks: a quiet threat, a three, two threes, and fours from bare to four-three.
const ATTACK_PROOFS: [i32; 6] = [100, 100, 64, 600, 300, 80];
/// How much the shapes at the attacker's point lower them.
const URGENCY_WEIGHT: i32 = 10;
const ATTACK_DISPROOF: i32 = 10;
/// An attack that has won within so many expansions is likely to win again after another defence.
const RECENT: u64 = 200;
const RECENT_PERCENT: i32 = 10;
const DEFENCE_PROOF: i32 = 250;
const COUNTER_FOUR_PROOF: i32 = 12;
const DEFENCE_DISPROOF: i32 = 100;
const DEFENCE_URGENCY_WEIGHT: i32 = 2;
/// Each ply adds so many percent to a proof number, which keeps proofs short.
const DEPTH_PERCENT: i32 = 15;

impl Prover<'_> {
    /// Adds the node's children. Returns its state should none of them matter, or all go the mover's wrong way.
    pub(super) fn expand(&mut self, attacking: bool) -> NodeState {
        if attacking { self.expand_attack() } else { self.expand_defence() }
    }

    /// The most fours of a VCF that starts so many plies ahead.
    fn fours_allowed(&self, ahead: u32, wanted: u32) -> u32 {
        wanted.min(self.plies_left().saturating_sub(ahead + 1) / 2)
    }

    fn vcf_move(&self) -> Cell {
        self.vcf.line().next().unwrap_or(Cell::PASS)
    }

    pub(super) fn deepen(&mut self, start: Start, fours: u32, nodes: u64) -> Verdict {
        self.vcf.deepen(&mut self.board, &mut self.counter, start, (fours, nodes), None)
    }

    /// The plies of a VCF that starts so many plies `ahead`. One as short as a threat's is never missed.
    fn closing_vcf(&mut self, start: Start, ahead: u32) -> Option<u32> {
        let longest = self.fours_allowed(ahead, MOST_FOURS);
        let threats = self.claim.threats;
        if threats.fours() == 0 {
            return self.deepen(start, longest, u64::MAX).plies();
        }
        match self.deepen(start, longest.min(threats.fours()), u64::MAX) {
            Verdict::Unknown if CLOSING_FOURS > threats.fours() => self
                .vcf
                .search(&mut self.board, &mut self.counter, start, longest.min(CLOSING_FOURS), CLOSING_NODES)
                .plies(),
            verdict => verdict.plies(),
        }
    }

    fn expand_attack(&mut self) -> NodeState {
        let attacker = self.claim.attacker;
        if let Some(plies) = self.closing_vcf(Start::Mover, 0).filter(|&plies| plies <= self.plies_left()) {
            return NodeState::Won { plies, best: self.vcf_move() };
        }
        let threat_fours = self.fours_allowed(2, self.claim.threats.fours());
        if threat_fours == 0 {
            return NodeState::FAILED;
        }
        if self.board.has(!attacker, Threat::Five) {
            five_blocks(&self.board).into_iter().for_each(|block| self.add_attack(block));
            return NodeState::FAILED;
        }
        let candidates = match self.claim.threats {
            Threats::Likely(_) => likely_attacks(&self.board),
            Threats::All(_) => *self.board.empty_cells(),
        };
        for cell in candidates.iter() {
            if self.board.is_foul(cell, attacker) {
                continue;
            }
            if self.board.threat(cell, attacker) >= Threat::Three || self.threatens(cell, threat_fours) {
                self.add_attack(cell);
            }
        }
        NodeState::FAILED
    }

    fn threatens(&mut self, cell: Cell, fours: u32) -> bool {
        let start = Start::AfterAttack(cell);
        let verdict = match self.claim.threats {
            Threats::Likely(_) => self.vcf.search(&mut self.board, &mut self.counter, start, fours, u64::MAX),
            Threats::All(_) => self.deepen(start, fours, u64::MAX),
        };
        verdict.plies().is_some()
    }

    fn add_attack(&mut self, cell: Cell) {
        let value = self.board.point_value(cell, self.claim.attacker);
        let kind = match value.threat {
            Threat::None | Threat::Foul => 0,
            Threat::Three => 1,
            Threat::DoubleThree => 2,
            Threat::Four => 3,
            Threat::FourPlus => 4,
            Threat::FourThree | Threat::OpenFour | Threat::Five => 5,
        };
        let mut proof = ATTACK_PROOFS[kind] * 256 / (192 + URGENCY_WEIGHT * i32::from(value.urgency));
        let last_win = self.last_wins[cell.index()];
        if last_win > 0 && self.expansions - last_win < RECENT {
            proof = proof * RECENT_PERCENT / 100;
        }
        self.add_child(cell, self.by_depth(proof), ATTACK_DISPROOF);
    }

    fn by_depth(&self, proof: i32) -> i32 {
        proof * (100 + DEPTH_PERCENT * self.board.ply() as i32) / 100
    }

    fn expand_defence(&mut self) -> NodeState {
        let defender = self.board.turn();
        if let Some(five) = self.board.first_with(defender, Threat::Five) {
            return NodeState::Failed { best: five };
        }
        if self.plies_left() < 2 {
            return NodeState::FAILED;
        }
        if self.board.has(!defender, Threat::Five) {
            five_blocks(&self.board).into_iter().for_each(|block| self.add_defence(block));
            return NodeState::Won { plies: 2, best: Cell::PASS };
        }
        let mut zone = Zone::new(&self.board);
        let fours = self.fours_allowed(1, self.claim.threats.fours());
        let threat = self.vcf.deepen(
            &mut self.board,
            &mut self.counter,
            Start::AfterPass,
            (fours, u64::MAX),
            Some(&mut zone),
        );
        let Some(mut longest) = threat.plies() else { return NodeState::FAILED };
        let mut best = Cell::PASS;
        let counter =
            self.vcf.search(&mut self.board, &mut self.counter, Start::Mover, COUNTER_FOURS, COUNTER_NODES);
        if counter.plies().is_some() {
            return NodeState::Failed { best: self.vcf_move() };
        }

        for cell in zone.0.iter() {
            if !self.board.is_legal(cell) {
                continue;
            }
            let is_four = self.board.fours(defender).contains(cell);
            let refutation = if is_four { None } else { self.closing_vcf(Start::AfterDefence(cell), 1) };
            match refutation {
                None => self.add_defence(cell),
                Some(plies) if plies > longest || best == Cell::PASS => {
                    longest = longest.max(plies);
                    best = cell;
                }
                Some(_) => {}
            }
        }
        NodeState::Won { plies: longest + 1, best }
    }

    fn add_defence(&mut self, cell: Cell) {
        let [own, spoiled] =
            [self.board.turn(), self.claim.attacker].map(|color| self.board.point_value(cell, color));
        let proof = if own.threat >= Threat::Four { COUNTER_FOUR_PROOF } else { DEFENCE_PROOF };
        let urgency = i32::from(own.urgency) + i32::from(spoiled.urgency) / 2;
        self.add_child(
            cell,
            self.by_depth(proof),
            DEFENCE_DISPROOF * 256 / (192 + DEFENCE_URGENCY_WEIGHT * urgency),
        );
    }
}

/// Fours, threes of any kind, and twos on a line with a coming four. Fouls are not yet left out.
fn likely_attacks(board: &Board) -> CellSet {
    let attacker = board.turn();
    let mut cells = *board.fours(attacker);
    let mut coming_fours = cells;
    for four in board.fours(attacker).iter() {
        add_partners(board, four, Shape::ClosedThree, &mut coming_fours);
    }
    coming_fours.iter().for_each(|four| add_partners(board, four, Shape::ClosedTwo, &mut cells));
    for cell in board.empty_cells().iter() {
        if Direction::ALL
            .iter()
            .any(|&direction| board.shape(cell, attacker, direction) >= Shape::ClosedThree)
        {
            cells.insert(cell);
        }
    }
    match board.first_with(!attacker, Threat::OpenFour) {
        Some(threat) => cells & three_defences(board, threat),
        None => cells,
    }
}

/// Adds the points that would join `cell` in one of the mover's shapes that is `weakest` or better.
fn add_partners(board: &Board, cell: Cell, weakest: Shape, cells: &mut CellSet) {
    let is_strong =
        |cell, direction| (weakest..Shape::Four).contains(&board.shape(cell, board.turn(), direction));
    for direction in Direction::ALL.into_iter().filter(|&direction| is_strong(cell, direction)) {
        for partner in (-4..=4).map(|offset| cell.step(direction, offset)) {
            if board.empty_cells().contains(partner) && is_strong(partner, direction) {
                cells.insert(partner);
            }
        }
    }
}
