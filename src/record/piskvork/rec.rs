//! `.rec`: the two players, the moves counted from 0 on 20x20, and a status.

use std::io::Read;

use super::line::{Kind, Line, fit, give_with_guessed_rule, remarks, split_stones};
use crate::record::decode::Text;
use crate::record::error::RecordError;
use crate::record::list::are_moves;
use crate::record::sink::{Halt, Sink};
use crate::record::tree::Record;

const SIZE: u32 = 20;

pub fn is_rec(head: &str) -> bool {
    const MOST_LINES_ABOVE: usize = 10;
    let lines = head.lines().filter(|line| !line.trim().is_empty());
    for (index, line) in lines.take(MOST_LINES_ABOVE).enumerate() {
        match Kind::of(line) {
            Kind::Stone(_) => return index >= 2,
            Kind::Text if !are_moves(line, 2) => {}
            _ => return false,
        }
    }
    false
}

/// Files that were joined end to end are read one after another.
pub fn read_rec(text: &mut Text<impl Read>, sink: &mut Sink) -> Result<(), Halt> {
    let mut lines: Vec<Line> = Vec::new();
    while let Some((number, line)) = text.next_line()? {
        let line = Line::new(number, &line);
        // Another game begins where a status, two names and a move follow each other.
        if let (Kind::Stone(_), [.., Line { kind: Kind::Status(_), .. }, first, second]) =
            (line.kind, &lines[..])
            && first.name().is_some()
            && second.name().is_some()
        {
            let names = lines.split_off(lines.len() - 2);
            give(&std::mem::replace(&mut lines, names), sink)?;
        }
        line.add_to(&mut lines)?;
    }
    give(&lines, sink)
}

fn give(lines: &[Line], sink: &mut Sink) -> Result<(), Halt> {
    let game = record(lines, sink);
    give_with_guessed_rule(lines.first().map_or(1, |line| line.number), game, sink)
}

fn record(lines: &[Line], sink: &Sink) -> Result<Record, RecordError> {
    let first_move = lines.iter().position(|line| matches!(line.kind, Kind::Stone(_))).unwrap_or(0);
    let [titles @ .., black, white] = &lines[..first_move] else {
        return Err(RecordError::Malformed("two names must come before the moves"));
    };
    let name = |line: &Line| line.name().ok_or_else(|| line.no_move());
    let players = [name(black)?, name(white)?];
    let (stones, rest) = split_stones(&lines[first_move..]);
    let remarks = remarks(titles.iter().chain(rest))?;
    let mut record = fit(&stones, 0, SIZE, None, sink)?;
    record.tags.players = players;
    record.tags.remarks = remarks;
    Ok(record)
}
