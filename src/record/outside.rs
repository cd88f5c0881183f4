//! Text that stands between the games of a format that marks where they begin and end.

use std::io::Read;

use super::decode::{Bracketed, Text};
use super::error::RecordError;
use super::list::holds_moves;
use super::sink::{Progress, Sink};
use super::tree::append_line;
use crate::base::excerpt;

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

#[derive(Default)]
pub struct BracketedGames {
    /// Each game waits for the next, since a remark after the last one is its own.
    held: Option<BracketedGame>,
    /// Some writers end every game with a `)` too many, which does no harm.
    has_exact_game: bool,
}

impl BracketedGames {
    /// Hands a game to `read`. Moves between the games are reported as a game that cannot be read.
    pub fn step(
        &mut self,
        text: &mut Text<impl Read>,
        escapes: bool,
        sink: &mut Sink,
        read: fn(&BracketedGame, &mut Sink),
    ) -> Result<Progress, RecordError> {
        let Bracketed { before, game } =
            text.next_game(escapes).inspect_err(|_| self.held.iter().for_each(|last| read(last, sink)))?;
        let mut remarks = remarks_in(before.0, &before.1);
        if let Some(mut last) = self.held.take() {
            let has_extra_bracket = before.1.trim_start().starts_with(')');
            if has_extra_bracket && self.has_exact_game {
                remarks = Err((before.0, RecordError::Malformed(EXTRA_BRACKET)));
            }
            self.has_exact_game |= !has_extra_bracket;
            if let (None, Ok(postscript)) = (&game, &remarks) {
                append_line(&mut last.remarks, postscript);
            }
            read(&last, sink);
        }
        let remarks = remarks.map_err(|(line, stray)| sink.game(Some(line), Err(stray))).unwrap_or_default();
        self.held = game.map(|(line, text)| BracketedGame { line, text, remarks });
        Ok(if self.held.is_some() { Progress::More } else { Progress::Done })
    }
}
