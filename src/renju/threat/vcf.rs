//! Victory by continuous fours: a depth-first search with a table of dead ends.
//!
//! Black never attacks or blocks on a foul point, and a counter-four must be met by a move that is
//! itself a four. A win is a proof in either scope; `None` is one only in [`Scope::Exhaustive`].
//!
//! The search moves stones on the bare [`Lines`] and keeps its own short list of fours, which costs a
//! fraction of what the board's full update does.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::verdict::Verdict;
use super::zone::Zone;
use crate::base::Color;
use crate::renju::board::{Board, stone_key};
use crate::renju::cell::{Cell, Direction, MAX_POINTS};
use crate::renju::foul::foul_at;
use crate::renju::lines::Lines;
use crate::renju::movegen::{Blocks, blocks_of_four, five_blocks};
use crate::renju::pattern::{Segment, Shape};
use crate::renju::point::{PointValues, Threat};
use crate::search::{NodeCounter, Region};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Every four, in every order.
    Exhaustive,
    /// Only fours that prepare another, each on a line with the one before. Quick enough for every node
    /// of the alpha-beta search.
    Linked,
}

/// Who attacks, and from where. Unless it is the side to move, no five may be threatened.
#[derive(Clone, Copy)]
pub enum Start {
    Mover,
    /// The other side, as if the mover had passed.
    AfterPass,
    /// The mover, as if this legal move, which is no four, had been answered by a pass.
    AfterAttack(Cell),
    /// The other side, after this legal move, which is no four.
    AfterDefence(Cell),
}

/// A dead end's entry is its key with, in the low byte, the number of fours that were not enough.
const FOURS_MASK: u64 = 0xff;
/// No number of fours is enough.
const HOPELESS: u64 = FOURS_MASK;
/// More fours than any board has room for.
pub const MAX_FOURS: u32 = MAX_POINTS as u32 / 2;
const _: () = assert!((MAX_FOURS as u64) < HOPELESS);
/// With fewer fours left, a search is quicker than a look in the table.
const TABLE_FOURS: u32 = 3;

pub struct Vcf<'a> {
    dead_ends: Region<'a>,
    scope: Scope,
    nodes_left: u64,
    /// The winning line, last move first.
    reversed_line: Vec<Cell>,
    /// For each node on the path, the points where the attacker makes a four, fouls included.
    fours: Vec<(Cell, Threat)>,
}

/// One run of the search.
struct VcfSearch<'s, 'a, 'm> {
    vcf: &'s mut Vcf<'a>,
    lines: &'s mut Lines,
    counter: &'s mut NodeCounter<'m>,
    zone: Option<&'s mut Zone>,
    attacker: Color,
    values: PointValues,
    /// The defender has foul points, so even a bare four may win.
    traps: bool,
}

#[derive(Clone, Copy)]
struct VcfNode {
    hash: u64,
    /// Where the points that may be fours start in [`Vcf::fours`]; they run to its end.
    inherited: usize,
    fours_left: u32,
    /// The last four and its block, or other stones that the inherited threats do not allow for.
    previous: Cell,
    block: Cell,
}

