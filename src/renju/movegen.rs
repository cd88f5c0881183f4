//! Which moves are worth looking at: under a threat, only its defences.

use arrayvec::ArrayVec;

use super::board::Board;
use super::cell::{Cell, CellSet, Direction, GRID, MAX_POINTS, OFFSETS, REACH};
use super::lines::Lines;
use super::pattern::{Segment, Shape};
use super::point::Threat;
use crate::base::Color;

/// A five's point and, in caro, the two ends of the five.
pub type Blocks = ArrayVec<Cell, 3>;

/// The empty points from which a stone can change the enemy's `weakest` or better shapes at `cell`.
fn points_on_lines(board: &Board, cell: Cell, weakest: Shape) -> impl Iterator<Item = Cell> {
    Direction::ALL
        .into_iter()
        .filter(move |&direction| board.shape(cell, !board.turn(), direction) >= weakest)
        .flat_map(move |direction| OFFSETS.map(|offset| cell.step(direction, offset)))
        .filter(|&point| board.lines().is_empty(point))
}

/// Tells whether a stone on a point takes away every one of the enemy's `threat` points.
#[inline(always)]
fn stops_all(board: &Board, threat: Threat) -> impl Fn(&Cell) -> bool {
    let enemy = !board.turn();
    let cells: ArrayVec<Cell, MAX_POINTS> = board.points_with(enemy, threat).collect();
    move |&point| {
        cells.iter().all(|&cell| cell == point || board.threat_despite(cell, enemy, point) != threat)
    }
}

/// Every legal move that stops the enemy from making a five. Exact, so proofs may rest on it.
pub fn five_blocks(board: &Board) -> Blocks {
    let mut blocks = Blocks::new();
    let mut fives = board.points_with(!board.turn(), Threat::Five);
    let Some(five) = fives.next() else { return blocks };
    if board.lines().rule.is_caro() {
        let points = points_on_lines(board, five, Shape::Five).chain([five]);
        blocks.extend(points.filter(stops_all(board, Threat::Five)));
    } else if fives.next().is_none() && !board.is_foul(five, board.turn()) {
        blocks.push(five);
    }
    blocks
}

/// The points that stop a four made by the stone of `color` on `cell`, fouls included; `None` if it makes
/// no four. Exact, provided that the move was legal and that `color` threatened no five before it.
#[inline(always)]
pub fn blocks_of_four(lines: &Lines, cell: Cell, color: Color) -> Option<Blocks> {
    let mut blocks = None;
    for direction in Direction::ALL {
        let segment = lines.segment(cell, direction);
        let shape = lines.patterns.shape(segment, color);
        if !shape.is_four() {
            continue;
        }
        if blocks.is_some() || shape == Shape::OpenFour {
            return Some(Blocks::new());
        }
        let stops = |&offset: &i32| {
            segment.at(offset) == Segment::EMPTY
                && lines.patterns.shape(segment.with(offset, !color), color) < Shape::Four
        };
        let found = blocks.insert(Blocks::new());
        if lines.rule.is_caro() {
            found.extend(OFFSETS.into_iter().filter(stops).map(|offset| cell.step(direction, offset)));
        } else {
            // The five's point is at one end of the run of stones.
            let [before, after] = segment.run_ends(color);
            found.push(cell.step(direction, if stops(&before) { before } else { after }));
        }
    }
    blocks
}

/// The answers to the enemy's coming open four at `threat`: blocks, and fours of one's own.
/// Fouls are not yet left out. A defence that works only by making the open four a foul is missed.
pub fn three_defences(board: &Board, threat: Cell) -> CellSet {
    let mut defences = *board.fours(board.turn());
    let points = points_on_lines(board, threat, Shape::Four).chain([threat]);
    points.filter(stops_all(board, Threat::OpenFour)).for_each(|point| defences.insert(point));
    defences
}

/// Whether a search has a choice here: no five is threatened, and the mover has no open four to make.
pub fn is_quiet(board: &Board) -> bool {
    Color::BOTH.iter().all(|&color| !board.has(color, Threat::Five))
        && board.first_with(board.turn(), Threat::OpenFour).is_none()
}

/// The moves of such a position. Fouls are not yet left out.
pub fn candidates(board: &Board) -> CellSet {
    let threat = board.first_with(!board.turn(), Threat::OpenFour);
    threat.map_or_else(|| nearby_points(board), |threat| three_defences(board, threat))
}

/// The empty points within two of a stone, or three along a line. Fouls are not yet left out.
pub fn nearby_points(board: &Board) -> CellSet {
    let stones = &board.stones().0;
    let mut near = CellSet::default();
    for y in REACH..GRID - REACH {
        let band = stones[y - 2] | stones[y - 1] | stones[y] | stones[y + 1] | stones[y + 2];
        let square = band | band << 1 | band >> 1 | band << 2 | band >> 2;
        let far_rows = stones[y - 3] | stones[y + 3];
        let star = far_rows | (far_rows | stones[y]) << 3 | (far_rows | stones[y]) >> 3;
        near.0[y] = (square | star) & board.empty_cells().0[y];
    }
    near
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Rule, parse_position};

    fn board(rule: Rule, text: &str) -> Board {
        Board::new(&parse_position(text, rule, 15).unwrap())
    }

    fn names(cells: impl IntoIterator<Item = Cell>) -> String {
        let mut names: Vec<String> = cells.into_iter().map(|cell| cell.to_move().to_string()).collect();
        names.sort();
        names.join(" ")
    }

    #[test]
    fn a_four_has_one_block_but_caro_can_also_close_it() {
        let text = "black: e8 f8 g8 h8; white: d8; turn: white";
        assert_eq!(names(five_blocks(&board(Rule::Standard, text))), "i8");
        assert_eq!(names(five_blocks(&board(Rule::Caro, text))), "i8 j8");
    }

    #[test]
    fn black_cannot_block_on_a_foul() {
        let text = "black: d8 i7 i9 h7 j9; white: e8 f8 g8 h8; turn: black";
        assert_eq!(names(five_blocks(&board(Rule::Standard, text))), "i8");
        assert_eq!(names(five_blocks(&board(Rule::Renju, text))), "");
    }

    #[test]
    fn a_three_is_answered_by_blocks_and_fours() {
        for (text, expected) in [
            ("black: f8 g8 h8; turn: white", "e8 i8"),
            ("black: f8 g8 i8; turn: white", "e8 h8 j8"),
            ("black: f8 g8 h8; white: d8 a1 a2 a3; turn: white", "a4 a5 e8 i8 j8"),
        ] {
            let board = board(Rule::Renju, text);
            let threat = board.first_with(!board.turn(), Threat::OpenFour).unwrap();
            assert_eq!(names(three_defences(&board, threat).iter()), expected, "{text}");
        }
    }
}
