//! Proofs as SGF trees. `docs/proofs.md` gives the format.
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
use crate::record::tree::{Branch, Notes, PlayedMove, Record};
use crate::renju::{Flaw, Passes, Position, Proof, TreeTooLarge, Variation};

const VERSION_PROPERTY: &str = "PROOF";
const VERSION: &str = "1";
/// The number of moves that lead to the proof's position. Without it, none do.
const START_PROPERTY: &str = "START";
/// The attacker. Without it, the side to move attacks.
const WINNER_PROPERTY: &str = "WINNER";
/// Viewers differ in which of two values they take.
const SINGLE_IN_ROOT: [&str; 7] = ["GM", "SZ", "RU", "PL", VERSION_PROPERTY, START_PROPERTY, WINNER_PROPERTY];
const CHANGES: [&str; 8] = ["B", "W", "AB", "AW", "AE", "PL", "SZ", "RU"];
const PASS_COMMENT: &str = "Or any other move";

#[derive(Debug, thiserror::Error)]
pub enum ProofTreeError {
    #[error(transparent)]
    Unreadable(RecordError),
    #[error(transparent)]
    Flawed(Flaw),
}

/// The tree starts with `lead_in`, the moves from the empty board to the proof's position, or else with a set-up.
pub fn write(proof: &Proof, lead_in: Option<&[Move]>) -> Result<String, TreeTooLarge> {
    let variant = Variant::of_five_in_a_row(&proof.position);
    let mut root = root_node(variant);
    root.add(VERSION_PROPERTY, VERSION);
    if proof.attacker() != proof.position.turn() {
        root.add(WINNER_PROPERTY, proof.attacker().initial());
    }
    let tree = proof.to_tree(Passes::Always)?;
    root.children = match lead_in {
        Some(moves) => {
            root.add(START_PROPERTY, moves.len());
            let tree = moves.iter().rfold(tree, |next, &mv| vec![Variation { mv, next }]);
            nodes(&tree, Color::Black, variant)
        }
        None => {
            add_set_up(&mut root, &game::Position::FiveInARow(proof.position.clone()));
            nodes(&tree, proof.position.turn(), variant)
        }
    };
    Ok(root.to_text())
}

fn nodes(variations: &[Variation], color: Color, variant: Variant) -> Vec<Node> {
    let node = |variation: &Variation| {
        let mut node = move_node(color, variation.mv, variant);
        if variation.mv == Move::Pass {
            node.add("C", PASS_COMMENT);
        }
        node.children = nodes(&variation.next, !color, variant);
        node
    };
    variations.iter().map(node).collect()
}

/// The proof as a game of legal moves that starts with `lead_in`, for the formats that are only viewed.
pub fn as_game(proof: &Proof, lead_in: &[Move]) -> Result<Record, TreeTooLarge> {
    let played = lead_in.iter().map(|&mv| (PlayedMove::unchosen(mv), Notes::default()));
    let branches = Branch::line_before(played, branches(proof.to_tree(Passes::OnlyIfLegal)?));
    Ok(Record::of_branches(Variant::of_five_in_a_row(&proof.position).start(), branches))
}

fn branches(variations: Vec<Variation>) -> Vec<Branch> {
    let branch = |Variation { mv, next }| {
        let comment = if mv == Move::Pass { PASS_COMMENT } else { "" };
        let notes = Notes { comment: comment.into(), ..Notes::default() };
        Branch { played: PlayedMove::unchosen(mv), notes, next: branches(next) }
    };
    variations.into_iter().map(branch).collect()
}

/// The proof of each tree in `text`, not yet checked. `game` is for trees that name no rule.
pub fn read(text: &str, game: Game) -> impl Iterator<Item = Result<Proof, ProofTreeError>> {
    let mut locator = Locator::new(text, 1);
    Trees::of(text).map(move |root| {
        let parts = root.and_then(|root| parts(&root, game));
        let (position, attacker, tree) =
            parts.map_err(|fault| ProofTreeError::Unreadable(locator.place(fault)))?;
        Proof::from_tree(position, attacker, &tree).map_err(ProofTreeError::Flawed)
    })
}

/// The proof's position, its attacker, and the moves from there on.
fn parts(root: &Node, game: Game) -> Result<(Position, Color, Vec<Variation>), Fault> {
    let in_root = |cause| Fault { offset: root.offset, cause };
    let mut position = position(root, game).map_err(in_root)?;
    let mut tree = variations(root, position.turn(), Variant::of_five_in_a_row(&position))?;
    let bad_start = || {
        in_root(
            RecordError::Malformed("it must count moves before any variation").in_property(START_PROPERTY),
        )
    };
    let lead_in: usize = root.value(START_PROPERTY).map_or(Ok(0), str::parse).map_err(|_| bad_start())?;
    for _ in 0..lead_in {
        let [Variation { mv, next }] = tree.try_into().map_err(|_| bad_start())?;
        position = position.after(mv).map_err(|cause| in_root(RecordError::Illegal(mv, cause)))?;
        tree = next;
    }
    let attacker = root.value(WINNER_PROPERTY).map_or(Some(position.turn()), Color::from_name);
    let bad_winner = || in_root(RecordError::Malformed("it must be B or W").in_property(WINNER_PROPERTY));
    Ok((position, attacker.ok_or_else(bad_winner)?, tree))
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
    let turn = match root.value("PL") {
        Some(name) => Color::from_name(name),
        None => root.children.first().and_then(mover),
    };
    let turn = turn.ok_or(RecordError::Malformed("PL[B] or PL[W] must name the side to move"))?;
    Ok(Position::from_stones(rule, variant.size(), stones, turn))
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

fn variations(parent: &Node, color: Color, variant: Variant) -> Result<Vec<Variation>, Fault> {
    let variation = |node: &Node| {
        let mv = only_move(node, color, variant).map_err(|cause| Fault { offset: node.offset, cause })?;
        Ok(Variation { mv, next: variations(node, !color, variant)? })
    };
    parent.children.iter().map(variation).collect()
}
