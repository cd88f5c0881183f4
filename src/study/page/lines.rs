//! Lines and proofs with Black's foul points after each move, which the page cannot work out for itself.

use std::collections::HashMap;

use serde::Serialize;

use crate::base::{Move, Point};
use crate::game::Position;
use crate::renju::Variation;

/// Of a larger proof, only the main line is shown.
const MAX_PROOF_MOVES: usize = 3000;

/// A move of a proof.
#[derive(Serialize)]
pub struct Step {
    #[serde(rename = "move")]
    mv: Move,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fouls: Vec<Move>,
    /// The steps that may follow, as places in the same list.
    next: Vec<usize>,
}

/// The board from the top left.
pub fn cells(position: &Position) -> String {
    let variant = position.variant();
    let points = Point::all(variant.size()).map(|point| Point::new(point.x, variant.row_from_top(point.y)));
    points.map(|point| position.symbol(point)).collect()
}

pub fn fouls(position: &Position) -> Vec<Move> {
    let points = if position.outcome().is_none() { position.fouls() } else { Vec::new() };
    points.into_iter().map(Move::Place).collect()
}

/// A proof's pass stands for any other move, even where the rules have none.
fn after(position: &Position, mv: Move) -> Position {
    position.after_even_a_foul(mv).unwrap_or_else(|_| position.with_setup(&[], !position.turn()))
}

/// The foul points after each move of `line`.
pub fn fouls_along(start: &Position, line: &[Move]) -> Vec<Vec<Move>> {
    let mut position = start.clone();
    let mut all = Vec::new();
    for &mv in line {
        position = after(&position, mv);
        all.push(fouls(&position));
    }
    all
}

fn count_moves(variation: &Variation) -> usize {
    1 + variation.next.iter().map(count_moves).sum::<usize>()
}

#[derive(Default)]
struct ProofWriter {
    steps: Vec<Step>,
    /// By the cells of a position after a defence: the attack that an earlier line has there.
    attacks: HashMap<String, Vec<usize>>,
}

impl ProofWriter {
    /// Adds a move and all that follows it, and returns its place.
    fn add(&mut self, before: &Position, variation: &Variation, is_defence: bool) -> usize {
        let position = after(before, variation.mv);
        let place = self.steps.len();
        self.steps.push(Step { mv: variation.mv, fouls: fouls(&position), next: Vec::new() });
        let mut next: Vec<usize> =
            variation.next.iter().map(|later| self.add(&position, later, !is_defence)).collect();
        if is_defence {
            // A tree stops at a position that an earlier line has won. The page goes on along that line.
            let earlier = self.attacks.entry(cells(&position)).or_insert_with(|| next.clone());
            if next.is_empty() {
                next.clone_from(earlier);
            }
        }
        self.steps[place].next = next;
        place
    }
}

/// The winning move first. Every line ends on a move of the winner. None if the proof is too large.
pub fn proof_steps(position: &Position, proof: &Variation) -> Option<Vec<Step>> {
    if count_moves(proof) > MAX_PROOF_MOVES {
        return None;
    }
    let mut writer = ProofWriter::default();
    writer.add(position, proof, false);
    Some(writer.steps)
}
