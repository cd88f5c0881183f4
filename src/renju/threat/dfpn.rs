//! df-pn: depth-first proof-number search (Nagai 2002), with the 1+ε thresholds of Pawlewicz and Lew (2007).
//!
//! Stones are never removed, so there are no cycles. All progress is in the table, so a search can run in slices
//! and on several threads. A node looks harder to a thread while another is in it (virtual proof numbers).

use super::claim::Claim;
use super::prover::{Child, Expansion, Prover};
use super::table::{HUGE, NodeState};
use super::vcf::Start;
use super::verdict::Verdict;
use crate::base::Move;
use crate::renju::cell::Cell;
use crate::search::Stopped;

/// The ε of the 1+ε trick: a child is left once it is this many percent worse than the second best.
const EPSILON_PERCENT: u32 = 75;
/// The percentage of the other children's numbers that counts beside the largest. Transpositions make a plain sum
/// count the same work many times.
const DISPROOF_SUM_PERCENT: u64 = 33;
const PROOF_SUM_PERCENT: u64 = 65;
/// Spent at each move of a line on finding the fours that end it.
const LINE_NODES: u64 = 1000;

/// A node's proof and disproof numbers as its mover sees them (φ and δ in the papers), or thresholds for them.
#[derive(Clone, Copy)]
struct Costs {
    to_succeed: u32,
    to_fail: u32,
}

/// The child to search next.
struct NextChild {
    index: usize,
    limits: Costs,
}

/// The open children of a node, summed up.
struct Frontier {
    least_to_succeed: u32,
    sum_to_fail: u64,
    largest_to_fail: u32,
    /// The child with the lowest rank, of those within the node's limits.
    chosen: Option<(usize, Costs)>,
    chosen_rank: u32,
    second_rank: u32,
}

impl Frontier {
    const EMPTY: Frontier = Frontier {
        least_to_succeed: HUGE,
        sum_to_fail: 0,
        largest_to_fail: 0,
        chosen: None,
        chosen_rank: u32::MAX,
        second_rank: u32::MAX,
    };

    /// `visitors` is the number of other threads that are in the child.
    #[inline(always)]
    fn add(&mut self, index: usize, costs: Costs, visitors: u32, limits: Costs) {
        self.least_to_succeed = self.least_to_succeed.min(costs.to_succeed);
        self.sum_to_fail += u64::from(costs.to_fail);
        self.largest_to_fail = self.largest_to_fail.max(costs.to_fail);

        let rank = costs.to_succeed * (1 + visitors);
        if rank < self.chosen_rank && costs.to_succeed < limits.to_succeed {
            self.second_rank = self.second_rank.min(self.chosen_rank);
            self.chosen_rank = rank;
            self.chosen = Some((index, costs));
        } else {
            self.second_rank = self.second_rank.min(rank);
        }
    }

    /// The node's own numbers: its mover succeeds with any one child, and fails only with all.
    #[inline(always)]
    fn costs(&self, attacking: bool) -> Costs {
        let percent = if attacking { DISPROOF_SUM_PERCENT } else { PROOF_SUM_PERCENT };
        let largest = u64::from(self.largest_to_fail);
        let to_fail = largest + (self.sum_to_fail - largest) * percent / 100;
        Costs { to_succeed: self.least_to_succeed, to_fail: to_fail.min(HUGE.into()) as u32 }
    }

    /// Where to go on from a node with these `costs`; none if they are past its `limits`.
    #[inline(always)]
    fn next_child(&self, costs: Costs, limits: Costs) -> Option<NextChild> {
        let (index, child) = self.chosen?;
        if costs.to_fail >= limits.to_fail {
            return None;
        }
        let rival = self.second_rank.max(child.to_succeed);
        let threshold = rival.saturating_add(1 + rival.min(HUGE) * EPSILON_PERCENT / 100);
        // The child's mover succeeds where this one fails.
        let to_succeed = (limits.to_fail - costs.to_fail).saturating_add(child.to_fail);
        Some(NextChild { index, limits: Costs { to_succeed, to_fail: threshold.min(limits.to_succeed) } })
    }
}

