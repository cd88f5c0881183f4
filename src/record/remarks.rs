//! `GC` of SGF and GGF. Neither has a property for why a game ended, so that is a line among the remarks.

use super::tree::{Tags, append_line};

const TERMINATION: &str = "Termination: ";
/// In a match's games, `GC` starts with why the game ended, and has no label for that.
const MATCH_EVENT: &str = "monoku match";

pub fn take_remarks(tags: &mut Tags, text: &str) {
    for (index, line) in text.lines().enumerate() {
        match line.strip_prefix(TERMINATION) {
            Some("?") => {}
            Some(reason) => append_line(&mut tags.reason, reason),
            None if index == 0 && tags.event == MATCH_EVENT => append_line(&mut tags.reason, line),
            None if line.is_empty() => tags.remarks.push('\n'),
            None => append_line(&mut tags.remarks, line),
        }
    }
}

pub fn remarks_text(tags: &Tags) -> String {
    let mut text = String::new();
    for (index, line) in tags.reason.lines().enumerate() {
        let label = if index == 0 && tags.event == MATCH_EVENT { "" } else { TERMINATION };
        append_line(&mut text, &format!("{label}{line}"));
    }
    if text.is_empty() && tags.event == MATCH_EVENT && !tags.remarks.is_empty() {
        text = format!("{TERMINATION}?");
    }
    append_line(&mut text, &tags.remarks);
    text
}
