//! SGF's syntax: trees of nodes with properties, whatever the game.

use crate::base::excerpt;
use crate::record::error::RecordError;
use crate::record::traverse::{Tree, drop_descendants};

/// Nodes on one line from the root. Far beyond any game.
const MAX_DEPTH: usize = 2000;
/// Of the nodes and values of one tree together, which then take about 400 MB.
const MAX_PARTS: usize = 4_000_000;
const MAX_NAME_BYTES: usize = 100;

/// Counts the nodes and values of one tree.
#[derive(Default)]
pub struct Parts(usize);

impl Parts {
    pub fn add(&mut self, parts: usize) -> Result<(), RecordError> {
        self.0 += parts;
        if self.0 > MAX_PARTS {
            return Err(RecordError::TooMany { whole: "a tree", max: MAX_PARTS, parts: "nodes and values" });
        }
        Ok(())
    }
}

/// An error at a byte of the text.
#[derive(Debug)]
pub struct Fault {
    pub offset: usize,
    pub cause: RecordError,
}

/// Finds the lines and columns of faults. They must come in order, so that the text is counted only once.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Locator<'a> {
        Locator { text, offset: 0, line: first_line, column: 1 }
    }

    pub fn place(&mut self, fault: Fault) -> RecordError {
        for symbol in self.text[self.offset..fault.offset].chars() {
            (self.line, self.column) =
                if symbol == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = fault.offset;
        RecordError::At { line: self.line, column: self.column, cause: Box::new(fault.cause) }
    }
}

#[derive(Default)]
pub struct Node {
    /// Names and values; a name comes once for each of its values.
    pub properties: Vec<(String, String)>,
    pub children: Vec<Node>,
    /// Where it starts in the text that it was read from, in bytes.
    pub offset: usize,
}

impl Tree for Node {
    fn children(&self) -> &[Node] {
        &self.children
    }

    fn take_children(&mut self) -> Vec<Node> {
        std::mem::take(&mut self.children)
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        drop_descendants(self);
    }
}

impl Node {
    pub fn add(&mut self, name: &str, value: impl ToString) {
        self.properties.push((name.into(), value.to_string()));
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.properties.iter().filter(move |(found, _)| found == name).map(|(_, value)| value.as_str())
    }

    pub fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.values(name).next()
    }

    /// As a game tree, with each variation on a new line.
    pub fn to_text(&self) -> String {
        let mut text = String::from("(");
        // What is still to write, last first: a bracket, and any node after it.
        let mut pending = vec![(")\n", None), ("", Some(self))];
        while let Some((bracket, node)) = pending.pop() {
            text.push_str(bracket);
            let Some(node) = node else { continue };
            text.push(';');
            for group in node.properties.chunk_by(|one, other| one.0 == other.0) {
                text.push_str(&group[0].0);
                group.iter().for_each(|(_, value)| write_value(value, &mut text));
            }
            match &node.children[..] {
                [only] => pending.push(("", Some(only))),
                children => pending
                    .extend(children.iter().rev().flat_map(|child| [(")", None), ("\n(", Some(child))])),
            }
        }
        text
    }
}

fn write_value(value: &str, text: &mut String) {
    let value = value.replace(|symbol: char| symbol.is_control() && symbol != '\n', " ");
    // Escaped, such a bracket is not taken for a sign of damage.
    let open_bracket = swallowed_property(&value).and(value.rfind('['));
    text.push('[');
    for (index, symbol) in value.char_indices() {
        if symbol == '\\' || symbol == ']' || Some(index) == open_bracket {
            text.push('\\');
        }
        text.push(symbol);
    }
    text.push(']');
}

/// The `B[if` that a value ends with if it has lost its own `]`, and took that of the next property.
pub fn swallowed_property(value: &str) -> Option<&str> {
    let (before, inside) = value.rsplit_once('[')?;
    let before = before.trim_end();
    let stem = before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let name = &before[stem.len()..];
    let is_capital = name.ends_with(|last: char| last.is_ascii_uppercase());
    let starts_node = !name.is_empty() && stem.trim_end().ends_with(';');
    ((is_capital || starts_node) && !inside.contains(']')).then(|| &value[stem.len()..])
}

/// The game trees of a text. Whatever stands between them is skipped. An error ends the list.
pub struct Trees<'a> {
    text: &'a str,
    offset: usize,
    parts: Parts,
}

impl Iterator for Trees<'_> {
    type Item = Result<Node, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        self.offset += self.text[self.offset..].find('(')? + 1;
        self.parts = Parts::default();
        Some(self.tree().inspect_err(|_| self.offset = self.text.len()))
    }
}

