//! Late move pruning (LMP) and late move reductions (LMR), by a move's rank and by its policy.
//!
//! A move's surprise is `-log2` of the probability that the policy gives it. `BIT` is one bit of surprise.

use super::move_picker::RankedMove;
use crate::base::tunable;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::eval::BIT;
use crate::renju::point::Threat;
use crate::search::Depth;

tunable! {
    /// The forced reply extension (+19 Elo, not significant): a defence costs only so many eighths of a ply.
    DEFENCE_COST = 3, 1;
    /// LMP by move count: a node tries `(base + depth * per ply) / 16` moves.
    LMP_MOVES_BASE = 31, 10;
    LMP_MOVES_PER_PLY = 31, 6;
    /// LMP by policy: a node tries no move with a surprise above `base + depth * per ply`.
    LMP_SURPRISE_BASE = 1193, 200;
    LMP_SURPRISE_PER_PLY = 239, 50;
    /// It allows this percentage of the likeliest move's surprise besides, since a flat policy rules out less.
    LMP_LEAST_SURPRISE_PERCENT = 49, 50;
    /// LMP counts a node as so many eighths of a ply deeper if it is a PV node or a cut node, and if it defends.
    LMP_PV_DEPTH = 12, 8;
    LMP_CUT_DEPTH = 2, 4;
    LMP_DEFENCE_DEPTH = 2, 5;
    /// LMR in 256ths of a ply: `base + log weight * log2(depth) * log2(rank) + per bit * surprise`.
    LMR_BASE = -207, 60;
    LMR_LOG_WEIGHT = 48, 14;
    LMR_PER_BIT = 63, 15;
    /// The 256ths of a ply that LMR adds at a cut node, takes off at a PV node, and adds if the evaluation is not
    /// improving.
    LMR_CUT_NODE = 315, 100;
    LMR_PV_NODE = 90, 100;
    LMR_NOT_IMPROVING = 88, 40;
    /// The 256ths of a ply that LMR takes off at a node with a table move.
    LMR_TABLE_MOVE = 85, 70;
    /// The 256ths of a ply that LMR adds for a defender's four far from the attack, which only delays the question.
    LMR_FAR_FOUR = 185, 80;
    /// The 256ths of a ply that LMR takes off for a three, for a four that makes another threat, and for a double
    /// three, which is nearly a win.
    LMR_THREE = 86, 70;
    LMR_FOUR_PLUS = 64, 100;
    LMR_DOUBLE_THREE = 218, 80;
    /// The 256ths of a ply that a node's first move loses for each bit of surprise, and gains if the policy is
    /// sure of it.
    FIRST_MOVE_REDUCTION_PER_BIT = 114, 30;
    SURE_MOVE_EXTENSION = 26, 60;
    /// The 256ths of a ply that the first move gains at a cut node, and loses at a PV node.
    FIRST_MOVE_CUT_EXTENSION = 53, 40;
    FIRST_MOVE_PV_REDUCTION = 35, 32;
}

/// The surprise of a first move that the policy is neither sure nor unsure of.
const USUAL_SURPRISE: i32 = 2 * BIT;
/// A four within this distance of an attack may well bear on it.
const NEAR: usize = 3;

/// Base-2 logarithms in eighths, from integers, so that every platform searches the same tree.
const LOGS: [u8; 256] = {
    let (mut logs, mut number) = ([0; 256], 1);
    while number < 256 {
        logs[number] = (number as u64).pow(8).ilog2() as u8;
        number += 1;
    }
    logs
};

fn log(number: usize) -> i32 {
    LOGS[number.min(255)].into()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    /// On the principal variation, with an open window.
    Pv,
    /// Expected to fail high.
    Cut,
    /// Expected to fail low.
    All,
}

impl NodeKind {
    pub fn of_first_child(self) -> NodeKind {
        match self {
            NodeKind::Pv => NodeKind::Pv,
            NodeKind::Cut => NodeKind::All,
            NodeKind::All => NodeKind::Cut,
        }
    }
}

