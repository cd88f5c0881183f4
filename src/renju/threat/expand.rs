//! The moves of a proof-number node.

use super::claim::Threats;
use super::prover::{Expansion, Prover};
use super::table::NodeState;
use super::turns::Turns;
use super::vcf::{MAX_FOURS, Start};
use super::verdict::Verdict;
use super::zone::Zone;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet, Direction};
use crate::renju::movegen::{candidates, five_blocks, nearby_points, three_defences};
use crate::renju::pattern::Shape;
use crate::renju::point::Threat;
use crate::search::Stopped;

/// The limits for a long VCF that would close a node on sight. Harder ones are found four by four, like any attack.
const CLOSING_FOURS: u32 = 14;
const CLOSING_NODES: u64 = 45;
/// The limits for a VCF of the defender's, which refutes an attack on sight.
const COUNTER_FOURS: u32 = 5;
const COUNTER_NODES: u64 = 50;
/// A likely threat of so many fours is never missed. A longer one must be found within so many nodes.
const SHORT_THREAT_FOURS: u32 = 2;
const LONG_THREAT_NODES: u64 = 60;
/// The surprise up to which a quiet move is tried: if its shapes suggest a threat, and if they do not.
const SHAPED_SURPRISE: i32 = 3500;
const SHAPELESS_SURPRISE: i32 = 1500;
/// The search comes back to a node soon after it has left it, if at all.
const REMEMBERED_EXPANSIONS: usize = 3500;

impl Expansion {
    fn decided(state: NodeState) -> Expansion {
        Expansion { moves: CellSet::default(), otherwise: state }
    }
}

