//! Yixin-Board's `.pos` and `.sav`: one game, with rows counted from the top.

use super::error::RecordError;
use super::fit::{WrittenMove, fit_among};
use super::hints::{FIVE_IN_A_ROW, Hints};
use super::tree::Record;
use crate::base::{Move, Point, excerpt};
use crate::renju::SIZES;

const POS_SIZE: u8 = 15;

/// A count, and then a byte for each move, no two alike.
pub fn is_pos(bytes: &[u8]) -> bool {
    let [count @ 1..=u8::MAX, codes @ ..] = bytes else { return false };
    let is_new_point =
        |index: usize| codes[index] < POS_SIZE.pow(2) && !codes[..index].contains(&codes[index]);
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
        && bytes.iter().any(u8::is_ascii_digit);
    codes.len() == usize::from(*count) && (0..codes.len()).all(is_new_point) && !is_text
}

fn stone(column: u8, row_from_top: u8, size: u8) -> WrittenMove {
    Move::Place(Point::new(column, size - 1 - row_from_top)).into()
}

/// The bytes must be such as [`is_pos`] takes.
pub fn read_pos(bytes: &[u8], hints: &Hints) -> Result<Record, RecordError> {
    let moves: Vec<_> =
        bytes[1..].iter().map(|code| stone(code / POS_SIZE, code % POS_SIZE, POS_SIZE)).collect();
    fit_among(hints, &FIVE_IN_A_ROW, &[POS_SIZE.into()], &moves)
}

/// The size twice, and then a number.
pub fn is_sav(head: &str) -> bool {
    let mut numbers = head.split_whitespace().map(|word| word.parse::<u16>().ok());
    match [(); 3].map(|()| numbers.next().flatten()) {
        [Some(height), Some(width), Some(_)] => {
            height == width && u8::try_from(width).is_ok_and(|size| SIZES.contains(&size))
        }
        _ => false,
    }
}

/// After the sizes come a count, and a row and a column for each move.
pub fn read_sav(text: &str, hints: &Hints) -> Result<Record, RecordError> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let [size, _, count, pairs @ ..] = &words[..] else { return Err(RecordError::NoGame) };
    let size: u8 = size.parse().map_err(|_| RecordError::expected("a size", size))?;
    let index = |word: &str| word.parse::<u8>().ok().filter(|&index| index < size);
    let mut moves = Vec::new();
    // A last entry with no point marks the end of the game.
    let played = pairs.strip_suffix(&["-1", "-1"]).unwrap_or(pairs);
    for pair in played.chunks(2) {
        match (index(pair[0]), pair.get(1).and_then(|word| index(word))) {
            (Some(row), Some(column)) => moves.push(stone(column, row, size)),
            _ => return Err(RecordError::NoPoint(excerpt(&pair.join(" "))).at_move(moves.len() + 1)),
        }
    }
    if count.parse() != Ok(pairs.len() / 2) {
        return Err(RecordError::Malformed("the file has not as many moves as its count says"));
    }
    fit_among(hints, &FIVE_IN_A_ROW, &[size.into()], &moves)
}
