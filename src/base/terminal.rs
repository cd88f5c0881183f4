//! Text that is safe to show in a terminal.

use std::borrow::Cow;

/// The text with each control character spelt out as in JSON, such as `\u001b`, so that no name or comment
/// can steer a terminal. Tabs and line ends stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |symbol: char| symbol.is_control() && !matches!(symbol, '\n' | '\t');
    if !text.contains(steers) {
        return text.into();
    }
    let mut safe = String::new();
    for symbol in text.replace("\r\n", "\n").chars() {
        if steers(symbol) {
            safe += &format!("\\u{:04x}", u32::from(symbol));
        } else {
            safe.push(symbol);
        }
    }
    safe.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_characters_that_steer_a_terminal_are_spelt_out() {
        assert_eq!(printable("黑\té\r\n"), "黑\té\n");
        assert_eq!(printable("\u{1b}[2J\r\u{9b}\u{7f}"), r"\u001b[2J\u000d\u009b\u007f");
    }
}