impl Prover<'_> {
    pub(super) fn expand(&mut self, key: u64, attacking: bool) -> Result<Expansion, Stopped> {
        if let Some(&known) = self.recent_expansions.get(&key) {
            return self.counter.check().and(Ok(known));
        }
        let expansion = if attacking { self.expand_attack() } else { self.expand_defence() };
        // A stop also cuts the expansion's VCF searches short, and their results must not be kept.
        self.counter.check()?;
        if expansion.moves != CellSet::default() {
            if self.recent_expansions.len() == REMEMBERED_EXPANSIONS {
                self.recent_expansions.clear();
            }
            self.recent_expansions.insert(key, expansion);
        }
        Ok(expansion)
    }

    /// The most fours of a VCF that starts so many plies ahead.
    fn fours_allowed(&self, ahead: u32, wanted: u32) -> u32 {
        if self.turns.is_some_and(|turns| !turns.allows_fours()) {
            return 0;
        }
        wanted.min(self.plies_left().saturating_sub(ahead + 1) / 2)
    }

    fn vcf_move(&self) -> Cell {
        self.vcf.line().next().unwrap_or(Cell::PASS)
    }

    pub(super) fn deepen(&mut self, start: Start, fours: u32, nodes: u64) -> Verdict {
        self.vcf.deepen(&mut self.board, &mut self.counter, start, (fours, nodes), None)
    }

    /// The plies of a VCF of up to `most` fours. One of `sure` fours is never missed; longer ones get so many `nodes`.
    fn find_vcf(
        &mut self,
        start: Start,
        (sure, most): (u32, u32),
        nodes: u64,
        mut zone: Option<&mut Zone>,
    ) -> Option<u32> {
        let (board, counter) = (&mut self.board, &mut self.counter);
        let short = self.vcf.deepen(board, counter, start, (sure.min(most), u64::MAX), zone.as_deref_mut());
        if short == Verdict::Unknown && most > sure {
            self.vcf.search(board, counter, start, (most, nodes), zone).plies()
        } else {
            short.plies()
        }
    }

    /// The plies of a VCF that starts so many plies `ahead`.
    fn closing_vcf(&mut self, start: Start, ahead: u32) -> Option<u32> {
        let sure = match self.claim.threats {
            threats if threats.fours() == 0 => MAX_FOURS,
            Threats::Likely(_) | Threats::Nearby(_) => 1,
            Threats::All(fours) => fours,
        };
        let most = self.fours_allowed(ahead, sure.max(CLOSING_FOURS));
        self.find_vcf(start, (sure, most), CLOSING_NODES, None)
    }

    fn expand_attack(&mut self) -> Expansion {
        if let Some(plies) = self.closing_vcf(Start::Mover, 0).filter(|&plies| plies <= self.plies_left()) {
            return Expansion::decided(NodeState::Won { plies, best: self.vcf_move() });
        }
        let threat_fours = self.fours_allowed(2, self.claim.threats.fours());
        let moves = if threat_fours == 0 {
            CellSet::default()
        } else if self.board.has(!self.claim.attacker, Threat::Five) {
            five_blocks(&self.board).into_iter().collect()
        } else if !self.turns.is_none_or(Turns::allows_other_threats) {
            let fours = self.board.fours(self.claim.attacker).iter();
            fours.filter(|&cell| self.board.is_legal(cell)).collect()
        } else {
            match self.claim.threats {
                Threats::Likely(_) => self.likely_attacks(),
                Threats::Nearby(_) => self.nearby_attacks(),
                Threats::All(_) => self.all_attacks(threat_fours),
            }
        };
        Expansion { moves, otherwise: NodeState::FAILED }
    }

    /// Some threaten nothing. That shows when they are expanded, which most never are.
    fn likely_attacks(&mut self) -> CellSet {
        let (board, attacker) = (&self.board, self.claim.attacker);
        let shaped = shaped_attacks(board);
        let is_legal = |&cell: &Cell| !board.is_foul(cell, attacker);
        if let Some(threat) = board.first_with(!attacker, Threat::OpenFour) {
            return (shaped & three_defences(board, threat)).iter().filter(is_legal).collect();
        }
        let strong = shaped.iter().filter(|&cell| board.threat(cell, attacker) >= Threat::Three);
        let surprises = self.guide.surprises(board, &nearby_points(board));
        let favoured = surprises.iter().filter_map(|&(cell, surprise)| {
            let limit = if shaped.contains(cell) { SHAPED_SURPRISE } else { SHAPELESS_SURPRISE };
            (surprise < limit).then_some(cell)
        });
        strong.chain(favoured).filter(is_legal).collect()
    }

    fn nearby_attacks(&self) -> CellSet {
        candidates(&self.board).iter().filter(|&cell| self.board.is_legal(cell)).collect()
    }

    /// Fours, and the moves that threaten a VCF of at most so many `fours`.
    fn all_attacks(&mut self, fours: u32) -> CellSet {
        let (attacker, empty_cells) = (self.claim.attacker, *self.board.empty_cells());
        let is_attack = |&cell: &Cell| {
            !self.board.is_foul(cell, attacker)
                && (self.board.threat(cell, attacker) >= Threat::Three
                    || self.deepen(Start::AfterAttack(cell), fours, u64::MAX).plies().is_some())
        };
        empty_cells.iter().filter(is_attack).collect()
    }

    /// The plies of the VCF that would follow a pass. The points that it rests on go into `zone`.
    fn threat(&mut self, zone: &mut Zone) -> Option<u32> {
        let sure = match self.claim.threats {
            Threats::Likely(_) | Threats::Nearby(_) => SHORT_THREAT_FOURS,
            Threats::All(fours) => fours,
        };
        let most = self.fours_allowed(1, self.claim.threats.fours());
        self.find_vcf(Start::AfterPass, (sure, most), LONG_THREAT_NODES, Some(zone))
    }

    fn expand_defence(&mut self) -> Expansion {
        let defender = self.board.turn();
        if let Some(five) = self.board.first_with(defender, Threat::Five) {
            return Expansion::decided(NodeState::Failed { best: five });
        }
        if self.plies_left() < 2 {
            return Expansion::decided(NodeState::FAILED);
        }
        if self.board.has(!defender, Threat::Five) {
            let moves = five_blocks(&self.board).into_iter().collect();
            return Expansion { moves, otherwise: NodeState::Won { plies: 2, best: Cell::PASS } };
        }
        if self.turns.is_some_and(|turns| !turns.allows_fours()) {
            return Expansion::decided(NodeState::FAILED);
        }
        let mut zone = Zone::new(&self.board);
        let Some(mut longest) = self.threat(&mut zone) else { return Expansion::decided(NodeState::FAILED) };
        let limits = (COUNTER_FOURS, COUNTER_NODES);
        if self.vcf.search(&mut self.board, &mut self.counter, Start::Mover, limits, None).plies().is_some() {
            return Expansion::decided(NodeState::Failed { best: self.vcf_move() });
        }

        let (mut moves, mut best) = (CellSet::default(), Cell::PASS);
        for cell in zone.0.iter() {
            if !self.board.is_legal(cell) {
                continue;
            }
            let is_four = self.board.fours(defender).contains(cell);
            let refutation = if is_four { None } else { self.closing_vcf(Start::AfterDefence(cell), 1) };
            match refutation {
                None => moves.insert(cell),
                Some(plies) if plies > longest || best == Cell::PASS => {
                    longest = longest.max(plies);
                    best = cell;
                }
                Some(_) => {}
            }
        }
        Expansion { moves, otherwise: NodeState::Won { plies: longest + 1, best } }
    }
}

/// Fours, threes of any kind, and twos on a line with a coming four. Fouls are not yet left out.
fn shaped_attacks(board: &Board) -> CellSet {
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
    cells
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
