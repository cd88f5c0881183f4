//! The database as an opening book.

use super::database::Database;
use super::record::{BANNED, DbRecord, FORCED, WON};
use super::stones::Stones;
use crate::base::Move;
use crate::book::entry::BookScore;
use crate::engine::{BookMove, Mark, OpeningBook, Probe};
use crate::game::{Game, Position};
use crate::search::Certainty;

impl OpeningBook for Database {
    fn probe(&self, position: &Position) -> Probe {
        let Position::FiveInARow(board) = position else { return Probe::default() };
        let Some(stones) = Stones::of(board) else { return Probe::default() };
        let mut moves = Vec::new();
        for (point, child) in stones.children() {
            let mv = Move::Place(point);
            if let Some(record) = self.get(&child).filter(|_| board.after(mv).is_ok()) {
                moves.push(book_move(mv, record, position.variant().game()));
            }
        }
        let points = |book_move: &BookMove| book_move.score.map_or(f64::MIN, |score| score.number());
        moves.sort_by(|one, other| points(other).total_cmp(&points(one)));
        Probe { moves, ..Probe::default() }
    }
}

fn book_move(mv: Move, record: &DbRecord, game: Game) -> BookMove {
    let value = record.book_score().map(BookScore::one_ply_earlier);
    BookMove {
        mv,
        score: value.map(|value| value.evaluation(game)),
        depth: value.map_or(0, |value| value.depth),
        proof: Certainty::Estimate,
        // A record does not say which other moves were searched, so only a win is sure to be good enough.
        is_trusted: record.kind() == WON,
        mark: match record.kind() {
            FORCED => Some(Mark::Always),
            BANNED => Some(Mark::Never),
            _ => None,
        },
    }
}
