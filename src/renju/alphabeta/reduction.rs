//! How many of a node's moves are searched, and how much less deeply the late and the unlikely ones.

use super::picker::Pick;
use crate::base::tunable;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::eval::BIT;
use crate::renju::point::Threat;
use crate::search::Depth;

tunable! {
    /// The eighths of a ply that an answer to a threat costs. They are few, so they can be searched deeper.
    DEFENCE_COST = 3, 1;
    /// The moves that a node tries, in sixteenths: so many, and so many more for each ply.
    MOVES_BASE = 28, 10;
    MOVES_PER_PLY = 32, 6;
    /// Likewise for the most surprise that a move may have.
    SURPRISE_BASE = 1300, 200;
    SURPRISE_PER_PLY = 230, 50;
    /// Both count so many eighths of a ply more on the principal variation.
    PV_BREADTH = 19, 8;
    /// Reductions, in 256ths of a ply: by the logarithms of depth and rank, and for each bit of surprise.
    REDUCTION_BASE = -160, 60;
    LATE_REDUCTION = 47, 14;
    SURPRISE_REDUCTION = 64, 15;
    /// The first move too loses so much for each bit. It gains up to so much if the policy is sure of it.
    FIRST_SURPRISE_REDUCTION = 90, 30;
    SURE_RELIEF = 80, 60;
    /// More at a node that should fail high, and less on the principal variation.
    CUT_REDUCTION = 400, 100;
    PV_RELIEF = 90, 100;
    /// A four that makes nothing else only puts off the real question.
    BARE_FOUR_REDUCTION = 90, 100;
    /// So does a four that is made in defence, far from the attack.
    FAR_FOUR_REDUCTION = 200, 80;
    /// A double three is nearly a win, even one of Black's that only looks like a foul.
    DOUBLE_THREE_RELIEF = 200, 80;
    /// When the mover's evaluation has not risen.
    WORSENING_REDUCTION = 90, 40;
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
pub struct Situation {
    pub kind: NodeKind,
    pub depth: Depth,
    /// Only the answers to a threat are searched.
    pub is_defending: bool,
    /// The mover's evaluation is higher than two plies ago.
    pub is_improving: bool,
    /// What the first move gains.
    pub first_extension: Depth,
}

impl Situation {
    /// The depth after a move, before any reduction.
    pub fn next_depth(self) -> Depth {
        self.depth - if self.is_defending { Depth::from_eighths((*DEFENCE_COST).max(1)) } else { Depth::PLY }
    }

    /// The depth after the first move.
    pub fn first_depth(self, pick: Pick) -> Depth {
        let mut reduction = *FIRST_SURPRISE_REDUCTION * pick.surprise / BIT;
        let is_by_policy = pick.surprise > 0;
        if is_by_policy && !self.is_defending {
            reduction -= *SURE_RELIEF * (USUAL_SURPRISE - pick.surprise).max(-BIT) / USUAL_SURPRISE;
        }
        self.next_depth() + self.first_extension - Depth::from_eighths(reduction / 32)
    }

    /// Whether a move is too late or too unlikely to search, after `tried` others.
    pub fn prunes(self, pick: Pick, tried: usize) -> bool {
        let mut breadth = self.depth;
        if self.kind == NodeKind::Pv {
            breadth += Depth::from_eighths(*PV_BREADTH);
        }
        let most_moves = (*MOVES_BASE + breadth.times(*MOVES_PER_PLY)) / 16;
        let most_surprise = *SURPRISE_BASE + breadth.times(*SURPRISE_PER_PLY);
        tried as i32 >= most_moves || pick.surprise > most_surprise
    }

    /// How much less depth a move gets at first, after `tried` others.
    pub fn reduction(self, board: &Board, pick: Pick, tried: usize) -> Depth {
        let lateness = log(self.depth.plies().max(0) as usize) * log(tried + 1);
        let mut reduction = *REDUCTION_BASE
            + *LATE_REDUCTION * lateness / 64
            + *SURPRISE_REDUCTION * pick.surprise / BIT
            + self.reduction_by_threat(board, pick.cell);
        match self.kind {
            NodeKind::Pv => reduction -= *PV_RELIEF,
            NodeKind::Cut => reduction += *CUT_REDUCTION,
            NodeKind::All => {}
        }
        if !self.is_improving {
            reduction += *WORSENING_REDUCTION;
        }
        Depth::from_eighths(reduction.max(0) / 32)
    }

    fn reduction_by_threat(self, board: &Board, cell: Cell) -> i32 {
        let mover = board.turn();
        let threat = board.threat(cell, mover);
        let [attack, _] = board.last_moves();
        let distance = cell.x().abs_diff(attack.x()).max(cell.y().abs_diff(attack.y()));
        let mut reduction = 0;
        if threat == Threat::Four {
            reduction += *BARE_FOUR_REDUCTION;
        }
        if self.is_defending && threat >= Threat::Four && distance > NEAR {
            reduction += *FAR_FOUR_REDUCTION;
        }
        if threat == Threat::DoubleThree {
            reduction -= *DOUBLE_THREE_RELIEF;
        }
        reduction
    }
}
