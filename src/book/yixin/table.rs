//! The database as a CSV table, with the cells that Rapfi writes.

use super::database::Database;
use super::record::{DbRecord, NO_LABEL, UNDECIDED};
use super::stones::Stones;
use crate::game::Variant;
use crate::record::guarded;

impl Database {
    /// The lines for the records of one rule and size, or else for all.
    pub fn table(&self, only: Option<Variant>) -> Vec<String> {
        let mut lines = vec!["index,key,label,value,depth,bound,text\n".to_string()];
        for (key, record) in self.in_file_order() {
            let variant = || Stones::of_key(key).map(|stones| Variant::of_five_in_a_row(&stones.position()));
            if only.is_some() && only != variant() {
                continue;
            }
            let Some(key) = key_cell(key) else { continue };
            let (index, label, text) = (lines.len() - 1, label_cell(record.label), text_cell(record));
            let bound = ["none", "upper", "lower", "exact"][record.bound as usize];
            lines.push(format!("{index},{key},{label},{},{},{bound},{text}\n", record.value, record.depth));
        }
        lines
    }
}

/// The rule, the board, Black's stones, White's stones and the side to move, as in `r-15-15-h8-g8-b`.
fn key_cell(key: &[u8]) -> Option<String> {
    let (&[rule, width, height], pairs) = key.split_first_chunk()?;
    let rule = ['f', 's', 'r'].get(usize::from(rule)).unwrap_or(&'?');
    let (pairs, _) = pairs.as_chunks();
    let (black, white) = pairs.split_at(pairs.len().div_ceil(2));
    let names = |pairs: &[[u8; 2]]| -> String {
        // A pass is stored as a point far off the board.
        let points = pairs.iter().filter(|&&[x, _]| x < 26);
        points.map(|&[x, y]| format!("{}{}", char::from(b'a' + x), u32::from(y) + 1)).collect()
    };
    let turn = if pairs.len() % 2 == 0 { 'b' } else { 'w' };
    Some(format!("{rule}-{width}-{height}-{}-{}-{turn}", names(black), names(white)))
}

fn label_cell(label: i8) -> String {
    match char::from(label.cast_unsigned()) {
        _ if label == NO_LABEL => "(null)".into(),
        _ if label == UNDECIDED => "(none)".into(),
        letter @ (',' | '"') => quoted(&letter.to_string()),
        letter if letter.is_ascii_graphic() => letter.into(),
        _ => format!("({label})"),
    }
}

/// On one line. Unlike Rapfi's, it is valid CSV and is never a spreadsheet's formula.
fn text_cell(record: &DbRecord) -> String {
    let text = record.text().replace('\\', "\\\\").replace('\n', "\\n").replace('\x08', "\\b");
    quoted(&guarded(text))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
