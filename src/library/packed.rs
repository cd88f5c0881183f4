//! Making the packed weights and books that the web module is built with.

use super::error::Error;
use crate::book::{Book, BookError, BookSource};
use crate::engine::{OpeningBook, Probe, pack_book};
use crate::game::{Game, Position, Variant};
use crate::othello::{self, Family};
use crate::renju::{self, Rule};

/// How many plies are left before a line is cut. Longer ones would make the page too large, and slow to open.
fn plies_left(position: &Position) -> i32 {
    const OTHELLO_PLIES: i32 = 10;
    const RENJU_PLIES: i32 = 8;
    match position {
        Position::Othello(_) => OTHELLO_PLIES - (60 - position.empty_points() as i32),
        Position::FiveInARow(board) => RENJU_PLIES - board.stones().count() as i32,
    }
}

/// The built-in book, with its lines cut.
struct ShortBook;

impl OpeningBook for ShortBook {
    fn probe(&self, position: &Position) -> Probe {
        let probe = BookSource::BuiltIn.probe(position);
        if plies_left(position) > 0 { probe } else { Probe { moves: Vec::new(), ceiling: None, ..probe } }
    }
}

/// The start, and then every position of that book on the game's usual board, earliest first.
fn book_positions(game: Game) -> Result<Vec<Position>, BookError> {
    let variant = Variant::usual(game);
    let mut positions = vec![variant.start()];
    let is_wanted = |position: &Position| position.variant() == variant && plies_left(position) >= 0;
    Book::built_in(game)?.each_key(|key| {
        positions.extend(key.position().filter(is_wanted));
        Ok(())
    })?;
    Ok(positions)
}

/// The name and the contents of each file.
pub fn packed_assets() -> Result<Vec<(&'static str, Vec<u8>)>, Error> {
    let othello = |family| othello::eval::Weights::built_in(family).pack();
    let [renju, caro] = [Rule::Renju, Rule::Caro].map(renju::eval::Weights::built_in);
    let book = |game| match book_positions(game) {
        Ok(positions) => Ok(pack_book(&ShortBook, &positions)),
        Err(cause) => Err(Error::data(cause)),
    };
    Ok(vec![
        ("othello.weights", othello(Family::Plain)),
        ("othello-4x4.weights", othello(Family::Four)),
        ("othello-6x6.weights", othello(Family::Six)),
        ("othello-blocked.weights", othello(Family::Blocked)),
        ("othello-10x10.weights", othello(Family::Ten)),
        ("caro.weights", caro.pack(Some(&renju))),
        ("renju.weights", renju.pack(None)),
        ("othello.book", book(Game::Othello)?),
        ("renju.book", book(Game::RENJU)?),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Symmetry;
    use crate::engine::PackedBook;

    /// Moves that mirror each other may come in any order.
    fn described(mut probe: Probe) -> String {
        let scores: Vec<_> = probe.moves.iter().map(|listed| listed.score).collect();
        probe.moves.sort_by_key(|listed| listed.mv.point());
        format!("{scores:?} {probe:?}")
    }

    #[test]
    fn a_packed_book_answers_as_the_book_does_in_any_orientation() {
        let mut rng = fastrand::Rng::with_seed(36);
        for game in [Game::Othello, Game::RENJU] {
            let positions = book_positions(game).unwrap();
            let packed = PackedBook::unpack(game, &pack_book(&ShortBook, &positions));
            assert!(positions.iter().all(|position| packed.games(position) == Some(0)));
            for position in positions.iter().step_by(7) {
                let symmetry = rng.choice(Symmetry::ALL).unwrap();
                let image = match position {
                    Position::Othello(board) => Position::Othello(board.transformed(symmetry)),
                    Position::FiveInARow(board) => Position::FiveInARow(board.transformed(symmetry)),
                };
                assert_eq!(described(packed.probe(&image)), described(ShortBook.probe(&image)), "{image}");
            }
            let other_board = Variant::new(game, Some(10)).unwrap().start();
            assert!(packed.probe(&other_board).moves.is_empty());
        }
    }
}
