//! Depth-first proof-number search (Nagai 2002), with the 1+ε thresholds of Pawlewicz and Lew (2007).
//!
//! Stones only ever come, so there are no cycles. All progress is in the table: a search can be run in
//! slices, and by several threads at once, each shunning the nodes that another is in.

use super::Verdict;
use super::table::{HUGE, State, Table};
use super::vcf::{Scope, Start, Vcf};
use crate::base::{Color, Move, scramble};
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell};
use crate::search::{Control, NodeCounter, Region, Stopped, Visitors};

/// A child is left once it is this many percent worse than the second best.
const PATIENCE_PERCENT: u32 = 50;
/// The percentage of the other attacks' disproof numbers that counts beside the largest. Transpositions
/// make a plain sum count the same work many times.
const DISPROOF_SUM_PERCENT: u32 = 30;
/// Spent at each move of a line on finding the fours that end it.
const LINE_NODES: u64 = 1000;
const NODES_PER_POLL: u64 = 512;

/// The attacker's moves besides fours: those that threaten a VCF of at most so many fours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threats {
    /// Only moves whose shapes suggest a threat are tried, so a failure proves nothing.
    Likely(u32),
    All(u32),
}

impl Threats {
    /// What finds most wins soonest.
    pub const QUICK: Threats = Threats::Likely(3);

    pub fn fours(self) -> u32 {
        match self {
            Threats::Likely(fours) | Threats::All(fours) => fours,
        }
    }
}

/// That `attacker` wins from the prover's board, after the mover's `first` move if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub first: Option<Cell>,
    pub attacker: Color,
    pub threats: Threats,
    /// The most plies to the five, `first` included.
    pub horizon: Option<u32>,
}

/// What the provers of one search share.
pub struct Memory<'a> {
    proofs: Table<'a>,
    dead_ends: Region<'a>,
    visitors: Visitors,
}

impl<'a> Memory<'a> {
    pub fn new(proofs: Region<'a>, dead_ends: Region<'a>, threads: usize) -> Memory<'a> {
        Memory { proofs: Table(proofs), dead_ends, visitors: Visitors::new(threads) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub cell: Cell,
    pub key: u64,
    pub state: State,
}

/// A node's numbers, or limits on them, as its mover sees them.
#[derive(Clone, Copy)]
struct Costs {
    to_succeed: u32,
    to_fail: u32,
}

/// The child to search next.
struct Choice {
    index: usize,
    limits: Costs,
}

pub struct Prover<'a> {
    pub(super) board: Board,
    pub(super) counter: NodeCounter<'a>,
    pub(super) vcf: Vcf<'a>,
    pub(super) claim: Claim,
    /// Those of every node on the path.
    pub(super) children: Vec<Child>,
    /// For each point, when an attack there last won, by the count of `expansions`.
    pub(super) last_wins: Box<[u64; CELLS]>,
    pub(super) expansions: u64,
    slice_end: u64,
    memory: &'a Memory<'a>,
}

