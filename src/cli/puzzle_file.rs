//! Files of puzzles: what `puzzles` writes, and `play --quiz` reads.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Deserialize;
use serde_json::json;

use super::batch;
use super::options::GameOptions;
use super::records::with_hint;
use crate::base::spaced;
use crate::game::{BoardOptions, Game, Position, Variant};
use crate::record::{self, PositionLines, Record, Tags, sgf};
use crate::study::Puzzle;

/// Room for about a million puzzles.
const MAX_BYTES: u64 = 512 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Form {
    /// A position on a line, after a comment with its solution
    #[value(alias = "txt")]
    Text,
    /// One object for each puzzle
    #[value(alias = "jsonl")]
    Json,
    /// A set-up for each puzzle, with its solution as the moves
    Sgf,
}

/// Such as `Ann against Bob, Club night, 2024, move 49`.
fn origin(puzzle: &Puzzle) -> String {
    let Some(source) = &puzzle.source else { return String::new() };
    let is_named = !source.black.is_empty() || !source.white.is_empty();
    let players = if is_named { format!("{} against {}", source.black, source.white) } else { String::new() };
    let mut facts =
        vec![players, source.event.clone(), source.date.clone(), format!("move {}", source.number)];
    facts.retain(|fact| !fact.is_empty());
    facts.join(", ").replace(char::is_control, " ")
}

/// `position` is the puzzle's own.
pub fn write(puzzle: &Puzzle, position: &Position, form: Form) -> String {
    match form {
        Form::Json => format!("{}\n", json!(puzzle)),
        Form::Text => {
            // The text of five in a row tells neither its rule nor its board.
            let is_plain =
                matches!(position, Position::Othello(_)) || position.variant() == Variant::usual(Game::RENJU);
            let board = if is_plain { String::new() } else { format!("{} {}, ", puzzle.game, puzzle.size) };
            format!("% {board}{}: {}; {}\n{position}\n", puzzle.task(), spaced(&puzzle.pv), origin(puzzle))
        }
        Form::Sgf => {
            let mut record = Record::of_line(position.clone(), &puzzle.pv);
            record.tags = Tags { remarks: origin(puzzle), ..Tags::default() };
            record.notes.comment = puzzle.task();
            sgf::write(&record)
        }
    }
}

/// A puzzle's position, or what is wrong with it and where.
pub type Entry = Result<Position, String>;

#[derive(Deserialize)]
struct JsonPuzzle {
    position: String,
    game: Option<String>,
    size: Option<u32>,
}

/// From a comment that starts as `% freestyle 20,`.
fn board_in_comment(line: &str) -> Option<(Game, u32)> {
    let (game, size) = line.strip_prefix("% ")?.split_once(',')?.0.split_once(' ')?;
    Some((game.parse().ok()?, size.parse().ok()?))
}

fn read_line(line: &str, line_before: &str, options: &GameOptions) -> Result<Position> {
    let (text, game, size) = if line.trim_start().starts_with('{') {
        let puzzle: JsonPuzzle = serde_json::from_str(line)?;
        (puzzle.position, puzzle.game.map(|name| name.parse()).transpose()?, puzzle.size)
    } else {
        let (game, size) = board_in_comment(line_before).unzip();
        (line.into(), game, size)
    };
    if game.is_none() && size.is_none() {
        return Ok(options.parse(None, &text)?);
    }
    let board = BoardOptions { game: options.game.or(game), size: options.size.or(size), ..options.board() };
    Ok(board.parse(None, &text)?)
}

/// SGF has a problem's solution after its set-up. A tree with no set-up gives its last position.
fn position_of(record: Record) -> Position {
    if record.has_usual_start() { record.end() } else { record.start }
}

pub fn read(path: &Path, options: &GameOptions) -> Result<Vec<Entry>> {
    let mut bytes = Vec::new();
    let unreadable = || format!("cannot read {}", path.display());
    batch::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .with_context(unreadable)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "{} is larger than {} MB", path.display(), MAX_BYTES >> 20);
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('(') {
        let records = record::read(&bytes[..], &options.hints());
        return Ok(records
            .map(|record| record.map(position_of).map_err(|error| with_hint(&error)))
            .collect());
    }

    let all_lines: Vec<&str> = text.lines().collect();
    let (mut lines, mut entries) = (PositionLines::new(text.as_bytes()), Vec::new());
    while let Some((number, line)) = lines.next_position()? {
        let line_before = number.checked_sub(2).and_then(|index| all_lines.get(index)).unwrap_or(&"");
        let position =
            line.map_err(anyhow::Error::from).and_then(|line| read_line(&line, line_before, options));
        entries.push(position.map_err(|error| format!("line {number}: {error}")));
    }
    Ok(entries)
}