impl Prover<'_> {
    /// Works on `claim` for about so many `nodes`. `None` is only as good as the claim's threats.
    pub fn advance(&mut self, claim: Claim, nodes: u64) -> Result<Verdict, Stopped> {
        Ok(match self.within(claim, |prover| prover.slice(nodes))? {
            NodeState::Won { plies, .. } => Verdict::Win(plies + self.first_plies()),
            NodeState::Failed { .. } => Verdict::None,
            NodeState::Open { .. } => Verdict::Unknown,
        })
    }

    /// The mover's first move in a win by likely threats, if one is found within so many `nodes`.
    pub fn winning_move(&mut self, nodes: u64) -> Option<Cell> {
        let claim = Claim::quick(self.board.turn());
        match self.within(claim, |prover| prover.slice(nodes)) {
            Ok(NodeState::Won { best, .. }) => Some(best),
            _ => None,
        }
    }

    /// Whether the other side is found to win by likely threats, whatever the mover does.
    pub fn mover_loses(&mut self, nodes: u64) -> bool {
        let claim = Claim::quick(!self.board.turn());
        matches!(self.advance(claim, nodes), Ok(Verdict::Win(_)))
    }

    /// The plies and line of the mover's shortest VCF, as far as so many `nodes` a search can tell. Being the
    /// shortest, it is shorter with each move that is played.
    pub fn win_by_fours(&mut self, nodes: u64) -> Option<(u32, Vec<Move>)> {
        let mut win = None;
        let mut max_fours = u32::MAX;
        while let Verdict::Win(plies) = self.deepen(Start::Mover, max_fours, nodes) {
            win = Some((plies, self.vcf.line().map(Cell::to_move).collect()));
            let Some(fewer) = (plies / 2).checked_sub(1) else { break };
            max_fours = fewer;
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
            Ok(NodeState::Won { plies, best }) => (plies, best),
            Ok(NodeState::Failed { best }) if best != Cell::PASS => {
                line.push(best);
                return;
            }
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

    /// Searches until the node is decided.
    pub(super) fn settle(&mut self) -> Result<NodeState, Stopped> {
        self.slice(u64::MAX)
    }

    fn slice(&mut self, nodes: u64) -> Result<NodeState, Stopped> {
        let key = self.board.hash() ^ self.salt(0, self.turns);
        if let Some(state) = self.tables.proofs.probe(key).filter(|state| !state.is_open()) {
            return Ok(state);
        }
        self.slice_end = self.counter.total().saturating_add(nodes);
        self.children.clear();
        self.search(key, Costs { to_succeed: u32::MAX, to_fail: u32::MAX }, 0)
    }

    fn search(&mut self, key: u64, limits: Costs, parent_outlook: i32) -> Result<NodeState, Stopped> {
        let first = self.children.len();
        let expansions_before = self.expansions;
        self.expansions += 1;
        self.counter.count(1);
        let attacking = self.board.turn() == self.claim.attacker;
        let Expansion { moves, otherwise } = self.expand(key, attacking)?;
        moves.iter().for_each(|cell| self.add_child(cell));
        self.refresh_children(first);
        let outlook = if self.children.len() > first { self.outlook(parent_outlook) } else { parent_outlook };
        self.guess(&moves, first, outlook);

        let state = loop {
            let (state, next_child) = self.weigh(first, attacking, otherwise, limits);
            let Some(NextChild { index, limits }) = next_child else { break state };
            if self.counter.total() >= self.slice_end {
                break state;
            }
            let Child { cell, key, .. } = self.children[index];
            let visit = self.tables.visitors.enter(key);
            self.children[index].state = self.after(cell, |prover| prover.search(key, limits, outlook))?;
            drop(visit);
            if !self.tables.visitors.is_solo() {
                self.refresh_children(first);
            }
        };
        if attacking && let NodeState::Won { best, .. } = state {
            self.last_wins[best.index()] = self.expansions;
        }
        self.children.truncate(first);
        self.tables.proofs.store(key, state, self.expansions - expansions_before);
        Ok(state)
    }

    /// Takes from the table what is known of the open children, which start at `first`.
    fn refresh_children(&mut self, first: usize) {
        for child in &mut self.children[first..] {
            if child.state.is_open() {
                child.state = self.tables.proofs.probe(child.key).unwrap_or(child.state);
            }
        }
    }

    /// The node's state from its children's, and unless that is decided or past `limits`, where to go on.
    /// `decided` is its state without them.
    fn weigh(
        &self,
        first: usize,
        attacking: bool,
        mut decided: NodeState,
        limits: Costs,
    ) -> (NodeState, Option<NextChild>) {
        let mut frontier = Frontier::EMPTY;
        for (index, child) in self.children.iter().enumerate().skip(first) {
            match child.state {
                NodeState::Open { proof, disproof } => {
                    let (to_succeed, to_fail) = if attacking { (proof, disproof) } else { (disproof, proof) };
                    let visitors = self.tables.visitors.count(child.key).into();
                    frontier.add(index, Costs { to_succeed, to_fail }, visitors, limits);
                }
                NodeState::Failed { .. } if attacking => {}
                NodeState::Failed { .. } => return (NodeState::Failed { best: child.cell }, None),
                NodeState::Won { plies, .. } => {
                    // The attacker takes the quickest win, and the defender the slowest loss.
                    let is_preferred = match decided {
                        NodeState::Won { plies: known, .. } if attacking => plies < known,
                        NodeState::Won { plies: known, .. } => plies >= known,
                        _ => true,
                    };
                    if is_preferred {
                        decided = NodeState::Won { plies: plies + 1, best: child.cell };
                    }
                }
            }
        }
        let has_open_child = frontier.sum_to_fail > 0;
        let attack_has_won = attacking && decided != NodeState::FAILED;
        if !has_open_child || attack_has_won {
            return (decided, None);
        }
        let costs = frontier.costs(attacking);
        let (proof, disproof) =
            if attacking { (costs.to_succeed, costs.to_fail) } else { (costs.to_fail, costs.to_succeed) };
        (NodeState::Open { proof, disproof }, frontier.next_child(costs, limits))
    }
}
