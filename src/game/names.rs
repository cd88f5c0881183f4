//! The name of a game's opening.

use std::fmt;

use super::kind::Game;
use super::position::Position;
use crate::base::Move;
use crate::othello;
use crate::renju::NamedOpening;

/// The name of an opening.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct OpeningName {
    /// Such as `D4`. Only Renju's openings are numbered.
    pub id: Option<String>,
    /// Such as `Kagetsu` or `Tiger`.
    pub name: &'static str,
}

impl OpeningName {
    pub(crate) fn of_renju(opening: NamedOpening) -> OpeningName {
        OpeningName { id: Some(opening.id()), name: opening.name() }
    }

    /// Of the legal `moves` from `start`. In Othello it is that of the last position that has a name.
    pub(crate) fn of(start: &Position, moves: &[Move]) -> Option<OpeningName> {
        let variant = start.variant();
        let Position::Othello(mut position) = *start else {
            let is_usual = variant.game() == Game::RENJU && *start == variant.start();
            return NamedOpening::of(moves, variant.size()).filter(|_| is_usual).map(OpeningName::of_renju);
        };
        let mut name = othello::opening_name(&position);
        for &mv in moves.iter().take(othello::MAX_NAMED_PLIES) {
            position = position.after_implied_pass(mv).ok()?;
            name = othello::opening_name(&position).or(name);
        }
        Some(OpeningName { id: None, name: name? })
    }
}

impl fmt::Display for OpeningName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.id {
            Some(id) => write!(f, "{id} {}", self.name),
            None => f.write_str(self.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Scanner;
    use crate::game::Variant;

    fn name_of(game: Game, moves: &str) -> Option<String> {
        let moves = Scanner::new(moves).all_moves().unwrap();
        OpeningName::of(&Variant::usual(game).start(), &moves).map(|name| name.to_string())
    }

    #[test]
    fn an_othello_game_has_the_name_of_its_last_named_position_in_any_orientation_and_order() {
        for moves in ["f5 d6 c3 d3 c4", "e6 f4 c3 c4 d3", "c4 e3 f6 e6 f5", "f5 d6 c4 d3 c3", "f5d6c3d3c4f4"]
        {
            assert_eq!(name_of(Game::Othello, moves).as_deref(), Some("Tiger"), "{moves}");
        }
        assert_eq!(name_of(Game::Othello, "f5"), None);
        assert_eq!(name_of(Game::RENJU, "h8 h9 i9").as_deref(), Some("D4 Kagetsu"));
    }
}
