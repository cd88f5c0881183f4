//! GTP's framing and its names for points.

use std::str::FromStr;
use std::time::Duration;

use super::error::{Answer, CommandError};
use crate::base::{Color, Move, ParseError, Point, Scanner, split_word};
use crate::othello::starts_with_cells;
use crate::renju::Notation;

/// GTP has no column I.
const COLUMNS: &str = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

pub const NOTATION: Notation = Notation { read: read_vertex, write: vertex_name };

/// `[id] name arguments`.
pub struct Command {
    pub id: String,
    pub name: String,
    pub arguments: String,
}

impl Command {
    /// `None` for a line with nothing but spaces and a comment.
    pub fn parse(line: &str) -> Option<Command> {
        let line = line.replace('\t', " ").replace(char::is_control, "");
        let line = without_comment(&line).trim();
        if line.is_empty() {
            return None;
        }
        let (first, rest) = split_word(line);
        let has_id = first.bytes().all(|byte| byte.is_ascii_digit());
        let (id, command) = if has_id { (first, rest) } else { ("", line) };
        let (name, arguments) = split_word(command);
        Some(Command { id: id.into(), name: name.to_ascii_lowercase(), arguments: arguments.into() })
    }
}

fn without_comment(line: &str) -> &str {
    // Among Othello's cells, # is a blocked square and starts no comment.
    if let Some((id, text)) = line.to_ascii_lowercase().split_once("monoku-position")
        && !id.contains('#')
        && starts_with_cells(text)
    {
        return line;
    }
    line.split_once('#').map_or(line, |(command, _)| command)
}

/// A whole response but for its last line feed.
pub fn response(id: &str, answer: Answer) -> String {
    match answer {
        Ok(text) => format!("={id} {text}\n"),
        Err(cause) => format!("?{id} {cause}\n"),
    }
}

/// Exactly `N` words; `usage` names them in the error.
pub fn words<'a, const N: usize>(
    arguments: &'a str,
    usage: &'static str,
) -> Result<[&'a str; N], CommandError> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    words.try_into().map_err(|_| CommandError::Expected(usage))
}

/// Keys, in lower case, each with the word after it.
pub fn pairs(arguments: &str) -> Vec<(String, &str)> {
    let mut words = arguments.split_whitespace();
    let mut pairs = Vec::new();
    while let Some(key) = words.next() {
        pairs.push((key.to_ascii_lowercase(), words.next().unwrap_or("")));
    }
    pairs
}

pub fn number<T: FromStr>(word: &str) -> Result<T, CommandError> {
    word.parse().map_err(|_| CommandError::bad_word(word, "a valid number"))
}

pub fn seconds(word: &str) -> Result<Duration, CommandError> {
    const MAX_SECONDS: f64 = 1e9;
    // A client that has overstepped may send a negative time.
    let seconds = number::<f64>(word)?.clamp(0.0, MAX_SECONDS);
    Duration::try_from_secs_f64(seconds).map_err(|_| CommandError::bad_word(word, "a time"))
}

pub fn color(word: &str) -> Result<Color, CommandError> {
    Color::from_name(word).ok_or_else(|| CommandError::bad_word(word, "a colour"))
}

pub fn vertex(word: &str) -> Result<Move, CommandError> {
    if word.eq_ignore_ascii_case("pass") {
        return Ok(Move::Pass);
    }
    match named_point(word) {
        Some(point) => Ok(Move::Place(point)),
        None if word.starts_with(['i', 'I']) => {
            Err(CommandError::bad_word(word, "a vertex; GTP has no column I"))
        }
        None => Err(CommandError::bad_word(word, "a vertex")),
    }
}

/// A vertex that is no pass.
pub fn point(word: &str) -> Result<Point, CommandError> {
    vertex(word)?.point().ok_or(CommandError::PassAsSquare)
}

fn named_point(word: &str) -> Option<Point> {
    let (letter, row) = word.split_at_checked(1)?;
    let x = COLUMNS.find(&letter.to_ascii_uppercase())?;
    let y = row.parse::<u8>().ok()?.checked_sub(1)?;
    Some(Point::new(x as u8, y))
}

fn read_vertex(scanner: &mut Scanner) -> Result<Move, ParseError> {
    let column = scanner.column();
    let word = scanner.take_while(|symbol| !symbol.is_whitespace());
    vertex(word).map_err(|cause| ParseError::new(column, cause.to_string()))
}

pub fn column_name(x: u8) -> &'static str {
    &COLUMNS[usize::from(x)..=usize::from(x)]
}

pub fn vertex_name(mv: Move) -> String {
    mv.point().map_or("pass".into(), |point| format!("{}{}", column_name(point.x), u32::from(point.y) + 1))
}

pub fn vertex_names(moves: &[Move]) -> String {
    moves.iter().copied().map(vertex_name).collect::<Vec<_>>().join(" ")
}
