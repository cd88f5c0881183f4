//! `.rec`: the two players, the moves counted from 0 on 20x20, and a status.

use std::io::Read;

use super::line::{Line, LineKind, fit, give_with_guessed_rule, remarks, split_stones};
use crate::record::decode::Text;
use crate::record::error::RecordError;
use crate::record::list::are_moves;
use crate::record::sink::{Progress, Sink};
use crate::record::tree::Record;

const SIZE: u32 = 20;

pub fn is_rec(head: &str) -> bool {
    const MAX_LINES_ABOVE: usize = 10;
    let lines = head.lines().filter(|line| !line.trim().is_empty());
    for (index, line) in lines.take(MAX_LINES_ABOVE).enumerate() {
        match LineKind::of(line) {
            LineKind::Stone(_) => return index >= 2,
            LineKind::Text if !are_moves(line, 2) => {}
            _ => return false,
        }
    }
    false
}

/// Files that were joined end to end are read one after another.
#[derive(Default)]
pub struct RecParser {
    lines: Vec<Line>,
}

impl RecParser {
    pub fn step(&mut self, text: &mut Text<impl Read>, sink: &mut Sink) -> Result<Progress, RecordError> {
        let Some((number, line)) = text.next_line()? else {
            give(&self.lines, sink);
            return Ok(Progress::Done);
        };
        let line = Line::new(number, &line);
        // Another game begins where a status, two names and a move follow each other.
        if let (LineKind::Stone(_), [.., Line { kind: LineKind::Status(_), .. }, first, second]) =
            (line.kind, &self.lines[..])
            && first.name().is_some()
            && second.name().is_some()
        {
            let names = self.lines.split_off(self.lines.len() - 2);
            give(&std::mem::replace(&mut self.lines, names), sink);
        }
        line.add_to(&mut self.lines).map(|()| Progress::More)
    }
}

fn give(lines: &[Line], sink: &mut Sink) {
    let game = record(lines, sink);
    give_with_guessed_rule(lines.first().map_or(1, |line| line.number), game, sink)
}

fn record(lines: &[Line], sink: &Sink) -> Result<Record, RecordError> {
    let first_move = lines.iter().position(|line| matches!(line.kind, LineKind::Stone(_))).unwrap_or(0);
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
