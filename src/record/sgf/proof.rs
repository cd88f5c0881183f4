//! Proof trees as SGF. `docs/proofs.md` gives the format.
//!
//! Reading is strict: what is verified must be the position and the moves that any viewer shows.

use super::board::read_size;
use super::points::{read_coordinates, read_points};
use super::tree::{Fault, Locator, Node, Trees};
use super::walk::SET_UP;
use super::write::{add_set_up, move_node, root_node};
use crate::base::{Color, Move, Point, excerpt};
use crate::game::{self, Game, Variant};
use crate::record::error::RecordError;
use crate::renju::{Position, ProofTree, Step};

const VERSION_PROPERTY: &str = "PROOF";
const VERSION: &str = "1";
/// Viewers differ in which of two values they take.
const SINGLE_IN_ROOT: [&str; 5] = ["GM", "SZ", "RU", "PL", VERSION_PROPERTY];
const CHANGES: [&str; 8] = ["B", "W", "AB", "AW", "AE", "PL", "SZ", "RU"];

pub fn write(tree: &ProofTree) -> String {
    let (variant, attacker) = (Variant::of_five_in_a_row(&tree.position), tree.position.turn());
    let mut root = root_node(variant);
    root.add(VERSION_PROPERTY, VERSION);
    add_set_up(&mut root, &game::Position::FiveInARow(tree.position.clone()));
    root.children = nodes(&tree.attacks, attacker, variant);
    root.to_text()
}

fn nodes(steps: &[Step], color: Color, variant: Variant) -> Vec<Node> {
    let node = |step: &Step| {
        let mut node = move_node(color, step.mv, variant);
        if step.mv == Move::Pass {
            node.add("C", "Or any other move");
        }
        node.children = nodes(&step.next, !color, variant);
        node
    };
    steps.iter().map(node).collect()
}

/// Each tree of `text`. `game` is for those that name no rule.
pub fn read(text: &str, game: Game) -> impl Iterator<Item = Result<ProofTree, RecordError>> {
    let mut locator = Locator::new(text, 1);
    Trees::of(text)
        .map(move |root| root.and_then(|root| proof(&root, game)).map_err(|fault| locator.place(fault)))
}

fn proof(root: &Node, game: Game) -> Result<ProofTree, Fault> {
    let position = position(root, game).map_err(|cause| Fault { offset: root.offset, cause })?;
    let attacks = steps(root, position.turn(), Variant::of_five_in_a_row(&position))?;
    Ok(ProofTree { position, attacks })
}

fn mover(node: &Node) -> Option<Color> {
    Color::BOTH.into_iter().find(|color| node.value(&color.initial().to_string()).is_some())
}

fn position(root: &Node, game: Game) -> Result<Position, RecordError> {
    if let Some(name) = SINGLE_IN_ROOT.into_iter().find(|name| root.values(name).count() > 1) {
        return Err(RecordError::Malformed("it is given twice").in_property(name));
    }
    if let Some(version) = root.value(VERSION_PROPERTY).filter(|&version| version != VERSION) {
        return Err(RecordError::NewerProof(excerpt(version)));
    }
    let game = root.value("RU").map_or(Ok(game), str::parse)?;
    let variant = Variant::new(game, root.value("SZ").map(read_size).transpose()?)?;
    let says_othello = root.value("GM").map(str::trim) == Some("2");
    let Some(rule) = variant.rule().filter(|_| !says_othello) else {
        return Err(RecordError::Malformed("only five in a row has proof trees"));
    };
    if mover(root).is_some() {
        return Err(RecordError::Malformed("the root may hold no move"));
    }
    let stones = stones(root, variant)?;
    let attacker = match root.value("PL") {
        Some(name) => Color::from_name(name),
        None => root.children.first().and_then(mover),
    };
    let attacker = attacker.ok_or(RecordError::Malformed("PL[B] or PL[W] must name the attacker"))?;
    Ok(Position::from_stones(rule, variant.size(), stones, attacker))
}

/// SGF gives a node's properties no order, so none may undo another.
fn stones(root: &Node, variant: Variant) -> Result<Vec<(Point, Color)>, RecordError> {
    let (mut stones, mut erased) = (Vec::new(), Vec::new());
    for (name, color) in SET_UP {
        for value in root.values(name) {
            for point in read_points(value, variant)? {
                if stones.iter().any(|&(taken, _)| taken == point) || erased.contains(&point) {
                    return Err(RecordError::SetUpTwice(point));
                }
                match color {
                    Some(color) => stones.push((point, color)),
                    None => erased.push(point),
                }
            }
        }
    }
    Ok(stones)
}

fn only_move(node: &Node, color: Color, variant: Variant) -> Result<Move, RecordError> {
    let mut changes = node.properties.iter().filter(|(name, _)| CHANGES.contains(&name.as_str()));
    match (changes.next(), changes.next()) {
        (Some((name, value)), None) if Color::from_name(name) == Some(color) => {
            read_coordinates(value, variant)
        }
        _ => Err(RecordError::NoProofStep(color)),
    }
}

fn steps(parent: &Node, color: Color, variant: Variant) -> Result<Vec<Step>, Fault> {
    let step = |node: &Node| {
        let mv = only_move(node, color, variant).map_err(|cause| Fault { offset: node.offset, cause })?;
        Ok(Step { mv, next: steps(node, !color, variant)? })
    };
    parent.children.iter().map(step).collect()
}