/// What is known of a node when it comes to its moves.
#[derive(Clone, Copy)]
pub struct Node {
    pub kind: NodeKind,
    pub depth: Depth,
    /// Only the answers to a threat are searched.
    pub is_defending: bool,
    /// The mover's evaluation is higher than two plies ago.
    pub is_improving: bool,
    pub has_table_move: bool,
    /// The depth that the first move gains, or loses if this is negative.
    pub first_extension: Depth,
}

impl Node {
    /// The depth after a move, before any reduction.
    pub fn child_depth(self) -> Depth {
        self.depth - if self.is_defending { Depth::from_eighths((*DEFENCE_COST).max(1)) } else { Depth::PLY }
    }

    /// The depth after the first move.
    pub fn first_child_depth(self, mv: RankedMove) -> Depth {
        let mut reduction = *FIRST_MOVE_REDUCTION_PER_BIT * mv.surprise / BIT;
        let is_by_policy = mv.surprise > 0;
        if is_by_policy && !self.is_defending {
            reduction -= *SURE_MOVE_EXTENSION * (USUAL_SURPRISE - mv.surprise).max(-BIT) / USUAL_SURPRISE;
        }
        match self.kind {
            NodeKind::Pv => reduction += *FIRST_MOVE_PV_REDUCTION,
            NodeKind::Cut => reduction -= *FIRST_MOVE_CUT_EXTENSION,
            NodeKind::All => {}
        }
        self.child_depth() + self.first_extension - Depth::from_eighths(reduction / 32)
    }

    /// Whether a move is too late or too unlikely to search, after `move_count` others.
    pub fn is_late_move_pruned(self, mv: RankedMove, move_count: usize) -> bool {
        let mut depth = self.depth;
        match self.kind {
            NodeKind::Pv => depth += Depth::from_eighths(*LMP_PV_DEPTH),
            NodeKind::Cut => depth += Depth::from_eighths(*LMP_CUT_DEPTH),
            NodeKind::All => {}
        }
        if self.is_defending {
            depth += Depth::from_eighths(*LMP_DEFENCE_DEPTH);
        }
        let max_moves = (*LMP_MOVES_BASE + depth.times(*LMP_MOVES_PER_PLY)) / 16;
        let max_surprise = *LMP_SURPRISE_BASE
            + depth.times(*LMP_SURPRISE_PER_PLY)
            + mv.least_surprise * *LMP_LEAST_SURPRISE_PERCENT / 100;
        move_count as i32 >= max_moves || mv.surprise > max_surprise
    }

    /// How much less depth a move gets in its first search, after `move_count` others.
    pub fn late_move_reduction(self, board: &Board, mv: RankedMove, move_count: usize) -> Depth {
        let lateness = log(self.depth.plies().max(0) as usize) * log(move_count + 1);
        let mut reduction = *LMR_BASE
            + *LMR_LOG_WEIGHT * lateness / 64
            + *LMR_PER_BIT * mv.surprise / BIT
            + self.reduction_by_threat(board, mv.cell);
        match self.kind {
            NodeKind::Pv => reduction -= *LMR_PV_NODE,
            NodeKind::Cut => reduction += *LMR_CUT_NODE,
            NodeKind::All => {}
        }
        if !self.is_improving {
            reduction += *LMR_NOT_IMPROVING;
        }
        if self.has_table_move {
            reduction -= *LMR_TABLE_MOVE;
        }
        Depth::from_eighths(reduction.max(0) / 32)
    }

    fn reduction_by_threat(self, board: &Board, cell: Cell) -> i32 {
        let mover = board.turn();
        let threat = board.threat(cell, mover);
        let [attack, _] = board.last_moves();
        let distance = cell.x().abs_diff(attack.x()).max(cell.y().abs_diff(attack.y()));
        let mut reduction = match threat {
            Threat::Three => -*LMR_THREE,
            Threat::DoubleThree => -*LMR_DOUBLE_THREE,
            _ if threat > Threat::Four => -*LMR_FOUR_PLUS,
            _ => 0,
        };
        if self.is_defending && threat >= Threat::Four && distance > NEAR {
            reduction += *LMR_FAR_FOUR;
        }
        reduction
    }
}
