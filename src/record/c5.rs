//! The format of China's computer games contests: `{[C5][black][white][result][date place][event];B(H,8);W(I,9)}`.

use std::io::Read;

use super::date::iso_date;
use super::decode::Text;
use super::error::RecordError;
use super::fit::{MAX_MOVES, WrittenMove, fit_among, fit_to_the_end};
use super::header::Header;
use super::hints::{FIVE_IN_A_ROW, Hints};
use super::list::holds_moves;
use super::sink::{Progress, Sink};
use super::tree::{Record, append_line};
use crate::base::{Color, Scanner, excerpt, plain};

const SIZE: u32 = 15;
const FIELDS: [&str; 5] = ["Black", "White", "Result", "Date", "Event"];

/// `packed` is in lower case and without spaces.
pub fn recognises(packed: &str) -> bool {
    packed.contains("{[c5]")
}

#[derive(Default)]
pub struct Parser {
    /// Each game waits for the next, since a remark after the last one is its own.
    held: Option<(usize, Result<Record, RecordError>)>,
}

impl Parser {
    pub fn step(&mut self, text: &mut Text<impl Read>, sink: &mut Sink) -> Result<Progress, RecordError> {
        let first_line = text.line;
        let before = text.piece(|byte| byte == b'{')?.unwrap_or_default();
        let remark = before.trim_end_matches('{').trim();
        let is_stray = remark.contains([';', '}']) || holds_moves(remark);
        let (line, game) = (text.line, text.piece(|byte| byte == b'}')?);
        if let Some((line, mut last)) = self.held.take() {
            if let (Ok(record), None, false) = (&mut last, &game, is_stray) {
                append_line(&mut record.tags.remarks, remark);
            }
            sink.game(Some(line), last);
        }
        if is_stray {
            sink.game(Some(first_line), Err(RecordError::StrayMoves(excerpt(remark))));
        }
        let Some(game) = game else { return Ok(Progress::Done) };
        self.held = Some((line, record(&game, if is_stray { "" } else { remark }, &sink.hints)));
        Ok(Progress::More)
    }
}

/// `text` is what follows the `{`.
fn record(text: &str, remark: &str, hints: &Hints) -> Result<Record, RecordError> {
    let mut header = Header::default();
    header.remark(remark);
    let Some(mut rest) = text.strip_suffix('}') else {
        return Err(RecordError::Malformed("a { is never closed"));
    };
    let mut fields = Vec::new();
    while let Some((field, after)) =
        rest.trim_start().strip_prefix('[').and_then(|inside| inside.split_once(']'))
    {
        fields.push(field);
        rest = after;
    }
    if !fields.first().is_some_and(|kind| kind.trim().eq_ignore_ascii_case("c5")) {
        return Err(RecordError::expected("[C5]", text));
    }
    for (index, field) in fields[1..].iter().enumerate() {
        if field.contains(";B(") || field.contains(";W(") {
            return Err(RecordError::RunsOn(excerpt(field)));
        }
        add_field(&mut header, FIELDS.get(index).unwrap_or(&"Comment"), field);
    }
    let mut moves = Vec::new();
    for part in plain(rest).split(';').map(str::trim).filter(|part| !part.is_empty()).take(MAX_MOVES) {
        let written = read_move(part).ok_or_else(|| RecordError::expected("a move such as B(H,8)", part));
        moves.push(written.map_err(|cause| cause.at_move(moves.len() + 1))?);
    }
    let fit = |moves: &[WrittenMove]| fit_among(hints, &FIVE_IN_A_ROW, &[SIZE], moves);
    let record = fit_to_the_end(&moves, header.stated_ending(), fit)?;
    Ok(header.describe(record))
}

/// The date's field goes on with a time and a place.
fn add_field(header: &mut Header, name: &str, field: &str) {
    let place =
        field.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || " .-/:年月日".contains(symbol));
    let date = &field[..field.len() - place.len()];
    if name == "Date" && iso_date(date).is_some() {
        header.set("Date", date);
        header.set("Place", place);
    } else {
        header.set(name, field);
    }
}

/// `B(H,8)`, which a judgement such as `MARK[1]` may follow.
fn read_move(text: &str) -> Option<WrittenMove> {
    let (mover, rest) = text.split_once('(')?;
    let (point, mark) = rest.split_once(')')?;
    let (column, row) = point.split_once(',').unwrap_or((point, ""));
    let name = format!("{}{}", column.trim(), row.trim());
    let mut scanner = Scanner::new(&name);
    let written = match scanner.take_move() {
        None if name.is_empty() => WrittenMove::blank(),
        mv => mv.filter(|_| scanner.rest().is_empty() && !row.trim().is_empty())?.into(),
    };
    let color = Color::from_name(mover.trim())?;
    (!mark.contains(['(', ')'])).then(|| WrittenMove {
        color: Some(color),
        comment: mark.trim().into(),
        ..written
    })
}
