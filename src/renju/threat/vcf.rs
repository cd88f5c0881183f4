//! Victory by continuous fours: a depth-first search with a table of dead ends.
//!
//! Black never attacks or blocks on a foul point, and a counter-four must be met by a move that is
//! itself a four. A win is a proof in either scope; `None` is one only in [`Scope::Exhaustive`].

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::Verdict;
use crate::base::{Color, Move, scramble};
use crate::renju::board::Board;
use crate::renju::cell::{Cell, MOST_POINTS};
use crate::renju::eval::Threat;
use crate::renju::movegen::five_blocks;
use crate::search::{Meter, Storage};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Every four, in every order.
    Exhaustive,
    /// Only fours that prepare another, each on a line with the one before. Quick enough for every node
    /// of the alpha-beta search.
    Linked,
}

/// A dead end's entry is its key with, in the low byte, the number of fours that were not enough.
const FOURS_MASK: u64 = 0xff;
/// No number of fours is enough.
const HOPELESS: u64 = FOURS_MASK;
/// More fours than any board has room for.
const MOST_FOURS: u32 = MOST_POINTS as u32 / 2;
const _: () = assert!((MOST_FOURS as u64) < HOPELESS);

type Fours = ArrayVec<Cell, MOST_POINTS>;

pub struct Vcf<'a> {
    dead_ends: &'a Storage,
    scope: Scope,
    nodes_left: u64,
    /// The winning line, last move first.
    reversed_line: Vec<Cell>,
}

impl<'a> Vcf<'a> {
    /// `dead_ends` may hold those of other searches in any scope, but only for this rule and size.
    pub fn new(dead_ends: &'a Storage, scope: Scope) -> Vcf<'a> {
        Vcf { dead_ends, scope, nodes_left: 0, reversed_line: Vec::new() }
    }

    /// The line of the last search, if that was a win.
    pub fn line(&self) -> Vec<Move> {
        self.reversed_line.iter().rev().map(|cell| cell.to_move()).collect()
    }

    pub fn first_move(&self) -> Option<Cell> {
        self.reversed_line.last().copied()
    }

    /// Searches with a growing allowance of fours, so that a short win is found before a long one.
    pub fn deepen(&mut self, board: &mut Board, meter: &mut Meter, most_fours: u32, nodes: u64) -> Verdict {
        let most_fours = most_fours.min(MOST_FOURS);
        let mut fours = most_fours.min(1);
        self.nodes_left = nodes;
        loop {
            let verdict = self.search(board, meter, fours, self.nodes_left);
            if verdict != Verdict::Unknown || fours == most_fours || self.nodes_left == 0 {
                return verdict;
            }
            fours = most_fours.min(fours + 1 + fours / 3);
        }
    }

    /// Looks for a win of the side to move with at most so many fours and nodes.
    pub fn search(&mut self, board: &mut Board, meter: &mut Meter, fours: u32, nodes: u64) -> Verdict {
        self.nodes_left = nodes;
        self.reversed_line.clear();
        if let Some(five) = board.first_with(board.turn(), Threat::Five) {
            self.reversed_line.push(five);
            return Verdict::Win(1);
        }
        self.attack(board, meter, fours, Cell::PASS)
    }

    fn attack(&mut self, board: &mut Board, meter: &mut Meter, fours_left: u32, previous: Cell) -> Verdict {
        let attacker = board.turn();
        let must_block = board.has(!attacker, Threat::Five);
        if !must_block
            && fours_left > 0
            && let Some(open_four) = board.first_with(attacker, Threat::OpenFour)
        {
            self.reversed_line.push(open_four);
            return Verdict::Win(3);
        }
        let mut fours = Fours::new();
        self.list_fours(board, must_block, previous, &mut fours);
        if fours.is_empty() {
            return Verdict::None;
        }

        let key = match self.scope {
            Scope::Exhaustive => board.hash(),
            Scope::Linked => board.hash() ^ scramble(!(previous.index() as u64)),
        };
        match self.fours_refuted(key) {
            HOPELESS => return Verdict::None,
            refuted if refuted >= u64::from(fours_left) => return Verdict::Unknown,
            _ => {}
        }

        fours.sort_by_key(|&cell| std::cmp::Reverse(board.threat(cell, attacker)));
        let mut verdict = Verdict::None;
        for &four in &fours {
            if self.nodes_left == 0 || meter.check().is_err() {
                self.nodes_left = 0;
                return Verdict::Unknown;
            }
            self.nodes_left -= 1;
            meter.count(1);
            board.play(four);
            let answer = self.defend(board, meter, fours_left - 1);
            board.undo();
            match answer {
                Verdict::Win(plies) => {
                    self.reversed_line.push(four);
                    return Verdict::Win(plies + 1);
                }
                Verdict::Unknown => verdict = Verdict::Unknown,
                Verdict::None => {}
            }
        }
        if verdict == Verdict::None {
            self.record_dead_end(key, HOPELESS);
        } else if self.nodes_left > 0 {
            self.record_dead_end(key, fours_left.into());
        }
        verdict
    }

    /// The attacker's verdict, with the defender to answer a four. Only caro has more than one answer.
    fn defend(&mut self, board: &mut Board, meter: &mut Meter, fours_left: u32) -> Verdict {
        let four = board.last_move();
        let mut longest = 1;
        for block in five_blocks(board) {
            self.reversed_line.clear();
            meter.count(1);
            board.play(block);
            let verdict = self.attack(board, meter, fours_left, four);
            board.undo();
            let Verdict::Win(plies) = verdict else { return verdict };
            self.reversed_line.push(block);
            longest = longest.max(plies);
        }
        Verdict::Win(longest + 1)
    }

    fn list_fours(&self, board: &Board, must_block: bool, previous: Cell, fours: &mut Fours) {
        let attacker = board.turn();
        if must_block {
            fours.extend(
                five_blocks(board).into_iter().filter(|&block| board.fours(attacker).contains(block)),
            );
            return;
        }
        // A bare four leads nowhere unless its block can be a foul.
        let traps = board.lines().rule.has_fouls(!attacker)
            && (board.has(Color::Black, Threat::Foul) || board.has(Color::Black, Threat::DoubleThree));
        let in_scope = |cell: Cell| match (self.scope, board.threat(cell, attacker)) {
            (Scope::Exhaustive, _) | (_, Threat::FourThree | Threat::OpenFour) => true,
            (Scope::Linked, threat) => {
                (threat == Threat::FourPlus || traps)
                    && (previous == Cell::PASS || previous.offset_to(cell).is_some())
            }
        };
        fours.extend(
            board.fours(attacker).iter().filter(|&cell| in_scope(cell) && !board.is_foul(cell, attacker)),
        );
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        let slots = &self.dead_ends.line(key).0;
        &slots[key as usize % slots.len()]
    }

    fn fours_refuted(&self, key: u64) -> u64 {
        let entry = self.slot(key).load(Relaxed);
        // The slot already depends on the key's top bits, so those are the ones to drop.
        if entry & !FOURS_MASK == key << 8 { entry & FOURS_MASK } else { 0 }
    }

    fn record_dead_end(&self, key: u64, fours: u64) {
        self.slot(key).store(key << 8 | fours, Relaxed);
    }
}
