//! A record as plain data, for a client that walks and edits the tree itself.
//!
//! The nodes are in one list, so that no depth of tree is too great for a JSON parser.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::date::iso_date;
use super::ending::Ending;
use super::tree::{Branch, Notes, PlayedMove, Record, Tags};
use crate::base::{IllegalMove, Move, ParseError, Scanner, split_word};
use crate::game::{Position, Variant};
use crate::renju::{Decision, Notation, OpeningRule};
use crate::search::Clock;

#[derive(Serialize, Deserialize)]
pub struct FlatRecord {
    #[serde(flatten)]
    variant: Variant,
    /// Position text. It is empty for the usual start.
    #[serde(default)]
    start: String,
    #[serde(default)]
    black: String,
    #[serde(default)]
    white: String,
    #[serde(default)]
    event: String,
    #[serde(default)]
    date: String,
    /// Only a stated result, so that the board's own still counts after an edit.
    #[serde(default)]
    result: String,
    #[serde(default)]
    opening: Option<FlatOpening>,
    #[serde(skip_deserializing)]
    iso_date: Option<String>,
    #[serde(skip_deserializing)]
    ending: Option<Ending>,
    #[serde(default, skip_serializing_if = "is_default")]
    extra: OtherFacts,
    /// The root is first. Each other node comes after its parent, and a first child is the main line.
    nodes: Vec<FlatNode>,
}

#[derive(Serialize, Deserialize)]
struct FlatOpening {
    rule: OpeningRule,
    decisions: Vec<String>,
}

/// What a client only hands back.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct OtherFacts {
    name: String,
    reason: String,
    remarks: String,
    /// Unless it is a rule with its decisions.
    opening: String,
    clocks: [Clock; 2],
    grace: [Duration; 2],
}

#[derive(Serialize, Deserialize)]
struct FlatNode {
    /// The root has -1.
    parent: isize,
    #[serde(rename = "move", default, skip_serializing_if = "is_default")]
    mv: Option<Move>,
    #[serde(default, skip_serializing_if = "is_default")]
    comment: String,
    #[serde(default, skip_serializing_if = "is_default")]
    label: String,
    #[serde(default, skip_serializing_if = "is_default")]
    extra: OtherNotes,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct OtherNotes {
    #[serde(skip_serializing_if = "is_default")]
    micros: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    properties: Vec<(String, String)>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, thiserror::Error)]
pub enum BadTree {
    #[error("start, {0}")]
    Start(#[from] ParseError),
    #[error("node 0 must be the root, with the parent -1 and no move")]
    NoRoot,
    #[error("node {0} needs a move, and a parent that comes before it")]
    Loose(usize),
    #[error("node {0}: {1} {2}")]
    Illegal(usize, Move, IllegalMove),
    #[error("node {0} has a property whose name is not in capital letters")]
    Property(usize),
}

impl FlatOpening {
    fn parse(text: &str) -> Option<FlatOpening> {
        let (rule, rest) = split_word(text);
        let (mut scanner, mut decisions) = (Scanner::new(rest.trim_end()), Vec::new());
        while scanner.peek().is_some() {
            decisions.push(Decision::read(&mut scanner, Notation::USUAL).ok()?.to_string());
        }
        Some(FlatOpening { rule: rule.parse().ok()?, decisions })
    }

    fn text(&self) -> String {
        format!("{} {}", self.rule, self.decisions.join(" ")).trim_end().into()
    }
}

impl FlatNode {
    fn new(parent: isize, played: Option<PlayedMove>, notes: &Notes) -> FlatNode {
        let Notes { comment, label, other } = notes.clone();
        let (micros, score) = played.map_or((None, None), |played| (played.micros, played.score));
        let extra = OtherNotes { micros, score, properties: other };
        FlatNode { parent, mv: played.map(|played| played.mv), comment, label, extra }
    }

