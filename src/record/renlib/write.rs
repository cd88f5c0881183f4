//! Merging games into one tree, and writing it as version 3.4 with text in UTF-8.

use std::collections::HashSet;

use super::layout::{
    HAS_COMMENT, HAS_LABEL, HAS_SIBLING, HEADER_BYTES, IS_EXTENDED, IS_LEAF, IS_MARKED, IS_NO_MOVE, MAGIC,
    SIZE, TITLE_END, code_of,
};
use crate::base::Move;
use crate::game::{Game, Variant};
use crate::record::error::Unwritable;
use crate::record::sgf::read_coordinates;
use crate::record::tree::{Notes, Record, append_line};

const VERSION: [u8; 2] = [3, 4];
const ROOT: usize = 0;

#[derive(Default)]
struct Node {
    code: u8,
    /// Otherwise it is the root, or only a label or a mark on a point.
    is_move: bool,
    is_marked: bool,
    comment: String,
    label: String,
    children: Vec<usize>,
}

pub struct Library {
    nodes: Vec<Node>,
    /// Each node's comments so far. Games that share a move often share its comment too.
    comments: HashSet<(usize, String)>,
}

impl Default for Library {
    fn default() -> Library {
        Library { nodes: vec![Node::default()], comments: HashSet::new() }
    }
}

/// The point of SGF's `LB[hh:A]` or `MA[hh]`, and any label.
fn on_a_point<'a>(name: &str, value: &'a str) -> Option<(Move, Option<&'a str>)> {
    let (point, label) = match name {
        "LB" => value.split_once(':').map(|(point, label)| (point, Some(label)))?,
        "MA" => (value, None),
        _ => return None,
    };
    let mv = read_coordinates(point, Variant::usual(Game::RENJU)).ok()?;
    (mv != Move::Pass).then_some((mv, label))
}

/// Whether one of a record's SGF properties is written.
pub fn holds_property(name: &str, value: &str) -> bool {
    on_a_point(name, value).is_some()
}

impl Library {
    pub fn add(&mut self, record: &Record) -> Result<(), Unwritable> {
        let variant = record.variant();
        if variant.game() == Game::Othello || variant.size() != SIZE || !record.has_usual_start() {
            return Err(Unwritable::RenLibBoard);
        }
        self.merge(record);
        Ok(())
    }

    /// RenLib has one child for each point, be it a move or a label.
    fn child(&mut self, parent: usize, mv: Move) -> usize {
        let code = code_of(mv);
        if let Some(&known) =
            self.nodes[parent].children.iter().find(|&&child| self.nodes[child].code == code)
        {
            return known;
        }
        let new = self.nodes.len();
        self.nodes.push(Node { code, ..Node::default() });
        self.nodes[parent].children.push(new);
        new
    }

    fn merge(&mut self, record: &Record) {
        let mut pending = vec![(ROOT, &record.notes, &record.branches)];
        let mut merged = Vec::new();
        while let Some((node, notes, next)) = pending.pop() {
            self.add_comment(node, &notes.comment);
            self.add_label(node, &notes.label);
            let first_child = pending.len();
            for branch in next {
                let child = self.child(node, branch.played.mv);
                self.nodes[child].is_move = true;
                pending.push((child, &branch.notes, &branch.next));
            }
            pending[first_child..].reverse();
            merged.push((node, notes));
        }
        // They come last, so that a move's own label outranks one on its point.
        for (node, notes) in merged {
            self.add_marks(node, notes);
        }
    }

    fn add_marks(&mut self, node: usize, notes: &Notes) {
        for (mv, label) in notes.other.iter().filter_map(|(name, value)| on_a_point(name, value)) {
            let is_own_mark = label.is_none() && code_of(mv) == self.nodes[node].code;
            let target = if is_own_mark { node } else { self.child(node, mv) };
            match label {
                Some(label) => self.add_label(target, label),
                None => self.nodes[target].is_marked = true,
            }
        }
    }

    fn add_comment(&mut self, node: usize, comment: &str) {
        if !comment.is_empty() && self.comments.insert((node, comment.into())) {
            append_line(&mut self.nodes[node].comment, comment);
        }
    }

    /// There is room for one label, so another becomes a comment.
    fn add_label(&mut self, node: usize, label: &str) {
        if self.nodes[node].label.is_empty() {
            self.nodes[node].label = label.into();
        } else if self.nodes[node].label != label {
            self.add_comment(node, label);
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &VERSION].concat();
        bytes.resize(HEADER_BYTES, u8::MAX);
        let mut pending = vec![(ROOT, false)];
        while let Some((index, has_sibling)) = pending.pop() {
            self.write_node(index, has_sibling, &mut bytes);
            let last_first = self.nodes[index].children.iter().rev().enumerate();
            pending.extend(last_first.map(|(later_siblings, &child)| (child, later_siblings > 0)));
        }
        bytes
    }

    fn write_node(&self, index: usize, has_sibling: bool, bytes: &mut Vec<u8>) {
        let node = &self.nodes[index];
        let flag = |flag: u8, is_set: bool| if is_set { flag } else { 0 };
        let flags = flag(HAS_SIBLING, has_sibling)
            | flag(IS_LEAF, node.children.is_empty())
            | flag(IS_MARKED, node.is_marked)
            | flag(HAS_COMMENT, !node.comment.is_empty())
            | flag(IS_NO_MOVE, !node.is_move && index != ROOT)
            | flag(IS_EXTENDED, !node.label.is_empty());
        bytes.extend([node.code, flags]);
        if !node.label.is_empty() {
            bytes.extend([0, HAS_LABEL]);
        }
        write_text(&node.comment, bytes);
        write_text(&node.label, bytes);
    }
}

/// With one or two zeros after it, which fill the last pair.
fn write_text(text: &str, bytes: &mut Vec<u8>) {
    if !text.is_empty() {
        bytes.extend(text.replacen('\n', TITLE_END, 1).replace('\n', "\r\n").replace('\0', " ").bytes());
        bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
    }
}
