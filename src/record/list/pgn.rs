//! Writing PGN, as Othello's archives have it.

use crate::base::Color;
use crate::game::{Game, Position, Variant};
use crate::record::ending::Ending;
use crate::record::facts::FIELDS;
use crate::record::tree::Record;

const UNKNOWN: &str = "?";
/// They are written even if unknown, since other programs look for them.
const ALWAYS: [&str; 4] = ["Event", "Date", "Black", "White"];

fn tag(name: &str, value: &str) -> String {
    // A reader takes curly quotes for straight ones.
    let value = value.replace(char::is_control, " ").replace('\\', "\\\\").replace(['"', '“', '”'], "\\\"");
    format!("[{name} \"{value}\"]")
}

/// PGN has no way to put a brace in a comment.
fn comment(text: &str) -> Option<String> {
    let text = text.replace(char::is_control, " ").replace('{', "(").replace('}', ")");
    (!text.is_empty()).then(|| format!("{{{text}}}"))
}

/// The discs, as in `33-31`, if they are known. Otherwise the points, as in chess.
fn result(record: &Record) -> String {
    let Some(Ending { winner, margin, .. }) = record.ending() else { return "*".into() };
    let squares = match record.start {
        Position::Othello(start) => Some(start.geometry().squares()),
        Position::FiveInARow(_) => None,
    };
    let margin = if winner.is_some() { margin } else { Some(0) };
    let points = match squares.zip(margin) {
        Some((squares, margin)) if margin <= squares && (squares - margin) % 2 == 0 => {
            [(squares + margin) / 2, (squares - margin) / 2]
        }
        _ if winner.is_none() => return "1/2-1/2".into(),
        _ => [1, 0],
    };
    let [black, white] = if winner == Some(Color::White) { [points[1], points[0]] } else { points };
    format!("{black}-{white}")
}

pub fn holds_result(record: &Record) -> bool {
    let read_back = Ending::parse(&result(record), record.variant().game());
    record.written_result.is_empty() && read_back == record.ending()
}

pub fn write(record: &Record) -> String {
    let (variant, result) = (record.variant(), result(record));
    let mut lines = Vec::new();
    for field in &FIELDS {
        match (field.value)(record).as_str() {
            "" if ALWAYS.contains(&field.tag) => lines.push(tag(field.tag, UNKNOWN)),
            "" => {}
            value => lines.push(tag(field.tag, value)),
        }
    }
    lines.push(tag("Result", &result));
    if variant != Variant::usual(Game::Othello) {
        lines.push(tag("Variant", variant.game().name()));
        lines.push(tag("Size", &variant.size().to_string()));
    }
    lines.push(String::new());
    if !record.has_plain_start() {
        lines.push(record.start.to_string());
    }
    lines.extend(comment(&record.notes.comment));

    let mut numbered = 0;
    for branch in record.main_line() {
        let mut words = Vec::new();
        if variant.is_numbered(branch.played.mv) {
            if numbered % 2 == 0 {
                lines.push(format!("{}.", numbered / 2 + 1));
            }
            numbered += 1;
            words.push(branch.played.mv.to_string());
        }
        words.extend(comment(&branch.notes.comment));
        if let Some(line) = lines.last_mut() {
            words.iter().for_each(|word| *line += &format!(" {word}"));
        }
    }
    lines.push(result);
    lines.join("\n") + "\n\n"
}