impl<'a> Vcf<'a> {
    /// `dead_ends` may hold those of other searches for this rule and size. The linked scope needs none.
    pub fn new(dead_ends: Region<'a>, scope: Scope) -> Vcf<'a> {
        Vcf { dead_ends, scope, nodes_left: 0, reversed_line: Vec::new(), fours: Vec::new() }
    }

    /// The line of the last search, if that was a win.
    pub fn line(&self) -> impl Iterator<Item = Cell> {
        self.reversed_line.iter().rev().copied()
    }

    /// Searches with a growing allowance of fours, so that a short win is found before a long one.
    /// A win adds to `zone` the points that it rests on.
    pub fn deepen(
        &mut self,
        board: &mut Board,
        counter: &mut NodeCounter,
        start: Start,
        (max_fours, nodes): (u32, u64),
        mut zone: Option<&mut Zone>,
    ) -> Verdict {
        let max_fours = max_fours.min(MAX_FOURS);
        let mut fours = max_fours.min(1);
        self.nodes_left = nodes;
        loop {
            let verdict = self.run(board, counter, start, fours, zone.as_deref_mut());
            if verdict != Verdict::Unknown || fours == max_fours || self.nodes_left == 0 {
                return verdict;
            }
            fours = max_fours.min(2 * fours);
        }
    }

    /// Looks for a win with at most so many fours and nodes.
    pub fn search(
        &mut self,
        board: &mut Board,
        counter: &mut NodeCounter,
        start: Start,
        (fours, nodes): (u32, u64),
        zone: Option<&mut Zone>,
    ) -> Verdict {
        self.nodes_left = nodes;
        self.run(board, counter, start, fours.min(MAX_FOURS), zone)
    }

    fn run(
        &mut self,
        board: &mut Board,
        counter: &mut NodeCounter,
        start: Start,
        fours_left: u32,
        zone: Option<&mut Zone>,
    ) -> Verdict {
        let mover = board.turn();
        let (attacker, extra) = match start {
            Start::Mover => (mover, None),
            Start::AfterPass => (!mover, None),
            Start::AfterAttack(cell) => (mover, Some(cell)),
            Start::AfterDefence(cell) => (!mover, Some(cell)),
        };
        self.reversed_line.clear();
        if let Some(five) = board.first_with(attacker, Threat::Five) {
            self.reversed_line.push(five);
            return Verdict::Win(1);
        }
        self.fours.clear();
        board.fours(attacker).iter().for_each(|cell| self.fours.push((cell, board.threat(cell, attacker))));
        if self.fours.is_empty() && extra.is_none() {
            return Verdict::None;
        }

        let forced = board.has(!attacker, Threat::Five).then(|| five_blocks(board));
        let rule = board.lines().rule;
        let traps = rule.has_fouls(!attacker)
            && [Threat::Foul, Threat::DoubleThree].iter().any(|&foul| board.has(!attacker, foul));
        let hash = board.hash_with_turn(attacker) ^ extra.map_or(0, |cell| stone_key(cell, mover));
        let values = PointValues::of(rule.has_fouls(attacker));
        let mut search =
            VcfSearch { vcf: self, lines: board.lines_mut(), counter, zone, attacker, values, traps };
        if let Some(cell) = extra {
            search.lines.toggle(cell, mover);
            if attacker == mover {
                search.add_fours_around(cell, 0);
            }
        }
        let verdict = search.attack(
            VcfNode {
                hash,
                inherited: 0,
                fours_left,
                previous: Cell::PASS,
                block: extra.unwrap_or(Cell::PASS),
            },
            forced,
        );
        if let Some(cell) = extra {
            search.lines.toggle(cell, mover);
        }
        verdict
    }

    fn store_refuted(&self, key: u64, fours: u64) {
        let slots = &self.dead_ends.line_to_write(key).0;
        slots[key as usize % slots.len()].store(key << 8 | fours, Relaxed);
    }

    fn fours_refuted(&self, key: u64) -> u64 {
        let slots = &self.dead_ends.line(key).0;
        let entry = slots[key as usize % slots.len()].load(Relaxed);
        // The slot already depends on the key's top bits, so those are the ones to drop.
        if entry & !FOURS_MASK == key << 8 { entry & FOURS_MASK } else { 0 }
    }
}

impl VcfSearch<'_, '_, '_> {
    /// `forced` holds the blocks of the defender's four, if there is one.
    fn attack(&mut self, node: VcfNode, forced: Option<Blocks>) -> Verdict {
        let first = self.vcf.fours.len();
        for index in node.inherited..first {
            let (cell, mut threat) = self.vcf.fours[index];
            if cell.sees(node.previous) | cell.sees(node.block) {
                threat = self.values.get(self.lines.shapes(cell, self.attacker)).threat;
                if threat < Threat::Foul || !self.lines.is_empty(cell) {
                    continue;
                }
            }
            if threat == Threat::OpenFour
                && forced.is_none()
                && node.fours_left > 0
                && self.is_legal(cell, threat)
            {
                self.vcf.fours.truncate(first);
                self.won_by(cell);
                return Verdict::Win(3);
            }
            self.vcf.fours.push((cell, threat));
        }
        let verdict = self.try_fours(node, first, forced);
        self.vcf.fours.truncate(first);
        verdict
    }

