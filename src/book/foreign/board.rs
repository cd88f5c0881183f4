//! What Edax's and Egaroucid's books share: a board as two words, and the best move that has no record.

use std::io::Read;

use crate::base::{Move, Score};
use crate::book::edit::Edit;
use crate::book::entry::{BookScore, Entry, Rest, Source};
use crate::book::error::BookError;
use crate::game::Position;
use crate::othello::{self, Bitboard, Board, DISC, Geometry};

pub const PASS: u8 = 64;
pub const NO_MOVE: u8 = 65;

pub fn take<const N: usize>(source: &mut impl Read) -> Result<[u8; N], BookError> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes).map_err(BookError::of_reading)?;
    Ok(bytes)
}

pub fn read_board(source: &mut impl Read, number: usize) -> Result<Position, BookError> {
    let (player, opponent) = (u64::from_le_bytes(take(source)?), u64::from_le_bytes(take(source)?));
    if player & opponent != 0 {
        return Err(BookError::Damaged(format!("position {number} is impossible")));
    }
    Ok(Position::Othello(othello::Position::from_board(Geometry::PLAIN, Board { player, opponent })))
}

pub fn move_of(code: u8) -> Option<Move> {
    match code {
        ..PASS => u64::points(1 << code).next().map(Move::Place),
        PASS => Some(Move::Pass),
        _ => None,
    }
}

/// None for the values that stand for no score.
pub fn claim(source: Source, discs: i32, level: u32) -> Option<BookScore> {
    (discs.abs() <= 64).then(|| BookScore::claimed(source, Score::new(discs * DISC), level))
}

/// Adds a position with its `leaf`: the best move that has no record, and its score.
pub fn add(
    edit: &mut Edit,
    position: &Position,
    own: Option<BookScore>,
    leaf: Option<(Move, BookScore)>,
) -> Result<(), BookError> {
    let mut entry = Entry { own, ..Entry::default() };
    if let Some((mv, value)) = leaf
        && let Ok(next) = position.after(mv)
    {
        edit.merge(&next, Entry::scored(value.one_ply_later()))?;
        entry.rest = Some(Rest { ceiling: value.score, depth: value.depth, is_proven: false });
    }
    edit.merge(position, entry)
}
