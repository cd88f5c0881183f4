//! Positions as a teacher reads them. `docs/teacher.md` gives the layout.

use std::io::{self, Write};

use super::choice::samples_to_fit;
use super::games::{Game, Sample};
use crate::base::{Color, Point};
use crate::renju::{Board, Cell, Direction, candidates};

/// A position has a label for each.
const HINDSIGHTS: [usize; 4] = [0, 60, 85, 94];
const NO_POINT: i16 = -1;

/// Positions on boards of one size.
pub struct Block<'a> {
    pub size: u8,
    /// Each with its labels.
    pub samples: Vec<(Sample<'a>, [f32; HINDSIGHTS.len()])>,
}

/// The positions of `games` that a network would be fitted to, the smallest boards first.
pub fn blocks(games: &[Game]) -> io::Result<Vec<Block<'_>>> {
    let mut samples = Vec::new();
    for sample in samples_to_fit(games, 0)? {
        let label = |hindsight| {
            let same = sample.game.samples(hindsight).find(|other| other.ply == sample.ply);
            same.expect("hindsight changes only the labels").label
        };
        samples.push((sample, HINDSIGHTS.map(label)));
    }
    samples.sort_by_key(|(sample, _)| sample.game.size);
    let by_size = samples.chunk_by(|(one, _), (other, _)| one.game.size == other.game.size);
    Ok(by_size.map(|samples| Block { size: samples[0].0.game.size, samples: samples.to_vec() }).collect())
}

/// Ends with an empty block, so that the reader need not wait for the stream to close.
pub fn write(blocks: &[Block], output: &mut impl Write) -> io::Result<()> {
    for block in blocks {
        output.write_all(&u32::from(block.size).to_le_bytes())?;
        output.write_all(&(block.samples.len() as u32).to_le_bytes())?;
        for (sample, labels) in &block.samples {
            output.write_all(&record(sample, labels))?;
        }
    }
    output.write_all(&[0; 8])?;
    output.flush()
}

/// The point that has this number in a record.
pub fn point_at(number: usize, size: u8) -> Option<Point> {
    let size = usize::from(size);
    (number < size * size).then(|| Point::new((number % size) as u8, (number / size) as u8))
}

fn record(sample: &Sample, labels: &[f32]) -> Vec<u8> {
    let (board, size) = (Board::new(&sample.position()), sample.game.size);
    let mover = board.turn();
    let best = sample.best().map_or(NO_POINT, |best| i16::from(best.y) * i16::from(size) + i16::from(best.x));

    let mut record: Vec<u8> = labels.iter().flat_map(|label| label.to_le_bytes()).collect();
    record.extend(best.to_le_bytes());
    record.extend([sample.game.rule as u8, u8::from(board.lines().rule.has_fouls(mover))]);
    let moves = candidates(&board);
    for cell in (0..).map_while(|number| point_at(number, size)).map(Cell::at) {
        let stone = board.lines().stone(cell);
        let facts = [
            stone == Some(mover),
            stone == Some(!mover),
            stone.is_none() && board.is_foul(cell, Color::Black),
            moves.contains(cell) && board.is_legal(cell),
        ];
        record.push(facts.into_iter().enumerate().map(|(bit, is_so)| u8::from(is_so) << bit).sum());
        for direction in Direction::ALL {
            let shape = |color| board.shape(cell, color, direction) as u8;
            record.push(if stone.is_none() { shape(mover) | shape(!mover) << 4 } else { 0 });
        }
    }
    record
}
