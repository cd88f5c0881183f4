//! From GGF games to records.

use super::property::{MoveFields, Property, parse_board, properties};
use super::time::{Time, parse_duration};
use crate::base::{Color, Move, Scanner, excerpt};
use crate::game::{Game, Position};
use crate::record::ending::{Ending, Forfeit};
use crate::record::error::RecordError;
use crate::record::fit::{WrittenMove, checked_line, fit_to_the_end};
use crate::record::hints::Hints;
use crate::record::outside::BracketedGame;
use crate::record::remarks::take_remarks;
use crate::record::sink::Sink;
use crate::record::tree::{Notes, PlayedMove, Record, Tags, append_line};

/// The properties that a record keeps among its notes, each with its name in SGF.
pub const KEPT: [(&str, &str); 7] =
    [("RB", "BR"), ("RW", "WR"), ("CO", "CP"), ("TY", "TY"), ("KB", "KB"), ("KW", "KW"), ("KM", "KM")];

/// `game` is the text after its `(;`, in lower case and without spaces. Only its structure counts, since a
/// name or comment may quote anything. SGF has `FF`, or a `;` before each move.
pub fn recognises(mut game: &str) -> bool {
    let mut is_marked = false;
    while let Some((name, rest)) = game.split_once('[').filter(|(name, _)| !name.contains(')')) {
        if name == "ff" || name.contains(';') {
            return false;
        }
        let mut is_escaped = false;
        let is_end = |symbol| {
            let was_escaped = is_escaped;
            is_escaped = symbol == '\\' && !was_escaped;
            symbol == ']' && !was_escaped
        };
        let (value, rest) = rest.split_once(is_end).unwrap_or((rest, ""));
        is_marked |= name == "bo" || (name == "gm" && ["othello", "reversi"].contains(&value));
        game = rest;
    }
    is_marked
}

pub fn read(game: &BracketedGame, sink: &mut Sink) {
    sink.game(Some(game.line), record(&game.text, &game.remarks, &sink.hints));
}

fn record(text: &str, remarks: &str, hints: &Hints) -> Result<Record, RecordError> {
    let mut game = Gathered::default();
    for property in properties(text)? {
        game.add(&property)?;
    }
    take_remarks(&mut game.tags, &game.comment);
    append_line(&mut game.tags.remarks, remarks);
    game.finish(hints)
}

#[derive(Default)]
struct Gathered {
    tags: Tags,
    notes: Notes,
    result: String,
    /// `GC`.
    comment: String,
    times: [Option<Time>; 2],
    size: Option<u32>,
    start: Option<Position>,
    moves: Vec<WrittenMove>,
    forfeit: Option<Ending>,
}

impl Gathered {
    fn add(&mut self, property: &Property) -> Result<(), RecordError> {
        let (name, value) = (property.name.as_str(), property.value.trim());
        let number = self.moves.len() + 1;
        if let ("B" | "W", Some(color)) = (name, Color::from_name(name)) {
            return self.add_move(color, value).map_err(|cause| cause.at_move(number));
        }
        // Before the moves, a player may be called R2, and the bids of a komi game are moves.
        let may_read_as_move = self.moves.is_empty() && ["PB", "PW", "KB", "KW"].contains(&name);
        if name.contains(['B', 'W']) && !may_read_as_move && MoveFields::of(value).mv().is_ok() {
            return Err(RecordError::HiddenMove(excerpt(value)).in_property(name).at_move(number));
        }
        match name {
            _ if value.is_empty() || value == "?" => {}
            "GM" => {}
            "BO" => {
                self.start =
                    Some(Position::Othello(parse_board(value).map_err(|cause| cause.in_property(name))?))
            }
            "PB" => self.tags.players[0] = value.into(),
            "PW" => self.tags.players[1] = value.into(),
            "GN" => self.tags.name = value.into(),
            "PC" => self.tags.event = value.into(),
            "DT" => self.tags.date = value.into(),
            "GC" => append_line(&mut self.comment, value),
            "RE" => self.result = value.into(),
            "TI" | "TB" | "TW" => self.add_time(name, value),
            "TY" => self.add_type(value),
            _ => self.keep(name, value),
        }
        Ok(())
    }

