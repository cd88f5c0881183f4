//! What Black's overline points cost in a game with no pass.
//!
//! Black can never fill one. If White leaves it and nobody wins, Black has to play there in the end, and loses.
//! The network, trained on games that stop sooner, knows nothing of this.
//!
//! In long games that are played to a full board, the penalty gains 23 Elo.

use crate::base::Color::Black;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, Direction};
use crate::renju::pattern::Shape;
use crate::renju::point::Threat;

/// What one such point costs on a full board. On a board that is a quarter full it costs nothing, since most
/// games are then still decided by a five.
const FULL_COST: i32 = 400;

/// The points to add to the mover's evaluation.
#[inline(always)]
pub fn penalty(board: &Board) -> i32 {
    if !board.has(Black, Threat::Foul) {
        return 0;
    }
    let is_overline = |&cell: &Cell| {
        board.threat(cell, Black) == Threat::Foul
            && Direction::ALL
                .into_iter()
                .any(|direction| board.shape(cell, Black, direction) == Shape::Overline)
    };
    let overlines = board.fours(Black).iter().filter(is_overline).count() as i32;
    if overlines == 0 {
        return 0;
    }
    let area = i32::from(board.lines().size).pow(2);
    let stones = board.stones().iter().count() as i32;
    let cost = FULL_COST * (4 * stones - area).max(0) / (3 * area);
    // The first point is the one that loses. Others only make it less likely that White fills them all.
    let total = 2 * cost * overlines / (overlines + 1);
    if board.turn() == Black { -total } else { total }
}