    fn into_notes(self) -> Notes {
        Notes { comment: self.comment, label: self.label, other: self.extra.properties }
    }
}

fn flat_nodes(record: &Record) -> Vec<FlatNode> {
    let mut nodes = vec![FlatNode::new(-1, None, &record.notes)];
    let mut pending: Vec<(isize, &Branch)> = record.branches.iter().rev().map(|branch| (0, branch)).collect();
    while let Some((parent, branch)) = pending.pop() {
        let index = nodes.len().cast_signed();
        nodes.push(FlatNode::new(parent, Some(branch.played), &branch.notes));
        pending.extend(branch.next.iter().rev().map(|next| (index, next)));
    }
    nodes
}

/// For each node, its children with their moves.
fn children_of(nodes: &[FlatNode]) -> Result<Vec<Vec<(usize, Move)>>, BadTree> {
    if !matches!(nodes.first(), Some(FlatNode { parent: -1, mv: None, .. })) {
        return Err(BadTree::NoRoot);
    }
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let parent = usize::try_from(node.parent).ok().filter(|&parent| parent < index);
        let (parent, mv) = parent.zip(node.mv).ok_or(BadTree::Loose(index))?;
        children[parent].push((index, mv));
    }
    Ok(children)
}

fn check_nodes(start: &Position, nodes: &[FlatNode]) -> Result<(), BadTree> {
    let children = children_of(nodes)?;
    let mut line = vec![(start.clone(), children[0].iter())];
    while let Some((position, rest)) = line.last_mut() {
        let Some(&(index, mv)) = rest.next() else {
            line.pop();
            continue;
        };
        let next = position.after_even_a_foul(mv).map_err(|cause| BadTree::Illegal(index, mv, cause))?;
        line.push((next, children[index].iter()));
    }
    // A writer escapes a property's value, but not its name.
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|letter| letter.is_ascii_uppercase());
    let has_bad_name = |node: &FlatNode| node.extra.properties.iter().any(|(name, _)| !is_name(name));
    nodes.iter().position(has_bad_name).map_or(Ok(()), |index| Err(BadTree::Property(index)))
}

/// The root's notes and branches. The nodes must have been checked.
fn into_tree(mut nodes: Vec<FlatNode>) -> (Notes, Vec<Branch>) {
    let mut branches = vec![Vec::new(); nodes.len()];
    // From the last node back, so that each node's children are ready before it, in reverse order.
    loop {
        let (node, mut next) = nodes.pop().zip(branches.pop()).expect("there is a root");
        next.reverse();
        let Some(mv) = node.mv else { return (node.into_notes(), next) };
        let played = PlayedMove { mv, micros: node.extra.micros, score: node.extra.score };
        let parent = node.parent.cast_unsigned();
        branches[parent].push(Branch { played, notes: node.into_notes(), next });
    }
}

impl FlatRecord {
    pub fn of(record: &Record) -> FlatRecord {
        let Tags { players: [black, white], name, event, date, ending, reason, remarks, clocks, opening } =
            record.tags.clone();
        let has_stated_result = ending.is_some() || !record.written_result.is_empty();
        let decisions = FlatOpening::parse(&opening);
        let opening = if decisions.is_some() { String::new() } else { opening };
        FlatRecord {
            variant: record.variant(),
            start: record.start.set_up_text(),
            black,
            white,
            event,
            iso_date: iso_date(&date).map(|date| date.text),
            date,
            result: if has_stated_result { record.result_text() } else { String::new() },
            ending: record.ending(),
            opening: decisions,
            extra: OtherFacts { name, reason, remarks, opening, clocks, grace: record.grace },
            nodes: flat_nodes(record),
        }
    }

    pub fn into_record(self) -> Result<Record, BadTree> {
        let start = self.variant.parse(&self.start)?;
        check_nodes(&start, &self.nodes)?;
        let (notes, branches) = into_tree(self.nodes);
        let OtherFacts { name, reason, remarks, opening, clocks, grace } = self.extra;
        let tags = Tags {
            players: [self.black, self.white],
            name,
            event: self.event,
            date: self.date,
            ending: None,
            reason,
            remarks,
            clocks,
            opening: self.opening.map_or(opening, |decisions| decisions.text()),
        };
        let mut record = Record { tags, grace, notes, ..Record::of_branches(start, branches) };
        record.set_result(&self.result);
        Ok(record)
    }
}
