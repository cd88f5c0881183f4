//! Packing a book, which is done when the web module is built.

use std::collections::HashSet;

use super::layout::{CERTAINTIES, COLUMNS, Column, FORMAT, MARKS, NO_SCORE, PASS, key_of};
use crate::base::Evaluation;
use crate::engine::book::OpeningBook;
use crate::game::Position;
use crate::othello::DISC;

fn number_of(score: Option<Evaluation>) -> i16 {
    match score {
        None => NO_SCORE,
        Some(Evaluation::Discs(discs)) => (discs * f64::from(DISC)).round() as i16,
        Some(points) => points.number() as i16,
    }
}

fn index_in<T: PartialEq>(list: &[T], item: T) -> i16 {
    list.iter().position(|listed| *listed == item).expect("a book has no other kind") as i16
}

struct Writer<'a> {
    book: &'a dyn OpeningBook,
    written: HashSet<u64>,
    columns: [Vec<i16>; COLUMNS],
}

impl Writer<'_> {
    fn put(&mut self, column: Column, number: i16) {
        self.columns[column as usize].push(number);
    }

    /// Returns whether the position is new.
    fn write(&mut self, position: &Position, implied_score: i16) -> bool {
        if !self.written.insert(key_of(position).0) {
            return false;
        }
        let probe = self.book.probe(position);
        let mut last_score = number_of(probe.score);
        self.put(Column::Score, last_score.wrapping_sub(implied_score));
        self.put(Column::IsProven, probe.is_proven.into());
        self.put(Column::Ceiling, number_of(probe.ceiling));
        self.put(Column::MoveCount, probe.moves.len() as i16);
        for listed in &probe.moves {
            let (score, size) = (number_of(listed.score), i16::from(position.variant().size()));
            self.put(
                Column::Move,
                listed.mv.point().map_or(PASS, |at| i16::from(at.y) * size + i16::from(at.x)),
            );
            self.put(Column::MoveScore, score.wrapping_sub(last_score));
            self.put(Column::Depth, listed.depth as i16);
            self.put(Column::Certainty, index_in(&CERTAINTIES, listed.proof));
            self.put(Column::IsTrusted, listed.is_trusted.into());
            self.put(Column::Mark, index_in(&MARKS, listed.mark));
            last_score = score;
            self.write(&position.after(listed.mv).expect("a book's moves are legal"), score.wrapping_neg());
        }
        true
    }
}

/// All of `positions` must be on the game's usual board. Parents should come before their children.
pub fn pack_book(book: &dyn OpeningBook, positions: &[Position]) -> Vec<u8> {
    let mut writer = Writer { book, written: HashSet::new(), columns: Default::default() };
    let roots = positions.iter().filter(|position| writer.write(position, 0));
    let roots: String = roots.map(|root| format!("{root}\n")).collect();
    let mut body = Vec::new();
    for column in &writer.columns {
        body.extend((column.len() as u32).to_le_bytes());
        for byte in 0..2 {
            body.extend(column.iter().map(|number| number.to_le_bytes()[byte]));
        }
    }
    body.extend(roots.bytes());
    FORMAT.pack(&body)
}
