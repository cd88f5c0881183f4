//! A full proof's attacks, as proven wins in a book.

use std::collections::HashSet;

use super::edit::Edit;
use super::entry::{Entry, Verdict};
use super::error::BookError;
use super::key::Key;
use crate::base::{Move, Score};
use crate::game::Position;
use crate::renju::{self, Answers, FullProof, Strategy};
use crate::search::{Proof, StopSignal};

/// Adds the attacks that lead to quiet moves, and those moves. The rest of the proof is soon found again.
pub fn add_proof(edit: &mut Edit, proof: &FullProof) -> Result<(), BookError> {
    renju::check(proof, &StopSignal::default())
        .map_err(|flaw| BookError::Storage(format!("it is no proof: {flaw}")))?;
    let mut adder = Adder { edit, seen: HashSet::new() };
    let position = &proof.position;
    match &proof.strategy {
        Strategy::Attack(_, answers) if position.turn() != proof.attacker => adder.defend(position, answers),
        strategy => adder.attack(position, strategy),
    }
}

struct Adder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    seen: HashSet<Key>,
}

impl Adder<'_, '_> {
    fn attack(&mut self, position: &renju::Position, strategy: &Strategy) -> Result<(), BookError> {
        let Strategy::Attack(point, answers) = strategy else { return Ok(()) };
        // The checker stops at a five that comes early, and vouches for nothing after it.
        let has_five = || {
            position
                .legal_moves()
                .into_iter()
                .any(|mv| position.after(mv).is_ok_and(|next| next.outcome().is_some()))
        };
        match position.after(Move::Place(*point)) {
            Ok(next) if strategy.has_quiet_move() && !has_five() => self.defend(&next, answers),
            _ => Ok(()),
        }
    }

    fn defend(&mut self, position: &renju::Position, answers: &Answers) -> Result<(), BookError> {
        let stored = Position::FiveInARow(position.clone());
        if !self.seen.insert(Key::of(&stored)) {
            return Ok(());
        }
        let lost = Verdict { score: Score::loss_in(answers.plies), proof: Proof::Outcome, ..Verdict::EVEN };
        self.edit.merge(&stored, Entry::scored(lost))?;
        for (mv, strategy) in renju::replies(position, answers) {
            if let Some(next) = position.after(mv).ok().filter(|_| mv != Move::Pass) {
                self.attack(&next, strategy)?;
            }
        }
        Ok(())
    }
}
