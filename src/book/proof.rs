//! A proof's attacks, as proven wins in a book.

use std::collections::HashSet;

use super::edit::Edit;
use super::entry::{BookScore, Entry};
use super::error::BookError;
use super::key::Key;
use crate::base::{Move, Score};
use crate::game::Position;
use crate::renju::{self, Answers, Root, Strategy, Verifier};
use crate::search::threads::Threads;
use crate::search::{Certainty, StopSignal};

/// Checks a compact file of proofs, and adds their quiet moves and the attacks that lead to them.
/// The rest of a proof is soon found again.
pub fn add_proofs(edit: &mut Edit, file: &[u8]) -> Result<(), BookError> {
    let proofs = renju::read_proofs(file).map_err(|error| BookError::Storage(error.to_string()))?;
    let verifier = Verifier::for_file(file.len(), &StopSignal::default());
    let threads = Threads::start(std::thread::available_parallelism().map_or(1, usize::from))?;
    let mut adder = Adder { edit, seen: HashSet::new() };
    for proof in &proofs {
        threads.install(|| verifier.verify(proof)).map_err(BookError::NoProof)?;
        match &proof.root {
            Root::Defence(answers) => adder.defend(&proof.position, answers)?,
            Root::Attacks(firsts) => {
                firsts.iter().try_for_each(|first| adder.attack(&proof.position, first))?
            }
        }
    }
    Ok(())
}

struct Adder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    seen: HashSet<Key>,
}

fn has_five(position: &renju::Position) -> bool {
    let ends_the_game = |mv| position.after(mv).is_ok_and(|next| next.outcome().is_some());
    position.legal_moves().into_iter().filter(|&mv| mv != Move::Pass).any(ends_the_game)
}

impl Adder<'_, '_> {
    fn attack(&mut self, position: &renju::Position, strategy: &Strategy) -> Result<(), BookError> {
        let Strategy::Attack(point, answers) = strategy else { return Ok(()) };
        match position.after(Move::Place(*point)) {
            // The checker stops at a five that comes early, and vouches for nothing after it.
            Ok(next) if strategy.has_quiet_move() && !has_five(position) => self.defend(&next, answers),
            _ => Ok(()),
        }
    }

    fn defend(&mut self, position: &renju::Position, answers: &Answers) -> Result<(), BookError> {
        let stored = Position::FiveInARow(position.clone());
        if !self.seen.insert(Key::of(&stored)) {
            return Ok(());
        }
        let lost =
            BookScore { score: Score::loss_in(answers.plies), proof: Certainty::Outcome, ..BookScore::EVEN };
        self.edit.merge(&stored, Entry::scored(lost))?;
        for (mv, strategy) in renju::replies(position, answers) {
            if let Some(next) = position.after(mv).ok().filter(|_| mv != Move::Pass) {
                self.attack(&next, strategy)?;
            }
        }
        Ok(())
    }
}
