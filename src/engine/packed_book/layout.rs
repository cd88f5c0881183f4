//! What the writer and the reader of a packed book agree on.

use flate2::Compression;

use crate::base::{Archive, Point, Symmetry, scramble};
use crate::engine::book::Mark;
use crate::game::Position;
use crate::search::Certainty;

/// It is left for the page to compress, which does that better.
pub const FORMAT: Archive =
    Archive { kind: "packed-book", version: 1, longest: 64 << 20, compression: Compression::none() };
pub const NO_SCORE: i16 = i16::MIN;
pub const PASS: i16 = -1;
pub const CERTAINTIES: [Certainty; 3] = [Certainty::Estimate, Certainty::Outcome, Certainty::Exact];
pub const MARKS: [Option<Mark>; 3] = [None, Some(Mark::Always), Some(Mark::Never)];

/// Numbers of one kind are kept together, since they then compress better.
#[derive(Clone, Copy)]
pub enum Column {
    /// Less the score that the move to the position implies, which is nearly always the same.
    Score,
    IsProven,
    Ceiling,
    MoveCount,
    Move,
    /// Less that of the move before, or of the position.
    MoveScore,
    Depth,
    Certainty,
    IsTrusted,
    Mark,
}

pub const COLUMNS: usize = Column::Mark as usize + 1;

/// A Zobrist hash that all orientations share, and the symmetry to the one that it was taken in.
pub fn key_of(position: &Position) -> (u64, Symmetry) {
    let size = position.variant().size();
    // An Othello book makes no difference between the colours.
    let turn = position.variant().rule().map_or(0, |_| position.turn().index() as u64);
    let mut keys = Symmetry::ALL.map(|symmetry| (turn, symmetry));
    for point in Point::all(size) {
        let Some(color) = position.piece(point) else { continue };
        for (key, symmetry) in &mut keys {
            let Point { x, y } = symmetry.map_point(point, size);
            *key ^= scramble(u32::from_le_bytes([x, y, (color == position.turn()).into(), 0]).into());
        }
    }
    keys.into_iter().min_by_key(|&(key, _)| key).expect("there are symmetries")
}
