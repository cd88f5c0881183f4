//! Moves that are alike by symmetry.

use std::collections::HashSet;

use super::position::Position;
use crate::base::{Move, Point};
use crate::renju::{self, Symmetries};

/// Stones this far from every edge play much the same when they are shifted by a point or two.
const CLEAR_OF_EDGE: u8 = 5;

fn is_central(position: &renju::Position) -> bool {
    let middle = CLEAR_OF_EDGE..position.size().saturating_sub(CLEAR_OF_EDGE);
    position.stones().all(|(point, _)| middle.contains(&point.x) && middle.contains(&point.y))
}

impl Position {
    /// One of each set of moves that mirror each other, or none if no two do. In five in a row, as in the rules
    /// for fifth moves, a shape in the middle of the board may also be shifted; the most central move stays.
    pub fn distinct_moves(&self) -> Option<Vec<Move>> {
        let mut points: Vec<Point> = self.legal_moves().into_iter().filter_map(Move::point).collect();
        let all = points.len();
        if let Position::FiveInARow(board) = self
            && is_central(board)
        {
            let middle = board.size() / 2;
            points.sort_by_key(|point| point.x.abs_diff(middle) + point.y.abs_diff(middle));
            points = Symmetries::of(board).distinct(points);
        }
        let mut seen = HashSet::new();
        points.retain(|&point| {
            self.after(Move::Place(point)).is_ok_and(|next| seen.insert(next.canonical().0))
        });
        (points.len() < all).then(|| points.into_iter().map(Move::Place).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::game::{Game, Variant};

    fn distinct(game: Game, text: &str) -> Option<Vec<String>> {
        let moves = Variant::usual(game).parse(text).unwrap().distinct_moves()?;
        Some(moves.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn a_shift_counts_only_in_the_middle_of_the_board() {
        assert_eq!(distinct(Game::Othello, "").unwrap().len(), 1);
        assert_eq!(distinct(Game::Othello, "f5"), None);
        assert_eq!(distinct(Game::RENJU, "").unwrap().len(), 36);
        let count = |text, among: [&str; 4]| {
            let moves = distinct(Game::RENJU, text).unwrap();
            among.iter().filter(|&&name| moves.contains(&name.into())).count()
        };
        assert_eq!(count("h8 h9 h7 h6", ["g7", "g8", "i7", "i8"]), 1);
        assert_eq!(count("c3", ["b2", "d4", "b4", "d2"]), 3);
    }
}
