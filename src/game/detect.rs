//! Telling the game from a position's text or moves.

use super::kind::Game;
use super::spelling::SpeltOut;
use super::variant::Variant;
use crate::base::{Move, Point, Scanner, plain};
use crate::{othello, renju};

const RENJU_CENTRE: Move = Move::Place(Point::new(7, 7));

impl Game {
    /// The game of a position's text, if its form or its moves leave no doubt on a board of `size`.
    pub fn of_text(text: &str, size: Option<u32>) -> Option<Game> {
        let text = &plain(text);
        if let Some(spelt) = SpeltOut::of(text, Variant::usual(Game::RENJU).size()) {
            return Some(spelt.game);
        }
        if renju::starts_with_setup(text) {
            return Some(Game::RENJU);
        }
        if othello::starts_with_cells(text) {
            return Some(Game::Othello);
        }
        let mut scanner = Scanner::new(text);
        let mut moves = Vec::new();
        while let Ok(Some((_, mv))) = scanner.next_move() {
            moves.push(mv);
        }
        Game::of_moves(&moves, size)
    }

    pub fn of_moves(moves: &[Move], size: Option<u32>) -> Option<Game> {
        let first = *moves.first()?;
        let Ok(othello) = Variant::new(Game::Othello, size) else { return Some(Game::RENJU) };
        let opens_othello = othello.start().after(first).is_ok();
        let fits_othello = moves.iter().filter_map(|mv| mv.point()).all(|point| point.fits(othello.size()));
        match (opens_othello, fits_othello) {
            (true, true) => Some(Game::Othello),
            (false, false) => Some(Game::RENJU),
            (false, true) if first == RENJU_CENTRE => Some(Game::RENJU),
            _ => None,
        }
    }
}