impl<'a> Prover<'a> {
    /// `board` must be fresh, since horizons count from its first ply.
    pub fn new(board: Board, memory: &'a Memory<'a>, control: &'a Control) -> Prover<'a> {
        Prover {
            claim: Claim { first: None, attacker: board.turn(), threats: Threats::QUICK, horizon: None },
            board,
            counter: NodeCounter::new(control, NODES_PER_POLL),
            vcf: Vcf::new(memory.dead_ends, Scope::Exhaustive),
            children: Vec::new(),
            last_wins: Box::new([0; CELLS]),
            expansions: 0,
            slice_end: 0,
            memory,
        }
    }

    /// Works on `claim` for about so many `nodes`. `None` is only as good as the claim's threats.
    pub fn advance(&mut self, claim: Claim, nodes: u64) -> Result<Verdict, Stopped> {
        Ok(match self.within(claim, |prover| prover.slice(nodes))? {
            State::Won { plies, .. } => Verdict::Win(plies + self.first_plies()),
            State::Failed { .. } => Verdict::None,
            State::Open { .. } => Verdict::Unknown,
        })
    }

    /// The plies and line of the mover's shortest VCF, as far as so many `nodes` a search can tell. Being the
    /// shortest, it is shorter with each move that is played.
    pub fn win_by_fours(&mut self, nodes: u64) -> Option<(u32, Vec<Move>)> {
        let (mut win, mut fours) = (None, Some(u32::MAX));
        while let Some(plies) = fours.and_then(|fours| self.deepen(Start::Mover, fours, nodes).plies()) {
            win = Some((plies, self.vcf.line().map(Cell::to_move).collect()));
            fours = (plies / 2).checked_sub(1);
        }
        self.counter.flush();
        win
    }

    fn first_plies(&self) -> u32 {
        self.claim.first.is_some().into()
    }

    /// The play behind a decided claim: a win up to its five or its four that cannot be answered, or the
    /// defence to a first move that fails. A stop leaves it short.
    pub fn line(&mut self, claim: Claim) -> Vec<Move> {
        let mut line = Vec::new();
        self.within(claim, |prover| prover.follow(&mut line));
        claim.first.into_iter().chain(line).map(Cell::to_move).collect()
    }

    fn follow(&mut self, line: &mut Vec<Cell>) {
        let (plies, best) = match self.settle() {
            Ok(State::Won { plies, best }) => (plies, best),
            Ok(State::Failed { best }) => return line.extend((best != Cell::PASS).then_some(best)),
            _ => return,
        };
        let nodes = if self.claim.threats.fours() == 0 { u64::MAX } else { LINE_NODES };
        if self.board.turn() == self.claim.attacker
            && self.deepen(Start::Mover, (plies - 1) / 2, nodes).plies().is_some()
        {
            line.extend(self.vcf.line());
        } else if best != Cell::PASS {
            line.push(best);
            self.after(best, |prover| prover.follow(line));
        }
    }

    pub(super) fn within<T>(&mut self, claim: Claim, work: impl FnOnce(&mut Self) -> T) -> T {
        self.claim = claim;
        let result = match claim.first {
            Some(first) => self.after(first, work),
            None => work(self),
        };
        self.counter.flush();
        result
    }

    pub(super) fn after<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.board.play(cell);
        let result = work(self);
        self.board.undo();
        result
    }

    /// Searches until the node is decided.
    pub(super) fn settle(&mut self) -> Result<State, Stopped> {
        self.slice(u64::MAX)
    }

    fn slice(&mut self, nodes: u64) -> Result<State, Stopped> {
        let key = self.board.hash() ^ self.salt(0);
        if let Some(state) = self.memory.proofs.probe(key).filter(|state| !state.is_open()) {
            return Ok(state);
        }
        self.slice_end = self.counter.total().saturating_add(nodes);
        self.children.clear();
        self.search(key, Costs { to_succeed: u32::MAX, to_fail: u32::MAX })
    }

    pub(super) fn plies_left(&self) -> u32 {
        self.claim.horizon.map_or(u32::MAX, |plies| plies.saturating_sub(self.board.ply() as u32))
    }

    /// Keeps apart the entries of different claims, for a node so many plies ahead.
    fn salt(&self, ahead: u32) -> u64 {
        let Claim { attacker, threats, horizon, .. } = self.claim;
        let plies = horizon.map_or(u32::MAX, |_| self.plies_left().saturating_sub(ahead));
        let kind = 4 * threats.fours().min(1 << 20)
            + 2 * u32::from(matches!(threats, Threats::All(_)))
            + attacker as u32;
        scramble(u64::from(kind + 1) << 32 | u64::from(plies))
    }

    pub(super) fn add_child(&mut self, cell: Cell, proof: i32, disproof: i32) {
        let key = self.board.hash_after(cell) ^ self.salt(1);
        self.memory.proofs.prefetch(key);
        let state = State::Open { proof: proof.max(1) as u32, disproof: disproof.max(1) as u32 };
        self.children.push(Child { cell, key, state });
    }

