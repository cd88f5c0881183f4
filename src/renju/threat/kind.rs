//! What a move threatens, by the shapes that it makes.

use serde::Serialize;

use crate::base::Point;
use crate::renju::Position;
use crate::renju::board::Board;
use crate::renju::cell::{Cell, Direction, OFFSETS};
use crate::renju::pattern::Shape;
use crate::renju::point::Threat;

/// What a move threatens, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ThreatKind {
    /// It wins at once.
    Five,
    /// An open four, or two fours: no one stone stops the five.
    OpenFour,
    /// A four and an open three.
    FourThree,
    /// A four, which must be blocked at once.
    Four,
    /// Two open threes.
    DoubleThree,
    /// An open three.
    Three,
    /// No three or four, but after a pass a win by fours would follow.
    Quiet,
}

impl ThreatKind {
    /// Such as `four-three`.
    pub fn name(self) -> &'static str {
        match self {
            ThreatKind::Five => "five",
            ThreatKind::OpenFour => "open-four",
            ThreatKind::FourThree => "four-three",
            ThreatKind::Four => "four",
            ThreatKind::DoubleThree => "double-three",
            ThreatKind::Three => "three",
            ThreatKind::Quiet => "quiet",
        }
    }

    /// Of the mover's stone on a legal `point`, if it makes a three or more.
    pub(crate) fn of(position: &Position, point: Point) -> Option<ThreatKind> {
        let (mut board, cell) = (Board::new(position), Cell::at(point));
        let threat = board.threat(cell, board.turn());
        if threat == Threat::Five {
            return Some(ThreatKind::Five);
        }
        match (threat, real_threes(&mut board, cell)) {
            (Threat::OpenFour, _) => Some(ThreatKind::OpenFour),
            (Threat::Four | Threat::FourPlus | Threat::FourThree, 0) => Some(ThreatKind::Four),
            (Threat::Four | Threat::FourPlus | Threat::FourThree, _) => Some(ThreatKind::FourThree),
            (_, 0) => None,
            (_, 1) => Some(ThreatKind::Three),
            _ => Some(ThreatKind::DoubleThree),
        }
    }
}

/// Plays on `cell`, and counts its threes. One that only a foul could make an open four is none.
fn real_threes(board: &mut Board, cell: Cell) -> usize {
    let mover = board.turn();
    let mut directions = Direction::ALL.to_vec();
    directions.retain(|&line| matches!(board.shape(cell, mover, line), Shape::OpenThree | Shape::WideThree));
    board.play(cell);
    let makes_open_four = |next: Cell, line| {
        board.empty_cells().contains(next)
            && board.shape(next, mover, line) == Shape::OpenFour
            && !board.is_foul(next, mover)
    };
    let is_real =
        |&line: &Direction| OFFSETS.iter().any(|&offset| makes_open_four(cell.step(line, offset), line));
    directions.into_iter().filter(is_real).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Rule, parse_position};

    #[test]
    fn a_move_is_named_by_its_real_shapes() {
        for (rule, black, expected) in [
            (Rule::Renju, "d8 e8 f8 g8", Some("five")),
            (Rule::Renju, "e8 f8 g8", Some("open-four")),
            (Rule::Renju, "d8 e8 f8 h9 h10", Some("four-three")),
            (Rule::Renju, "d8 e8 f8", Some("four")),
            (Rule::Freestyle, "f8 g8 h9 h10", Some("double-three")),
            (Rule::Renju, "e8 f8", Some("three")),
            // Only g8 would make an open four, and that is an overline.
            (Rule::Renju, "e8 f8 g5 g6 g7 g9 g10", None),
            (Rule::Renju, "g8", None),
        ] {
            let position =
                parse_position(&format!("black: {black}; white: a1; turn: black"), rule, 15).unwrap();
            assert_eq!(
                ThreatKind::of(&position, Point::new(7, 7)).map(ThreatKind::name),
                expected,
                "{black}"
            );
        }
    }
}
