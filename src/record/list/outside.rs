//! Text that stands between the games of a format that marks where they begin and end.

use std::io::Read;

use super::line::holds_moves;
use crate::base::excerpt;
use crate::record::decode::{Bracketed, Text};
use crate::record::error::RecordError;
use crate::record::sink::{Halt, Sink};
use crate::record::tree::append_line;

const EXTRA_BRACKET: &str = "this ) closes nothing, so the games before it may be variations of one";

/// Whether `line` has the `B[` of SGF and GGF.
fn has_move_property(line: &str) -> bool {
    let is_name = |before: &str| {
        let stem = before.trim_end().strip_suffix(['B', 'W', 'b', 'w']);
        stem.is_some_and(|stem| !stem.ends_with(char::is_alphabetic))
    };
    line.split('[').rev().skip(1).any(is_name)
}

/// The remarks in `text`, which starts at `first_line`; or the first line that looks like moves, and why.
fn remarks_in(first_line: usize, text: &str) -> Result<String, (usize, RecordError)> {
    let mut remarks = String::new();
    for (number, line) in (first_line..).zip(text.lines()) {
        let line = line.trim();
        // GGS puts a count before each game.
        let is_count = line.len() == 1 && line.starts_with(|symbol: char| symbol.is_ascii_digit());
        if is_count || !line.contains(char::is_alphanumeric) {
            continue;
        }
        if has_move_property(line) || holds_moves(line) {
            return Err((number, RecordError::StrayMoves(excerpt(line))));
        }
        append_line(&mut remarks, line);
    }
    Ok(remarks)
}

/// A game of SGF or GGF.
pub struct BracketedGame {
    pub line: usize,
    pub text: String,
    /// What stood before it, and after the last game what followed.
    pub remarks: String,
}

/// Hands each game to `read`. Moves between the games are reported as a game that cannot be read.
pub fn each_bracketed_game(
    text: &mut Text<impl Read>,
    escapes: bool,
    sink: &mut Sink,
    mut read: impl FnMut(BracketedGame, &mut Sink) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let mut held: Option<BracketedGame> = None;
    // Some writers end every game with a `)` too many, which does no harm.
    let mut has_exact_game = false;
    loop {
        let Bracketed { before, game } = match text.next_game(escapes) {
            Ok(next) => next,
            Err(error) => {
                held.map_or(Ok(()), |last| read(last, sink))?;
                return Err(error.into());
            }
        };
        let mut remarks = remarks_in(before.0, &before.1);
        if let Some(mut last) = held.take() {
            let has_extra_bracket = before.1.trim_start().starts_with(')');
            if has_extra_bracket && has_exact_game {
                remarks = Err((before.0, RecordError::Malformed(EXTRA_BRACKET)));
            }
            has_exact_game |= !has_extra_bracket;
            if let (None, Ok(postscript)) = (&game, &remarks) {
                append_line(&mut last.remarks, postscript);
            }
            read(last, sink)?;
        }
        let remarks = match remarks {
            Ok(remarks) => remarks,
            Err((line, stray)) => sink.game(Some(line), Err(stray)).map(|()| String::new())?,
        };
        let Some((line, text)) = game else { return Ok(()) };
        held = Some(BracketedGame { line, text, remarks });
    }
}
