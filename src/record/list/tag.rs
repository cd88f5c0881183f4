//! PGN's tags.

const QUOTES: [char; 3] = ['"', '“', '”'];

pub struct Tag<'a> {
    pub name: &'a str,
    pub value: String,
}

/// The `[Name "value"]` that `line` starts with, and the text after it.
pub fn split_tag(line: &str) -> Option<(Tag<'_>, &str)> {
    let (name, text) = line.trim_start().strip_prefix('[')?.split_once(QUOTES)?;
    if name.contains(['[', ']']) {
        return None;
    }
    let (mut value, mut symbols) = (String::new(), text.chars());
    while let Some(symbol) = symbols.next() {
        let after = symbols.as_str();
        if symbol == '\\' && after.starts_with(['"', '\\']) {
            value.extend(symbols.next());
        } else if QUOTES.contains(&symbol)
            && let Some(rest) = after.trim_start().strip_prefix(']')
        {
            return Some((Tag { name: name.trim(), value }, rest));
        } else {
            value.push(symbol);
        }
    }
    None
}

pub fn starts_with_tag(text: &str) -> bool {
    text.trim_start().lines().next().and_then(split_tag).is_some()
}
