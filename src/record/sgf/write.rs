//! From records to SGF trees.

use super::info::add_info;
use super::points::coordinates;
use super::timing::timing_text;
use super::tree::Node;
use crate::base::{Color, Move, Point};
use crate::game::{Game, Position, Variant};
use crate::record::traverse::rebuild;
use crate::record::tree::{Notes, Record, append_line};

pub fn root_node(variant: Variant) -> Node {
    let mut root = Node::default();
    root.add("FF", 4);
    root.add("GM", if variant.game() == Game::Othello { 2 } else { 4 });
    root.add("CA", "UTF-8");
    root.add("AP", concat!("monoku:", env!("CARGO_PKG_VERSION")));
    root.add("SZ", variant.size());
    root.add("RU", variant.game().name());
    root
}

pub fn move_node(color: Color, mv: Move, variant: Variant) -> Node {
    let mut node = Node::default();
    node.add(&color.initial().to_string(), coordinates(mv, variant));
    node
}

pub fn add_set_up(node: &mut Node, position: &Position) {
    let variant = position.variant();
    for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
        for point in Point::all(variant.size()).filter(|&point| position.piece(point) == Some(color)) {
            node.add(name, coordinates(Move::Place(point), variant));
        }
    }
    node.add("PL", position.turn().initial());
}

fn add_notes(node: &mut Node, timing: Option<String>, notes: &Notes) {
    let mut comment = timing.unwrap_or_default();
    append_line(&mut comment, &notes.comment);
    if !notes.label.is_empty() {
        node.add("N", &notes.label);
    }
    if !comment.is_empty() {
        node.add("C", comment);
    }
    // A node may name a property only once, so its values must stand together.
    let mut others = notes.other.clone();
    others.sort_by(|one, other| one.0.cmp(&other.0));
    node.properties.extend(others);
}

/// One game tree: one line, unless it has variations or long comments.
pub fn write(record: &Record) -> String {
    let variant = record.variant();
    let mut root = root_node(variant);
    add_info(&mut root, record);
    for point in variant.blocked() {
        root.add("BLOCKED", coordinates(Move::Place(point), variant));
    }
    if !record.has_usual_start() {
        add_set_up(&mut root, &record.start);
    }
    add_notes(&mut root, None, &record.notes);
    root.children = rebuild(&record.branches, |branch, depth, children| {
        let mover = if depth % 2 == 0 { record.start.turn() } else { !record.start.turn() };
        let mut node = move_node(mover, branch.played.mv, variant);
        add_notes(&mut node, timing_text(&branch.played), &branch.notes);
        node.children = children;
        node
    });
    root.to_text()
}
