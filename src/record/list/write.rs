//! Writing a game as one line: its moves, or its last position as in OBF.

use crate::game::{Game, Position};
use crate::record::tree::Record;

/// The start comes first if it is not the usual one, or if the line would be empty.
pub fn write(record: &Record) -> String {
    let variant = record.variant();
    let mut words = Vec::new();
    if !record.has_plain_start() || record.branches.is_empty() {
        let needs_label = matches!(record.start, Position::FiveInARow(_)) && !record.branches.is_empty();
        words.push(format!("{}{}", record.start, if needs_label { "; moves:" } else { "" }));
    }
    for mv in record.moves() {
        if variant.is_numbered(mv) {
            words.push(mv.to_string());
        }
    }
    words.join(" ") + "\n"
}

/// None unless the game is Othello. A position without moves keeps its answers.
pub fn write_obf(record: &Record) -> Option<String> {
    if record.variant().game() != Game::Othello {
        return None;
    }
    let answers = record.notes.comment.replace(char::is_control, " ");
    if record.branches.is_empty() && !answers.is_empty() {
        Some(format!("{}; {answers}\n", record.start))
    } else {
        Some(format!("{};\n", record.end()))
    }
}
