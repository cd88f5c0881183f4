//! Writing a win out as a tree that lists just the defences which need an answer of their own.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::claim::Claim;
use super::prover::Prover;
use super::table::NodeState;
use super::vcf::Start;
use super::verify::{Step, defences_to};
use crate::base::Move;
use crate::renju::Position;
use crate::renju::cell::Cell;
use crate::renju::movegen::five_blocks;
use crate::renju::point::Threat;

/// The positions whose wins are in the tree already. `None` after a pass, where the fours are written in full.
type Written<'a> = Option<&'a mut HashSet<u64>>;

impl Prover<'_> {
    /// The tree of a claim that was won from `position`, the prover's own. Parts that the table has
    /// forgotten are searched again. `None` if the search is stopped.
    pub(super) fn write_out(&mut self, position: &Position, claim: Claim) -> Option<Step> {
        let written = Some(&mut HashSet::new());
        self.claim = claim;
        match claim.first {
            Some(first) => self.attack(position, first, written),
            None => self.win(position, written)?.pop(),
        }
    }

    fn plies_and_move(&mut self) -> Option<(u32, Cell)> {
        match self.settle().ok()? {
            NodeState::Won { plies, best } => Some((plies, best)),
            NodeState::Failed { .. } | NodeState::Open { .. } => None,
        }
    }

    /// The attacker's move, or nothing if the position has come before.
    fn win(&mut self, position: &Position, mut written: Written) -> Option<Vec<Step>> {
        if written.as_mut().is_some_and(|written| !written.insert(self.board.hash())) {
            return Some(Vec::new());
        }
        let best = match written {
            Some(_) => self.plies_and_move()?.1,
            None => self.deepen(Start::Mover, u32::MAX, u64::MAX).plies().and(self.vcf.line().next())?,
        };
        Some(vec![self.attack(position, best, written)?])
    }

    fn attack(&mut self, position: &Position, cell: Cell, written: Written) -> Option<Step> {
        let position = position.after(cell.to_move()).ok()?;
        let next = match position.outcome() {
            Some(_) => Vec::new(),
            None => self.after(cell, |prover| prover.defences(&position, written))?,
        };
        Some(Step { mv: cell.to_move(), next })
    }

    fn defences(&mut self, position: &Position, mut written: Written) -> Option<Vec<Step>> {
        let (cells, otherwise) = if self.board.has(self.claim.attacker, Threat::Five) {
            (five_blocks(&self.board).to_vec(), None)
        } else {
            let passed = position.with_turn(self.claim.attacker);
            let threat = self.after(Cell::PASS, |prover| prover.win(&passed, None))?;
            let cells = defences_to(position, &threat).into_iter().map(Cell::at).collect();
            (cells, Some(Step { mv: Move::Pass, next: threat }))
        };
        // The longest resistance is the main line.
        let mut ranked = Vec::new();
        for cell in cells {
            let (plies, _) = self.after(cell, Prover::plies_and_move)?;
            ranked.push((plies, cell));
        }
        ranked.sort_by_key(|&(plies, _)| Reverse(plies));

        let mut defences = Vec::new();
        for (_, cell) in ranked {
            let position = position.after(cell.to_move()).ok()?;
            let next = self.after(cell, |prover| prover.win(&position, written.as_deref_mut()))?;
            defences.push(Step { mv: cell.to_move(), next });
        }
        defences.extend(otherwise);
        Some(defences)
    }
}
