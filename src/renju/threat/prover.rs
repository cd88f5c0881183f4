//! One thread's state in a df-pn search, and the tables that all threads share.

use std::collections::HashMap;

use super::claim::{Claim, Threats};
use super::guide::Guide;
use super::table::{NodeState, ProofTable};
use super::turns::Turns;
use super::vcf::{Scope, Vcf};
use crate::base::scramble;
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell, CellSet};
use crate::renju::eval::Nnue;
use crate::search::{Control, NodeCounter, Region, Visitors};

const NODES_PER_POLL: u64 = 512;

/// What the provers of one search share.
pub struct ProverTables<'a> {
    pub(super) proofs: ProofTable<'a>,
    dead_ends: Region<'a>,
    pub(super) visitors: Visitors,
}

impl<'a> ProverTables<'a> {
    pub fn new(proofs: Region<'a>, dead_ends: Region<'a>, threads: usize) -> ProverTables<'a> {
        ProverTables { proofs: ProofTable(proofs), dead_ends, visitors: Visitors::new(threads) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub cell: Cell,
    pub key: u64,
    pub state: NodeState,
}

#[derive(Clone, Copy)]
pub(super) struct Expansion {
    pub moves: CellSet,
    /// The node's state if it has no moves, or if they all fail for the mover.
    pub otherwise: NodeState,
}

pub struct Prover<'a> {
    pub(super) board: Board,
    pub(super) guide: Guide<'a>,
    pub(super) counter: NodeCounter<'a>,
    pub(super) vcf: Vcf<'a>,
    pub(super) recent_expansions: HashMap<u64, Expansion>,
    pub(super) claim: Claim,
    /// What is left of the claim's turns, now and before each move on the current path.
    pub(super) turns: Option<Turns>,
    earlier_turns: Vec<Turns>,
    /// The children of every node on the current path.
    pub(super) children: Vec<Child>,
    /// For each point, when an attack there last won, by the count of `expansions`.
    pub(super) last_wins: Box<[u64; CELLS]>,
    pub(super) expansions: u64,
    /// The count of nodes at which the current slice ends.
    pub(super) slice_end: u64,
    pub(super) tables: &'a ProverTables<'a>,
}

impl<'a> Prover<'a> {
    /// `board` must be fresh, since horizons count from its first ply.
    pub fn new(
        board: Board,
        nnue: Nnue<'a>,
        tables: &'a ProverTables<'a>,
        control: &'a Control,
    ) -> Prover<'a> {
        Prover {
            claim: Claim::quick(board.turn()),
            turns: None,
            earlier_turns: Vec::new(),
            board,
            guide: Guide::new(nnue),
            counter: NodeCounter::new(control, NODES_PER_POLL),
            vcf: Vcf::new(tables.dead_ends, Scope::Exhaustive),
            children: Vec::new(),
            recent_expansions: HashMap::new(),
            last_wins: Box::new([0; CELLS]),
            expansions: 0,
            slice_end: 0,
            tables,
        }
    }

    /// Goes on to another fresh board, with what it has learnt of good attacks.
    pub fn set_up(&mut self, board: Board) {
        self.guide.forget();
        self.board = board;
    }

    pub fn play(&mut self, cell: Cell) {
        if let Some(turns) = self.turns {
            self.earlier_turns.push(turns);
            self.turns = self.turns_after(cell);
        }
        self.board.play(cell);
    }

    fn turns_after(&self, cell: Cell) -> Option<Turns> {
        let is_attack = self.board.turn() == self.claim.attacker && cell != Cell::PASS;
        self.turns.map(|turns| if is_attack { turns.after(&self.board, cell) } else { turns })
    }

    pub(super) fn take_up(&mut self, claim: Claim) {
        (self.claim, self.turns) = (claim, claim.turns);
    }

    pub fn undo(&mut self) {
        self.turns = self.earlier_turns.pop();
        self.board.undo();
        self.guide.retract(&self.board);
    }

    /// Does `work` on the board from which `claim` is to be proven.
    pub(super) fn within<T>(&mut self, claim: Claim, work: impl FnOnce(&mut Self) -> T) -> T {
        self.take_up(claim);
        let result = match claim.first {
            Some(first) => self.after(first, work),
            None => work(self),
        };
        self.counter.flush();
        result
    }

    pub(super) fn after<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.play(cell);
        let result = work(self);
        self.undo();
        result
    }

    pub(super) fn plies_left(&self) -> u32 {
        self.claim.horizon.map_or(u32::MAX, |plies| plies.saturating_sub(self.board.ply() as u32))
    }

    /// Keeps apart the entries of different claims, for a node so many plies ahead with these `turns` left.
    pub(super) fn salt(&self, ahead: u32, turns: Option<Turns>) -> u64 {
        let Claim { attacker, threats, horizon, .. } = self.claim;
        let plies = horizon.map_or(u32::MAX, |_| self.plies_left().saturating_sub(ahead));
        let breadth = match threats {
            Threats::Likely(_) => 0,
            Threats::Nearby(_) => 1,
            Threats::All(_) => 2,
        };
        let kind = 8 * threats.fours().min(1 << 20) + 2 * breadth + attacker as u32;
        let salt = scramble(u64::from(kind + 1) << 32 | u64::from(plies));
        turns.map_or(salt, |turns| scramble(salt ^ turns.code()))
    }

    pub(super) fn add_child(&mut self, cell: Cell) {
        let key = self.board.hash_after(cell) ^ self.salt(1, self.turns_after(cell));
        self.tables.proofs.prefetch(key);
        self.children.push(Child { cell, key, state: NodeState::UNSEEN });
    }
}