impl<'a> Trees<'a> {
    pub fn of(text: &'a str) -> Trees<'a> {
        Trees { text, offset: 0, parts: Parts::default() }
    }

    fn fault(&self, cause: RecordError) -> Fault {
        Fault { offset: self.offset, cause }
    }

    fn count_a_part(&mut self) -> Result<(), Fault> {
        self.parts.add(1).map_err(|cause| self.fault(cause))
    }

    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.offset..].trim_start();
        self.offset = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = self.rest().starts_with(symbol);
        self.offset += usize::from(found);
        found
    }

    fn expected(&mut self, what: &'static str) -> Fault {
        let found = self.rest().lines().next().map_or("the end of the text".into(), excerpt);
        self.fault(RecordError::Expected { what, found })
    }

    /// From after its opening bracket to after its closing one.
    fn tree(&mut self) -> Result<Node, Fault> {
        // The nodes from the root to here, and how many of them came before each open bracket.
        let (mut path, mut brackets): (Vec<Node>, Vec<usize>) = (Vec::new(), Vec::new());
        loop {
            brackets.push(path.len());
            while self.eat(';') {
                if path.len() == MAX_DEPTH {
                    return Err(self.fault(RecordError::TooMany {
                        whole: "a line",
                        max: MAX_DEPTH,
                        parts: "nodes",
                    }));
                }
                path.push(self.node()?);
            }
            if brackets.last() == Some(&path.len()) {
                return Err(self.expected("; and a node"));
            }
            while !self.eat('(') {
                if !self.eat(')') {
                    return Err(self.expected("a property, a node or a bracket"));
                }
                let closed = brackets.pop().unwrap_or(0);
                while path.len() > closed
                    && let Some(mut node) = path.pop()
                {
                    node.children.shrink_to_fit();
                    let Some(parent) = path.last_mut() else { return Ok(node) };
                    parent.children.push(node);
                }
            }
        }
    }

    fn node(&mut self) -> Result<Node, Fault> {
        let mut node = Node { properties: Vec::new(), children: Vec::new(), offset: self.offset - 1 };
        self.count_a_part()?;
        while let Some(name) = self.name()? {
            if !self.rest().starts_with('[') {
                return Err(self.expected("[ and a value"));
            }
            while self.eat('[') {
                self.count_a_part()?;
                let value = self.value(&name)?;
                node.properties.push((name.clone(), value));
            }
        }
        node.properties.shrink_to_fit();
        Ok(node)
    }

    fn name(&mut self) -> Result<Option<String>, Fault> {
        let rest = self.rest();
        let length = rest.find(|symbol: char| !symbol.is_ascii_alphanumeric()).unwrap_or(rest.len());
        if length > MAX_NAME_BYTES {
            let cause =
                RecordError::TooMany { whole: "a property's name", max: MAX_NAME_BYTES, parts: "letters" };
            return Err(self.fault(cause));
        }
        self.offset += length;
        let word = &rest[..length];
        if word.contains(|letter: char| letter.is_ascii_uppercase()) {
            // Old files spell names out, as in AddBlack; only the capitals count.
            Ok(Some(word.replace(|letter: char| letter.is_ascii_lowercase(), "")))
        } else {
            Ok((length > 0).then(|| word.to_ascii_uppercase()))
        }
    }

    /// From after its opening bracket to after its closing one.
    fn value(&mut self, name: &str) -> Result<String, Fault> {
        let (start, rest) = (self.offset - 1, &self.text[self.offset..]);
        let (mut value, mut is_escaped) = (String::new(), false);
        for (index, symbol) in rest.char_indices() {
            match (is_escaped, symbol) {
                (false, ']') => {
                    self.offset += index + 1;
                    let Some(swallowed) = swallowed_property(&rest[..index]) else { return Ok(value) };
                    let cause = RecordError::RunsOn(excerpt(swallowed)).in_property(name);
                    return Err(Fault { offset: start, cause });
                }
                // An escaped line break is only there to keep the file's lines short.
                (false, '\\') | (true, '\n') => {}
                _ => value.push(symbol),
            }
            is_escaped = symbol == '\\' && !is_escaped;
        }
        Err(Fault { offset: start, cause: RecordError::Malformed("this value is never closed") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(text: &str) -> Result<String, String> {
        let mut written = String::new();
        for tree in Trees::of(text) {
            written +=
                tree.map_err(|fault| Locator::new(text, 1).place(fault).to_string())?.to_text().trim_end();
        }
        Ok(written)
    }

    #[test]
    fn variations_lists_and_escapes_survive() {
        let text = "(;AB[aa][bb]C[a\\]\\\\ é]\n(;B[cc];W[])\n(;B[dd]))(;)";
        assert_eq!(rewritten(text).unwrap(), text);
        assert_eq!(rewritten("(;C[so\\\nft;B\\[aa])").unwrap(), "(;C[soft;B\\[aa])");
        assert_eq!(
            rewritten("title\r\n( ; AddBlack [aa]\r\n [bb] (; b[cc]))").unwrap(),
            "(;AB[aa][bb];B[cc])"
        );
    }

    #[test]
    fn a_bracket_after_a_control_character_can_be_read_back() {
        let mut node = Node::default();
        node.add("C", "MARK\u{1e}[1");
        assert_eq!(rewritten(&node.to_text()).unwrap(), "(;C[MARK \\[1])");
    }

    #[test]
    fn errors_name_their_place() {
        for (text, error) in [
            ("(;B[aa]\n;C[é];W[bb", "line 2, column 8: this value is never closed"),
            ("(;B)", "line 1, column 4: expected [ and a value, found \")\""),
            ("(;C[a;B[aa])", "column 4: C: its value runs on into \"B[aa\""),
            ("()", "line 1, column 2: expected ; and a node"),
            ("(;B[aa]", "found the end of the text"),
            (&"(;".repeat(100_000), "2000 nodes at most"),
            (&format!("({})", ";".repeat(100_000)), "2000 nodes at most"),
        ] {
            assert!(rewritten(text).unwrap_err().contains(error), "{:?}", rewritten(text));
        }
    }
}
