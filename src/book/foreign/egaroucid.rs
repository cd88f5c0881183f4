//! Egaroucid's `.egbk3`.

use std::io::BufRead;

use super::board::{add, claim, move_of, read_board, take};
use crate::book::edit::Edit;
use crate::book::entry::{Entry, Source};
use crate::book::error::BookError;
use crate::game::Position;
use crate::othello;

const MAGIC: &[u8] = b"DICUORAGE";
const VERSION: u8 = 3;
/// Higher levels mark a score that was entered by hand.
const MAX_LEVEL: i8 = 60;

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

fn before_a_pass(position: &Position) -> Option<Position> {
    let Position::Othello(board) = position else { return None };
    let passer = othello::Position::from_board(board.geometry(), board.board::<u64>().passed());
    passer.must_pass().then_some(Position::Othello(passer))
}

pub fn read(mut source: impl BufRead, edit: &mut Edit) -> Result<(), BookError> {
    let [.., version] = take::<10>(&mut source)?;
    if version != VERSION {
        return Err(BookError::ForeignVersion { program: "Egaroucid", found: version, known: VERSION });
    }
    let count = u32::from_le_bytes(take(&mut source)?);
    for number in 1..=count as usize {
        let position = read_board(&mut source, number)?;
        let [value, level, .., leaf_score, leaf_move, leaf_level] =
            take::<9>(&mut source)?.map(u8::cast_signed);
        let scored =
            |discs: i8, level: i8| claim(Source::Egaroucid, discs.into(), level.clamp(0, MAX_LEVEL) as u32);
        let leaf = move_of(leaf_move.cast_unsigned()).zip(scored(leaf_score, leaf_level));
        let own = scored(value, level);
        add(edit, &position, own, leaf)?;
        // A position whose mover must pass has no record, but the move before it must lead somewhere.
        if let (Some(passer), Some(own)) = (before_a_pass(&position), own) {
            edit.merge(&passer, Entry::scored(own.one_ply_earlier()))?;
        }
    }
    if source.fill_buf()?.is_empty() {
        Ok(())
    } else {
        Err(BookError::damaged("there is data after its end"))
    }
}
