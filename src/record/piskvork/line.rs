//! The kinds of line in Piskvork's files, and the game that their moves make.

use crate::base::{Move, Point, excerpt, plain};
use crate::game::{Game, Variant};
use crate::record::error::RecordError;
use crate::record::fit::{WrittenMove, best_fit, checked_line};
use crate::record::sink::{Notice, Sink};
use crate::record::tree::{PlayedMove, Record, append_line};
use crate::renju::Rule;

pub const MAGIC: &str = "piskvorky";
/// Piskvork's own rule comes first.
const UNNAMED: [Game; 3] = [Game::FiveInARow(Rule::Freestyle), Game::FiveInARow(Rule::Standard), Game::RENJU];
/// More than the largest board holds, with the lines after the moves.
const MAX_LINES: usize = 1000;

#[derive(Clone, Copy)]
pub struct Stone {
    x: i16,
    y: i16,
    pub micros: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum LineKind {
    Header,
    Stone(Stone),
    /// Piskvork's code for how the game ended.
    Status(i64),
    /// Gomocup's last line, such as `1,Freestyle15`: the winner and the league.
    League,
    /// Numbers that make no move, such as `9;9;10`.
    Damaged,
    Text,
}

fn stone(text: &str) -> Option<Stone> {
    let fields: Vec<&str> = text.split(',').map(str::trim).collect();
    let (x, y, milliseconds) = match fields[..] {
        [x, y] => (x, y, 0.0),
        [x, y, time] => (x, y, time.parse::<f64>().ok().filter(|time| time.is_finite())?),
        _ => return None,
    };
    let micros = (milliseconds > 0.0).then(|| (milliseconds * 1e3).round() as u64);
    Some(Stone { x: x.parse().ok()?, y: y.parse().ok()?, micros })
}

impl LineKind {
    pub fn of(line: &str) -> LineKind {
        let line = plain(line);
        // A spreadsheet fills short rows up with commas.
        let text = line.trim().trim_end_matches(',');
        let is_league = text.split_once(',').is_some_and(|(winner, league)| {
            ["0", "1", "2", "?"].contains(&winner)
                && league.starts_with(char::is_alphabetic)
                && !league.contains(',')
        });
        let numbers =
            text.split(|symbol: char| !symbol.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
        let has_letters = text.contains(char::is_alphabetic);
        if text.get(..MAGIC.len()).is_some_and(|word| word.eq_ignore_ascii_case(MAGIC)) {
            LineKind::Header
        } else if let Some(stone) = stone(text) {
            LineKind::Stone(stone)
        } else if let Ok(status) = text.parse() {
            LineKind::Status(status)
        } else if is_league {
            LineKind::League
        } else if (numbers > 0 && !has_letters) || (numbers > 1 && text.contains(',')) {
            LineKind::Damaged
        } else {
            LineKind::Text
        }
    }
}

pub struct Line {
    pub number: usize,
    pub kind: LineKind,
    pub text: String,
}

impl Line {
    pub fn new(number: usize, text: &str) -> Line {
        Line { number, kind: LineKind::of(text), text: text.trim().trim_end_matches(',').into() }
    }

    pub fn add_to(self, lines: &mut Vec<Line>) -> Result<(), RecordError> {
        if lines.len() == MAX_LINES {
            return Err(
                RecordError::TooMany { whole: "a game", max: MAX_LINES, parts: "lines" }.at_line(self.number)
            );
        }
        if !self.text.is_empty() {
            lines.push(self);
        }
        Ok(())
    }

    pub fn no_move(&self) -> RecordError {
        RecordError::expected("x,y", &self.text).at_line(self.number)
    }

    /// The player's name, if the line can be one. One that would read as something else is in quotes.
    pub fn name(&self) -> Option<String> {
        let unquoted = self.text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        match (unquoted, self.kind) {
            (Some(name), _) => Some(name.into()),
            (None, LineKind::Text) if self.text == "?" => Some(String::new()),
            (None, LineKind::Text) => Some(self.text.clone()),
            _ => None,
        }
    }
}

/// The moves that `lines` start with, and the lines after them.
pub fn split_stones(lines: &[Line]) -> (Vec<Stone>, &[Line]) {
    let mut stones = Vec::new();
    while let Some(&Line { kind: LineKind::Stone(stone), .. }) = lines.get(stones.len()) {
        stones.push(stone);
    }
    let rest = &lines[stones.len()..];
    (stones, rest)
}

/// What lines that must hold no move have to say.
pub fn remarks<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Result<String, RecordError> {
    let (mut remarks, mut previous) = (String::new(), None::<&Line>);
    for line in lines {
        match line.kind {
            LineKind::Status(-1 | 0) => {}
            LineKind::Status(code)
                if previous.is_none_or(|line| !matches!(line.kind, LineKind::Status(_))) =>
            {
                append_line(&mut remarks, &format!("Status: {code}"));
            }
            LineKind::Text => append_line(&mut remarks, &line.text),
            // The line before it broke off the moves.
            LineKind::Stone(_) => return Err(previous.unwrap_or(line).no_move()),
            _ => return Err(line.no_move()),
        }
        previous = Some(line);
    }
    Ok(remarks)
}

fn written(stones: &[Stone], origin: u8, variant: Variant) -> Result<Vec<WrittenMove>, RecordError> {
    let index =
        |field: i16| u8::try_from(field).ok()?.checked_sub(origin).filter(|&index| index < variant.size());
    // A last line such as `-1,-1,5000` has only the time of a player who resigned or ran out of it.
    let stones = match stones {
        [played @ .., last] if last.x == last.y && (-1..origin.into()).contains(&last.x) => played,
        all => all,
    };
    let mut moves = Vec::new();
    for &Stone { x, y, micros } in stones {
        let (Some(column), Some(row)) = (index(x), index(y)) else {
            return Err(RecordError::NoPoint(excerpt(&format!("{x},{y}"))).at_move(moves.len() + 1));
        };
        let mv = Move::Place(Point::new(column, variant.row_from_top(row)));
        moves.push(PlayedMove { mv, micros, score: None }.into());
    }
    Ok(moves)
}

/// `origin` is the number of the first row and column.
pub fn fit(
    stones: &[Stone],
    origin: u8,
    size: u32,
    rule: Option<Game>,
    sink: &Sink,
) -> Result<Record, RecordError> {
    let games = rule.as_ref().map_or(&UNNAMED[..], std::slice::from_ref);
    best_fit(sink.hints.variants(games, &[size])?, |variant| {
        checked_line(variant.start(), &written(stones, origin, variant)?)
    })
}

/// Hands on a game whose file names no rule.
pub fn give_with_guessed_rule(line: usize, game: Result<Record, RecordError>, sink: &mut Sink) {
    if let (Ok(record), None) = (&game, sink.hints.game) {
        sink.notice(Notice::GuessedRule(record.variant().game()));
    }
    sink.game(Some(line), game);
}
