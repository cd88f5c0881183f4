//! The bytes of a library.

use crate::base::{Move, Point};

pub const MAGIC: &[u8] = b"\xffRenLib\xff";
pub const HEADER_BYTES: usize = 20;
pub const SIZE: u8 = 15;

pub const HAS_SIBLING: u8 = 0x80;
pub const IS_LEAF: u8 = 0x40;
pub const HAS_OLD_COMMENT: u8 = 0x20;
pub const IS_MARKED: u8 = 0x10;
pub const HAS_COMMENT: u8 = 0x08;
/// The node only puts a label on its point.
pub const IS_NO_MOVE: u8 = 0x02;
pub const IS_EXTENDED: u8 = 0x01;
/// In the second byte of the extension.
pub const HAS_LABEL: u8 = 0x01;
/// Between a comment's title and its body.
pub const TITLE_END: &str = "\x08";

/// The row from the top in the high half, and the column from 1 in the low. A pass is 0.
pub fn code_of(mv: Move) -> u8 {
    mv.point().map_or(0, |Point { x, y }| 16 * (SIZE - 1 - y) + x + 1)
}

pub fn move_of(code: u8) -> Option<Move> {
    if code == 0 {
        return Some(Move::Pass);
    }
    let (x, y) = ((code % 16).checked_sub(1)?, (SIZE - 1).checked_sub(code / 16)?);
    Some(Move::Place(Point::new(x, y)))
}
