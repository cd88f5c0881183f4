//! A proof as lines of play, for people and for other programs.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::job::Key;
use crate::base::{Color, Move, Point};
use crate::renju::model::Model;
use crate::renju::proof::{Answers, FullProof, Strategy};
use crate::renju::{Position, Rule, Step};

/// The attack that `strategy` makes here, and its answers unless that ends the game.
fn attack<'s>(position: &Position, strategy: &'s Strategy) -> Option<(Point, Option<&'s Answers>)> {
    match (Model::of(position).five_points(position.turn()).first(), strategy) {
        (Some(&five), _) => Some((five, None)),
        (None, Strategy::Attack(point, answers)) => Some((*point, Some(answers))),
        (None, Strategy::Five) => None,
    }
}

/// The legal replies that have an answer of their own, longest first, and one that stands for the rest.
pub fn replies<'s>(position: &Position, answers: &'s Answers) -> Vec<(Move, &'s Strategy)> {
    let is_legal = |&(mv, _): &(Move, &Strategy)| position.after(mv).is_ok();
    let fives = Model::of(position).five_points(!position.turn());
    if !fives.is_empty() {
        let block =
            fives.first().filter(|_| fives.len() == 1).map(|&block| (Move::Place(block), answers.to(block)));
        return block.into_iter().filter(is_legal).collect();
    }
    let mut replies: Vec<_> = answers
        .listed
        .iter()
        .map(|(point, strategy)| (Move::Place(*point), strategy))
        .filter(is_legal)
        .collect();
    replies.sort_by_key(|(_, strategy)| Reverse(strategy.plies()));
    // Where there is no pass, any move that is not listed will do.
    let is_unlisted = |mv: &Move| answers.listed.iter().all(|(point, _)| Move::Place(*point) != *mv);
    let other = if position.rule() == Rule::Renju {
        Some(Move::Pass)
    } else {
        position.legal_moves().into_iter().find(is_unlisted)
    };
    replies.extend(other.map(|mv| (mv, &answers.otherwise)));
    replies
}

struct Unfolding {
    attacker: Color,
    /// A position that has come before ends its line.
    seen: HashSet<Key>,
    only_longest: bool,
    steps_left: usize,
}

impl Unfolding {
    fn attacks(&mut self, position: &Position, strategy: &Strategy) -> Option<Vec<Step>> {
        self.steps_left = self.steps_left.checked_sub(2)?;
        let is_new = self.seen.insert(Key::of(position, self.attacker));
        let Some((point, answers)) = attack(position, strategy).filter(|_| is_new) else {
            return Some(Vec::new());
        };
        let next = match (position.after(Move::Place(point)), answers) {
            (Ok(next), Some(answers)) => self.defences(&next, answers)?,
            _ => Vec::new(),
        };
        Some(vec![Step { mv: Move::Place(point), next }])
    }

    fn defences(&mut self, position: &Position, answers: &Answers) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        for (mv, strategy) in
            replies(position, answers).into_iter().take(if self.only_longest { 1 } else { usize::MAX })
        {
            steps.push(Step { mv, next: self.attacks(&position.after(mv).ok()?, strategy)? });
        }
        Some(steps)
    }
}

fn unfold(proof: &FullProof, only_longest: bool, most_steps: usize) -> Option<Vec<Step>> {
    let mut unfolding =
        Unfolding { attacker: proof.attacker, seen: HashSet::new(), only_longest, steps_left: most_steps };
    match &proof.strategy {
        Strategy::Attack(_, answers) if proof.position.turn() != proof.attacker => {
            unfolding.defences(&proof.position, answers)
        }
        strategy => unfolding.attacks(&proof.position, strategy),
    }
}

/// The tree of a sound proof, without the replies that are answered like a pass. None if it has over `most` moves.
pub fn steps(proof: &FullProof, most: usize) -> Option<Vec<Step>> {
    unfold(proof, false, most)
}

/// Both sides' moves, up to a five or a four that cannot be answered.
pub fn longest_line(proof: &FullProof) -> Vec<Move> {
    let first = unfold(proof, true, usize::MAX).unwrap_or_default();
    std::iter::successors(first.first(), |step| step.next.first()).map(|step| step.mv).collect()
}
