//! The real choices that a player had. Where there is none, no loss can be charged.

use crate::base::{Move, Outcome, Point, Symmetry};
use crate::game::Position;

/// The legal moves that could be better than `played`. That leaves out its mirror images and, in five in a
/// row, any first stone if it is in the centre, and any move that allows the five which it blocks.
pub fn alternatives(position: &Position, played: Move) -> Vec<Move> {
    let mut moves = position.legal_moves();
    // Anything is as good as a foul.
    let Ok(next) = position.after(played) else { return moves };
    let mut equals = mirror_images(position, played, &next);
    equals.push(played);
    moves.retain(|mv| !equals.contains(mv));

    let Position::FiveInARow(board) = position else { return moves };
    let centre = Move::Place(Point::new(board.size() / 2, board.size() / 2));
    if board.stones().next().is_none() && equals.contains(&centre) {
        return Vec::new();
    }
    let opponent_to_move = Position::FiveInARow(board.with_turn(!board.turn()));
    if wins_at_once(&opponent_to_move, played) {
        moves.retain(|&mv| position.after(mv).is_ok_and(|other| !wins_at_once(&other, played)));
    }
    moves
}

/// The other moves that lead to a reflection or rotation of `next`, where `played` leads.
fn mirror_images(position: &Position, played: Move, next: &Position) -> Vec<Move> {
    let size = position.variant().size();
    let (canonical, _) = next.canonical();
    let mut images = Vec::new();
    for symmetry in Symmetry::ALL {
        let image = symmetry.map_move(played, size);
        if image != played && position.after(image).is_ok_and(|other| other.canonical().0 == canonical) {
            images.push(image);
        }
    }
    images
}

fn wins_at_once(position: &Position, mv: Move) -> bool {
    position.after(mv).is_ok_and(|next| next.outcome() == Some(Outcome::Win(position.turn())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Variant};

    fn others(game: &str, before: &str, played: &str) -> Vec<String> {
        let position = Variant::usual(game.parse::<Game>().unwrap()).parse(before).unwrap();
        let played = position.legal_moves().into_iter().find(|mv| mv.to_string() == played).unwrap();
        alternatives(&position, played).iter().map(Move::to_string).collect()
    }

    #[test]
    fn mirror_images_are_no_alternatives() {
        assert!(others("othello", "", "f5").is_empty());
        assert_eq!(others("othello", "f5", "d6").len(), 2);
        assert!(others("renju", "", "h8").is_empty());
        assert!(others("renju", "", "a1").contains(&"h8".into()));
        let second = others("freestyle", "h8", "h9");
        assert!(second.len() == 220 && !second.contains(&"g8".into()) && second.contains(&"g9".into()));
    }

    #[test]
    fn only_a_five_or_another_block_is_an_alternative_to_blocking_a_four() {
        assert!(others("renju", "black: e8 f8 g8 h8; white: d8 a1 a2; turn: white", "i8").is_empty());
        assert_eq!(others("renju", "black: e8 f8 g8 h8; white: d8 a1 a2 a3 a4; turn: white", "i8"), ["a5"]);
        assert_eq!(others("caro", "black: e8 f8 g8 h8; white: d8 a1 a2; turn: white", "i8"), ["j8"]);
    }
}