    #[inline(always)]
    fn try_fours(&mut self, node: VcfNode, first: usize, forced: Option<Blocks>) -> Verdict {
        let end = self.vcf.fours.len();
        if first == end {
            return Verdict::None;
        }
        // The last four must be one that cannot be blocked.
        if node.fours_left == 0
            || (node.fours_left == 1 && forced.is_none() && !self.lines.rule.has_fouls(!self.attacker))
        {
            return Verdict::Unknown;
        }
        let uses_table =
            node.fours_left >= TABLE_FOURS && forced.is_none() && self.vcf.scope == Scope::Exhaustive;
        if uses_table {
            match self.vcf.fours_refuted(node.hash) {
                HOPELESS => return Verdict::None,
                refuted if refuted >= u64::from(node.fours_left) => return Verdict::Unknown,
                _ => {}
            }
        }

        self.vcf.fours[first..].sort_by_key(|&(_, threat)| Reverse(threat));
        let mut verdict = Verdict::None;
        for index in first..end {
            let (four, threat) = self.vcf.fours[index];
            let wanted = match &forced {
                Some(blocks) => blocks.contains(&four),
                None => self.in_scope(four, threat, node.previous),
            };
            if !wanted || !self.is_legal(four, threat) {
                continue;
            }
            if self.vcf.nodes_left == 0 || self.counter.check().is_err() {
                self.vcf.nodes_left = 0;
                return Verdict::Unknown;
            }
            self.vcf.nodes_left -= 1;
            self.counter.count(1);
            self.lines.toggle(four, self.attacker);
            let hash = node.hash ^ stone_key(four, self.attacker);
            let answer = self.defend(VcfNode {
                hash,
                inherited: first,
                fours_left: node.fours_left - 1,
                previous: four,
                ..node
            });
            self.lines.toggle(four, self.attacker);
            match answer {
                Verdict::Win(plies) => {
                    self.won_by(four);
                    return Verdict::Win(plies + 1);
                }
                Verdict::Unknown => verdict = Verdict::Unknown,
                Verdict::None => {}
            }
        }
        if uses_table && (verdict == Verdict::None || self.vcf.nodes_left > 0) {
            let fours = if verdict == Verdict::None { HOPELESS } else { node.fours_left.into() };
            self.vcf.store_refuted(node.hash, fours);
        }
        verdict
    }

    /// The attacker's verdict, with the defender to answer a four. Only caro has more than one answer.
    #[inline(always)]
    fn defend(&mut self, node: VcfNode) -> Verdict {
        let defender = !self.attacker;
        let mut longest = 1;
        for block in blocks_of_four(self.lines, node.previous, self.attacker).unwrap_or_default() {
            self.vcf.reversed_line.clear();
            if self.lines.rule.has_fouls(defender) && self.is_foul(block) {
                if let Some(zone) = &mut self.zone {
                    zone.add_foul(self.lines, block);
                }
                continue;
            }
            if node.fours_left == 0 {
                return Verdict::Unknown;
            }
            self.counter.count(1);
            self.lines.toggle(block, defender);
            let known = self.vcf.fours.len();
            self.add_fours_around(node.previous, node.inherited);
            let counter_four = blocks_of_four(self.lines, block, defender);
            let verdict = self.attack(
                VcfNode { hash: node.hash ^ stone_key(block, defender), block, ..node },
                counter_four,
            );
            self.vcf.fours.truncate(known);
            if let (Verdict::Win(_), Some(zone)) = (verdict, &mut self.zone) {
                zone.add_block(self.lines, block, defender);
            }
            self.lines.toggle(block, defender);
            let Verdict::Win(plies) = verdict else { return verdict };
            self.vcf.reversed_line.push(block);
            longest = longest.max(plies);
        }
        Verdict::Win(longest + 1)
    }

    /// Lists the fours that the attacker's new `stone` allows, unless they are in the list from `first` on.
    #[inline(always)]
    fn add_fours_around(&mut self, stone: Cell, first: usize) {
        for direction in Direction::ALL {
            let segment = self.lines.segment(stone, direction);
            if self.lines.patterns.shape(segment, self.attacker) < Shape::ClosedThree {
                continue;
            }
            for offset in (-4..=4).filter(|&offset| segment.at(offset) == Segment::EMPTY) {
                let cell = stone.step(direction, offset);
                if self.lines.shape(cell, self.attacker, direction) >= Shape::Four
                    && self.vcf.fours[first..].iter().all(|known| known.0 != cell)
                {
                    self.vcf.fours.push((cell, Threat::None));
                }
            }
        }
    }

    #[inline(always)]
    fn is_foul(&self, cell: Cell) -> bool {
        let threat = PointValues::of(true).get(self.lines.shapes(cell, Color::Black)).threat;
        threat >= Threat::DoubleThree && threat != Threat::Four && foul_at(self.lines, cell).is_some()
    }

    fn won_by(&mut self, four: Cell) {
        self.vcf.reversed_line.push(four);
        if let Some(zone) = &mut self.zone {
            zone.add_four(self.lines, four, self.attacker);
        }
    }

    #[inline(always)]
    fn in_scope(&self, four: Cell, threat: Threat, previous: Cell) -> bool {
        self.vcf.scope == Scope::Exhaustive
            || threat >= Threat::FourThree
            || ((threat == Threat::FourPlus || self.traps) && (previous == Cell::PASS || previous.sees(four)))
    }

    #[inline(always)]
    fn is_legal(&self, four: Cell, threat: Threat) -> bool {
        match threat {
            Threat::Foul => false,
            Threat::FourThree | Threat::OpenFour if self.lines.rule.has_fouls(self.attacker) => {
                foul_at(self.lines, four).is_none()
            }
            _ => true,
        }
    }
}