    fn search(&mut self, key: u64, limits: Costs) -> Result<State, Stopped> {
        let (first, began) = (self.children.len(), self.expansions);
        self.expansions += 1;
        self.counter.count(1);
        let attacking = self.board.turn() == self.claim.attacker;
        let without_children = self.expand(attacking);
        // A stop also cuts the expansion's VCF searches short, and their results must not be kept.
        self.counter.check()?;

        let mut stale = true;
        let state = loop {
            for child in self.children[first..].iter_mut().filter(|child| stale && child.state.is_open()) {
                child.state = self.memory.proofs.probe(child.key).unwrap_or(child.state);
            }
            stale = !self.memory.visitors.is_solo();
            let (state, choice) = self.weigh(first, attacking, without_children, limits);
            let Some(Choice { index, limits }) = choice.filter(|_| self.counter.total() < self.slice_end)
            else {
                break state;
            };
            let Child { cell, key, .. } = self.children[index];
            let _visit = self.memory.visitors.enter(key);
            self.children[index].state = self.after(cell, |prover| prover.search(key, limits))?;
        };
        if let (true, State::Won { best, .. }) = (attacking, state) {
            self.last_wins[best.index()] = self.expansions;
        }
        self.children.truncate(first);
        self.memory.proofs.store(key, state, self.expansions - began);
        Ok(state)
    }

    /// The node's state from its children's, and unless that is decided or past `limits`, where to go on.
    fn weigh(
        &self,
        first: usize,
        attacking: bool,
        mut decided: State,
        limits: Costs,
    ) -> (State, Option<Choice>) {
        let (mut least, mut sum, mut largest) = (HUGE, 0, 0);
        let (mut chosen, mut chosen_rank, mut second_rank) = (None, u32::MAX, u32::MAX);
        for (index, child) in self.children.iter().enumerate().skip(first) {
            let costs = match (child.state, decided) {
                (State::Open { proof, disproof }, _) if attacking => {
                    Costs { to_succeed: proof, to_fail: disproof }
                }
                (State::Open { proof, disproof }, _) => Costs { to_succeed: disproof, to_fail: proof },
                (State::Failed { .. }, _) if attacking => continue,
                (State::Failed { .. }, _) => return (State::Failed { best: child.cell }, None),
                (State::Won { plies, .. }, State::Won { plies: known, .. })
                    if (plies >= known) == attacking =>
                {
                    continue;
                }
                (State::Won { plies, .. }, _) => {
                    decided = State::Won { plies: plies + 1, best: child.cell };
                    continue;
                }
            };
            (least, sum, largest) =
                (least.min(costs.to_succeed), sum + u64::from(costs.to_fail), largest.max(costs.to_fail));
            let visitors = self.memory.visitors.count(child.key);
            let rank = costs.to_succeed * (1 + u32::from(visitors));
            if rank < chosen_rank && costs.to_succeed < limits.to_succeed {
                (chosen, second_rank, chosen_rank) =
                    (Some((index, costs)), second_rank.min(chosen_rank), rank);
            } else {
                second_rank = second_rank.min(rank);
            }
        }
        if sum == 0 || (attacking && decided != State::FAILED) {
            return (decided, None);
        }
        let share = if attacking { DISPROOF_SUM_PERCENT } else { 100 };
        let total = (u64::from(largest) + (sum - u64::from(largest)) * u64::from(share) / 100)
            .min(HUGE.into()) as u32;
        let (proof, disproof) = if attacking { (least, total) } else { (total, least) };
        let choice = chosen.filter(|_| total < limits.to_fail).map(|(index, costs)| {
            let rival = second_rank.max(costs.to_succeed);
            let patience = rival.saturating_add(1 + rival.min(HUGE) * PATIENCE_PERCENT / 100);
            // The child's mover succeeds where this one fails.
            let to_succeed = (limits.to_fail - total).saturating_add(costs.to_fail);
            Choice { index, limits: Costs { to_succeed, to_fail: patience.min(limits.to_succeed) } }
        });
        (State::Open { proof, disproof }, choice)
    }
}
