//! Reading a library, by way of the SGF tree that says the same.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};

use super::layout::{
    HAS_COMMENT, HAS_LABEL, HAS_OLD_COMMENT, HAS_SIBLING, HEADER_BYTES, IS_EXTENDED, IS_LEAF, IS_MARKED,
    IS_NO_MOVE, MAGIC, SIZE, TITLE_END, move_of,
};
use crate::base::Color;
use crate::game::{Game, Variant};
use crate::record::decode::{MAX_PIECE_BYTES, detect, too_long};
use crate::record::error::RecordError;
use crate::record::sgf::{self, Node, Parts};
use crate::record::sink::{Notice, Sink};

const CENTRE: u8 = 0x78;
/// Every point with a pass after it.
const MAX_DEPTH: usize = 2 * 15 * 15;

/// The oldest files have no header, and are told by their first move and a leaf that is no letter.
pub fn recognises(head: &[u8]) -> bool {
    const LEAF_OR_NEWER_FLAGS: u8 = IS_LEAF | 0x07;
    let starts_at_centre = matches!(head, [CENTRE, flags, ..] if flags & LEAF_OR_NEWER_FLAGS == 0);
    let has_leaf = || head.iter().skip(1).step_by(2).any(|flags| flags & LEAF_OR_NEWER_FLAGS == IS_LEAF);
    head.starts_with(MAGIC) || (starts_at_centre && head.contains(&0) && has_leaf())
}

struct Parser<'a> {
    rest: &'a [u8],
    encoding: &'static Encoding,
    /// All the text so far, to detect its encoding from.
    texts: Vec<u8>,
    parts: Parts,
    /// A flag promised a node after the last.
    ends_early: bool,
}

/// Old comments are in the Swedish form of ASCII.
fn old_character(byte: u8) -> char {
    match char::from(byte & 0x7f) {
        '}' => 'å',
        '{' => 'ä',
        '|' => 'ö',
        ']' => 'Å',
        '[' => 'Ä',
        '\\' => 'Ö',
        other => other,
    }
}

fn with_plain_lines(text: &str) -> String {
    text.replace(TITLE_END, "\n").replace("\r\n", "\n").trim().into()
}

impl Parser<'_> {
    /// Mail and editors add a line end.
    fn is_at_end(&self) -> bool {
        self.rest.len() <= 2 && self.rest.iter().all(|byte| b"\r\n\x1a".contains(byte))
    }

    fn pair(&mut self) -> Result<[u8; 2], RecordError> {
        let (pair, rest) =
            self.rest.split_first_chunk().ok_or(RecordError::Malformed("the library is cut short"))?;
        self.rest = rest;
        Ok(*pair)
    }

    /// The bytes up to and with the first that `is_last`. Texts are padded to whole pairs.
    fn bytes_until(&mut self, is_last: impl Fn(u8) -> bool) -> Result<Vec<u8>, RecordError> {
        let mut bytes = Vec::new();
        loop {
            for byte in self.pair()? {
                bytes.push(byte);
                if is_last(byte) {
                    return Ok(bytes);
                }
            }
        }
    }

    fn text(&mut self) -> Result<String, RecordError> {
        let mut bytes = self.bytes_until(|byte| byte == 0)?;
        bytes.pop();
        self.texts.extend(bytes.iter().chain(b" "));
        Ok(with_plain_lines(&self.encoding.decode(&bytes).0))
    }

    /// Its last character has the high bit set.
    fn old_text(&mut self) -> Result<String, RecordError> {
        let text: String =
            self.bytes_until(|byte| !byte.is_ascii())?.into_iter().map(old_character).collect();
        Ok(with_plain_lines(&text))
    }

    /// A node without its children, its flags, and whether it is a move.
    fn node(&mut self, mover: Color, is_first: bool) -> Result<(Node, u8, bool), RecordError> {
        let ([code, flags], mut node) = (self.pair()?, Node::default());
        let mv = move_of(code).ok_or_else(|| RecordError::NoPoint(format!("the code {code}")))?;
        let point = sgf::coordinates(mv, Variant::usual(Game::RENJU));
        let extension = if flags & IS_EXTENDED == 0 { 0 } else { self.pair()?[1] };
        let is_root = is_first && code == 0;
        let is_move = flags & IS_NO_MOVE == 0 && !is_root;
        if is_move {
            node.add(&mover.initial().to_string(), &point);
        }
        if flags & IS_MARKED != 0 && code != 0 {
            node.add("MA", &point);
        }
        if flags & HAS_OLD_COMMENT != 0 {
            node.add("C", self.old_text()?);
        } else if flags & HAS_COMMENT != 0 {
            node.add("C", self.text()?);
        }
        if extension & HAS_LABEL != 0 {
            let label = self.text()?;
            if is_move || code == 0 {
                node.add("N", label)
            } else {
                node.add("LB", format!("{point}:{label}"))
            }
        }
        node.properties.shrink_to_fit();
        self.parts.add(1 + node.properties.len())?;
        Ok((node, flags, is_move))
    }

    /// RenLib saves one branch with the flags that it had in the whole tree, so the end of the file ends the
    /// tree, whatever they promise.
    fn tree(&mut self) -> Result<Node, RecordError> {
        let mut root = Node::default();
        // The nodes whose children are still to come, each with its flags and the next mover.
        let mut path: Vec<(Node, u8, Color)> = Vec::new();
        while !self.is_at_end() {
            if path.len() > MAX_DEPTH {
                return Err(RecordError::Malformed("a line has more moves than the board can hold"));
            }
            let mover = path.last().map_or(Color::Black, |&(_, _, mover)| mover);
            let (node, flags, is_move) = self.node(mover, path.is_empty())?;
            path.push((node, flags, if is_move { !mover } else { mover }));
            if flags & IS_LEAF == 0 {
                continue;
            }
            loop {
                match close_last(&mut path, &mut root) {
                    Some(flags) if flags & HAS_SIBLING != 0 => break,
                    Some(_) => {}
                    None => return Ok(root),
                }
            }
        }
        self.ends_early = true;
        while close_last(&mut path, &mut root).is_some() {}
        Ok(root)
    }
}

