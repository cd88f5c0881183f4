//! Growing under an opening rule, where a move counts by whether it can be played and not by its strength.
//!
//! The first four moves cost nothing, so every fourth move soon has its fifth moves scored. After that a line
//! costs what its fourth and fifth moves give away once the swaps and the offers are made.

use std::collections::HashSet;

use super::leaf::LINES;
use crate::base::Move;
use crate::book::{Book, BookError, Key, Node};
use crate::engine::{RuleTable, before_next_stone};
use crate::game::Position;
use crate::renju::{Decision, IllegalDecision, Notation, Opening, OpeningRule, OpeningRuleError};

#[derive(Debug, thiserror::Error)]
pub enum RuleError {
    #[error(transparent)]
    Board(#[from] OpeningRuleError),
    #[error("an opening rule needs the moves from the empty board")]
    SetUp,
    #[error(transparent)]
    Move(#[from] IllegalDecision),
}

/// The opening that `moves` make under `rule`. None once there are five.
pub fn opening_after(
    rule: OpeningRule,
    start: &Position,
    moves: &[Move],
) -> Result<Option<Opening>, RuleError> {
    let variant = start.variant();
    let mut opening = Opening::new(rule, variant.rule().ok_or(OpeningRuleError::Othello)?, variant.size())?;
    if *start != variant.start() {
        return Err(RuleError::SetUp);
    }
    if moves.len() > 4 {
        return Ok(None);
    }
    for &mv in moves {
        opening = before_next_stone(opening).after(&Decision::Place(mv), Notation::USUAL)?;
    }
    Ok(Some(opening))
}

/// What there is to do in a position with at most four stones. Losses are in points.
pub struct RuleStep {
    /// How many more of its moves to score, and the loss that this search is charged.
    pub search: Option<(usize, i32)>,
    /// The moves to follow, each with its loss and, unless it is the fifth, the opening after it.
    pub moves: Vec<(Move, i32, Option<Opening>)>,
}

impl RuleStep {
    pub fn new(book: &Book, node: &Node, opening: &Opening) -> Result<RuleStep, BookError> {
        if opening.moves().len() < 4 {
            return Ok(RuleStep::before_fourth(node, &before_next_stone(opening.clone())));
        }
        let table = RuleTable::read(opening, |position| book.probe(position))?;
        let (fourth, fifths) = table.losses(opening).unwrap_or_default();
        let search = table.missing_fifths(opening);
        Ok(RuleStep {
            search: search.map(|(lines, is_urgent)| (lines, if is_urgent { 0 } else { fourth as i32 })),
            moves: fifths
                .into_iter()
                .map(|(point, loss)| (Move::Place(point), (fourth + loss) as i32, None))
                .collect(),
        })
    }

    /// Where the rule allows any point, the moves are the book's and those in the square that Taraguchi allows.
    fn before_fourth(node: &Node, opening: &Opening) -> RuleStep {
        let central = opening.free_points(Some(2 * opening.moves().len() as u8 + 1)).map(Move::Place);
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        for mv in node.moves.iter().map(|child| child.mv).chain(central).filter(|&mv| mv != Move::Pass) {
            let Ok(next) = opening.after(&Decision::Place(mv), Notation::USUAL) else { continue };
            if seen.insert(Key::of(&Position::FiveInARow(next.position().clone()))) {
                moves.push((mv, 0, Some(next)));
            }
        }
        RuleStep { search: node.entry.rest.is_none().then_some((LINES, 0)), moves }
    }
}