    fn add_time(&mut self, name: &str, value: &str) {
        match (name, Time::parse(value)) {
            ("TB", Ok(time)) => self.times[0] = time,
            ("TW", Ok(time)) => self.times[1] = time,
            (_, Ok(time)) => self.times = [time; 2],
            (_, Err(_)) => self.keep(name, value),
        }
    }

    /// The size, with letters for the kind of match: `s8r20`.
    fn add_type(&mut self, value: &str) {
        let mut scanner = Scanner::new(value);
        scanner.take_while(|symbol| symbol.is_ascii_alphabetic());
        let size = scanner.take_while(|symbol| symbol.is_ascii_digit());
        self.size = size.parse().ok();
        if size != value {
            self.keep("TY", value);
        }
    }

    fn keep(&mut self, name: &str, value: &str) {
        if let Some((_, in_sgf)) = KEPT.into_iter().find(|&(in_ggf, _)| in_ggf == name) {
            return self.notes.other.push((in_sgf.into(), value.into()));
        }
        let place = self.moves.last_mut().map_or(&mut self.tags.remarks, |last| &mut last.comment);
        match name {
            "C" => append_line(place, value),
            _ => append_line(place, &format!("{name}: {value}")),
        }
    }

    fn add_move(&mut self, color: Color, value: &str) -> Result<(), RecordError> {
        if self.forfeit.is_some() {
            return Err(RecordError::AfterForfeit);
        }
        let fields = MoveFields::of(value);
        let is_blank = fields.is_blank();
        let mv = match fields.mv() {
            _ if is_blank => Move::Pass,
            Ok(mv) => mv,
            Err(cause) => {
                self.forfeit = Some(Ending::forfeited_by(color, Forfeit::named(fields.name).ok_or(cause)?));
                return Ok(());
            }
        };
        let mut written = WrittenMove { color: Some(color), is_blank, ..PlayedMove::unchosen(mv).into() };
        match fields.score.parse::<f64>() {
            Ok(score) if score.is_finite() => written.played.score = Some(score),
            _ => append_line(&mut written.comment, fields.score),
        }
        match parse_duration(fields.seconds) {
            _ if fields.seconds.is_empty() => {}
            Ok(time) => written.played.micros = Some((time.as_secs_f64() * 1e6).round() as u64),
            Err(_) => append_line(&mut written.comment, fields.seconds),
        }
        self.moves.push(written);
        Ok(())
    }

    fn finish(self, hints: &Hints) -> Result<Record, RecordError> {
        let start = match self.start {
            Some(start) => start,
            None => hints.variants(&[Game::Othello], &[self.size.unwrap_or(8)])?[0].start(),
        };
        let mut unplayed = Record::at(start.clone());
        set_result(&mut unplayed, &self.result);
        let played =
            fit_to_the_end(&self.moves, unplayed.tags.ending, |moves| checked_line(start.clone(), moves))?;
        let mut record = Record { tags: self.tags, notes: self.notes, ..played };
        record.tags.clocks = self.times.map(Time::clock);
        record.grace = self.times.map(|time| time.map(|time| time.grace).unwrap_or_default());
        set_result(&mut record, &self.result);
        if let Some(forfeit) = self.forfeit {
            record.end_by(forfeit);
        }
        Ok(record)
    }
}

/// Black's lead, which a komi may have made a fraction, and a letter for how the game ended.
fn set_result(record: &mut Record, value: &str) {
    let (lead, how) = value.split_once(':').unwrap_or((value, ""));
    let Some(lead) = lead.trim().parse().ok().filter(|lead: &f64| lead.abs() < 1000.0) else {
        return record.set_result(value);
    };
    let mut ending = Ending::by_black_lead(lead.abs().ceil().copysign(lead) as i32);
    match how {
        "l" => return record.set_result("adjourned"),
        "r" => ending.forfeit = Some(Forfeit::Resignation),
        "t" => ending.forfeit = Some(Forfeit::Time),
        _ => {}
    }
    let is_fraction = lead.fract() != 0.0;
    // A forfeit counts as every square.
    let is_nominal = ending.forfeit.is_some() && lead.abs() >= f64::from(record.variant().size()).powi(2);
    if is_fraction || is_nominal {
        ending.margin = None;
    }
    if let (true, None, Some(winner)) = (is_fraction, ending.forfeit, ending.winner) {
        record.written_result = format!("{}+{}", winner.initial(), lead.abs());
    }
    record.tags.ending = Some(ending);
}