/// Gives the last node of `path` to its parent, and returns its flags.
fn close_last(path: &mut Vec<(Node, u8, Color)>, root: &mut Node) -> Option<u8> {
    let (mut node, flags, _) = path.pop()?;
    node.children.shrink_to_fit();
    path.last_mut().map_or(root, |(parent, ..)| parent).children.push(node);
    Some(flags)
}

struct Parsed {
    root: Node,
    texts: Vec<u8>,
    ends_early: bool,
}

fn parse(bytes: &[u8], encoding: &'static Encoding) -> Result<Parsed, RecordError> {
    let header_bytes = if bytes.starts_with(MAGIC) { HEADER_BYTES } else { 0 };
    let rest = bytes.get(header_bytes..).ok_or(RecordError::Malformed("the library is cut short"))?;
    let mut parser = Parser { rest, encoding, texts: Vec::new(), parts: Parts::default(), ends_early: false };
    let root = match parser.tree() {
        Ok(_) if !parser.is_at_end() => Err(RecordError::Malformed("there is data after the tree")),
        root => root,
    };
    let mut root =
        root.map_err(|cause| RecordError::AtByte(bytes.len() - parser.rest.len(), Box::new(cause)))?;
    root.add("SZ", SIZE);
    Ok(Parsed { root, texts: parser.texts, ends_early: parser.ends_early })
}

pub fn read(source: impl Read, sink: &mut Sink) -> Result<(), RecordError> {
    let mut bytes = Vec::new();
    if source.take(MAX_PIECE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_PIECE_BYTES {
        return Err(too_long());
    }
    let mut parsed = parse(&bytes, sink.hints.encoding.unwrap_or(UTF_8))?;
    let encoding = sink.hints.encoding.unwrap_or_else(|| detect(&parsed.texts, true));
    if sink.hints.encoding.is_none() && encoding != UTF_8 {
        sink.notice(Notice::GuessedEncoding(encoding));
        // Two trees at once would double the memory.
        drop(parsed);
        parsed = parse(&bytes, encoding)?;
    }
    if parsed.ends_early {
        sink.notice(Notice::UnfinishedLibrary);
    }
    sgf::read_tree(&parsed.root, None, "", sink);
    Ok(())
}
