//! Weighing the played move against its rivals in one position.

use super::alternatives::alternatives;
use super::examiner::{Comparison, Examiner};
use super::review::{Choice, Gap, ReviewedMove};
use super::score::SearchScore;
use crate::base::{Evaluation, Move};
use crate::engine::{Probe, ResourceError};
use crate::game::Position;
use crate::renju::{Ask, Question};
use crate::search::Certainty;

/// How many of the best moves are scored.
const CHOICES: usize = 3;
/// A move that would make the played one a mistake is checked on so many times the limits.
pub const SECOND_LOOK: u32 = 3;

struct Candidates {
    played: Choice,
    /// Best first.
    rivals: Vec<Choice>,
    /// The rivals whose scores need no further search.
    settled: Vec<Move>,
    depth: u32,
}

/// Five in a row: one of the first three stones. A book may prove that Black wins from the empty board by one
/// opening. That says nothing against the many others, which it has not tried to prove.
fn is_choice_of_opening(position: &Position) -> bool {
    matches!(position, Position::FiveInARow(board) if board.stones().count() < 3)
}

/// `hindsight` is the played move, with the score of the position after it.
pub fn review_move(
    examiner: &mut Examiner,
    position: &Position,
    ply: usize,
    hindsight: Choice,
) -> Result<ReviewedMove, ResourceError> {
    let mv = hindsight.mv();
    let is_illegal = position.after(mv).is_err();
    let distinct = position.distinct_moves().unwrap_or_default();
    let mut allowed = alternatives(position, mv);
    allowed.retain(|other| distinct.is_empty() || distinct.contains(other));

    // Step 1: the best moves, by a search and by the book.
    let search = examiner.compare(position, CHOICES, &distinct)?;
    let mut candidates = Candidates::new(hindsight, &search, &allowed);
    let mut probe = examiner.engine.book().map(|book| book.probe(position)).unwrap_or_default();
    if is_choice_of_opening(position) && candidates.played.score.score.plies_to_end().is_none() {
        probe.moves.retain(|known| known.score.and_then(Evaluation::plies_to_end).is_none());
        probe.is_proven = false;
    }
    candidates.consult(&probe, &allowed);

    // Step 2: the played move has had a search of its own, so a rival beats it only after one too.
    candidates.check_rivals(examiner, position)?;
    let has_winning_rival = candidates.rivals.first().is_some_and(|rival| rival.score.is_proven_win());
    if let Position::FiveInARow(board) = position
        && has_winning_rival
        && !is_illegal
        && !candidates.played.score.is_proven()
        && let Some(win) = examiner.win(board, Question { ask: Ask::Move(mv), ..Question::VCT })?
    {
        candidates.played = win;
    }

    // Step 3: the verdict. The position's score is sure only as far as the choice of its best move is.
    let mut reviewed = candidates.verdict(ply, position);
    if !allowed.is_empty() {
        let best = &mut reviewed.best.score;
        let outcome = |score: Evaluation| score.number().partial_cmp(&0.0);
        let is_proven_by_book = probe.is_proven && probe.score.map(outcome) == Some(outcome(best.score));
        let floor =
            if best.is_proven_win() || is_proven_by_book { Certainty::Outcome } else { Certainty::Estimate };
        best.proof = best.proof.min(search.choices[0].score.proof.max(floor));
    }
    // A record may hold a pass that its rule does not have.
    reviewed.is_foul = is_illegal && mv != Move::Pass;
    Ok(reviewed)
}

impl Candidates {
    fn new(mut played: Choice, search: &Comparison, allowed: &[Move]) -> Candidates {
        let found = search.choices.iter().find(|choice| choice.mv() == played.mv());
        if let Some(found) = found.filter(|found| found.score.proof > played.score.proof) {
            played = found.clone();
        }
        let top = search.choices[0].score;
        let is_upper_bound = top.is_final() || (top.is_proven() && !top.is_proven_win());
        if is_upper_bound && !played.score.is_final() && played.value() > top.value() {
            played.score.score = top.score;
        }
        let rivals = search.choices.iter().filter(|choice| allowed.contains(&choice.mv())).cloned();
        Candidates { played, rivals: rivals.collect(), settled: Vec::new(), depth: search.depth }
    }

    fn sort(&mut self) {
        self.rivals.sort_by(|one, other| other.value().total_cmp(&one.value()));
    }

    /// Takes the book's scores where they are deeper than the search's, or better proven.
    fn consult(&mut self, probe: &Probe, allowed: &[Move]) {
        for (known, score) in probe.scored() {
            let score = SearchScore { score, proof: known.proof };
            if known.depth < self.depth && !score.is_proven() {
                continue;
            }
            let searched =
                self.rivals.iter_mut().chain([&mut self.played]).find(|choice| choice.mv() == known.mv);
            match searched {
                Some(choice) if choice.score.is_proven() && choice.score.proof >= score.proof => {}
                Some(choice) => choice.score = score,
                None if allowed.contains(&known.mv) => {
                    self.rivals.push(Choice { score, line: vec![known.mv] })
                }
                None => {}
            }
            self.settled.push(known.mv);
        }

        // Every move of a lost position loses, whether the book lists it or not.
        if let Some(score @ Evaluation::LossIn(_)) = probe.score.filter(|_| probe.is_proven) {
            for choice in self.rivals.iter_mut().chain([&mut self.played]) {
                if !choice.score.is_proven() {
                    choice.score = SearchScore { score, proof: Certainty::Outcome };
                }
            }
        }

        // The book's own search has passed over the moves that it lacks.
        if let Some((_, best)) = probe.best().filter(|(best, _)| self.settled.contains(&best.mv)) {
            let ceiling = probe.ceiling.filter(|ceiling| ceiling.number() < best.number()).unwrap_or(best);
            for choice in self.rivals.iter_mut().chain([&mut self.played]) {
                let is_in_book = probe.scored().any(|(known, _)| known.mv == choice.mv());
                let most = SearchScore::estimate(if is_in_book { best } else { ceiling });
                let is_open = !self.settled.contains(&choice.mv()) && !choice.score.is_proven();
                if is_open && choice.value() > most.value() {
                    choice.score = most;
                }
                self.settled.push(choice.mv());
            }
        }
        self.sort();
    }

    /// Searches the position after the best rival, until one that has been searched so is still the best.
    fn check_rivals(&mut self, examiner: &mut Examiner, position: &Position) -> Result<(), ResourceError> {
        while let Some(rival) = self.rivals.first_mut() {
            let gap = Gap::at_depth(rival.score, self.played.score, self.depth);
            if gap.loss() == 0.0 || rival.score.is_final() || self.settled.contains(&rival.mv()) {
                break;
            }
            let factor = if gap.is_doubtful() { SECOND_LOOK } else { 1 };
            let checked = examiner.longer(factor).look_at(position, rival.mv())?;
            self.settled.push(rival.mv());
            if !rival.score.is_proven() || checked.score.proof >= rival.score.proof {
                *rival = checked;
            }
            self.sort();
        }
        Ok(())
    }

    fn verdict(self, ply: usize, position: &Position) -> ReviewedMove {
        let Candidates { played, mut rivals, depth, .. } = self;
        let is_better = |rival: &Choice| {
            let is_surer = rival.score.is_proven() && !played.score.is_proven();
            Gap::at_depth(rival.score, played.score, depth).loss() > 0.0
                || (is_surer && rival.value() >= played.value())
        };
        let best = if rivals.first().is_some_and(is_better) { rivals.remove(0) } else { played.clone() };
        rivals.retain(|rival| rival.value() <= best.value());
        rivals.truncate(CHOICES - 1);
        ReviewedMove {
            best_move_proof: best.score.proof,
            best,
            others: rivals,
            depth: Some(depth),
            ..ReviewedMove::new(ply, position.turn(), played)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::{Assets, BookMove, Engine, OpeningBook, Settings};
    use crate::game::{Game, Variant};
    use crate::record::Record;
    use crate::search::{Limits, StopSignal};
    use crate::study::{ReviewOptions, review};

    /// Proves that Black wins by `h8 h9 i9`, and lists only the moves of that line and `g7` after it.
    struct OneProof;

    fn moves(text: &str) -> Vec<Move> {
        text.split_whitespace().map(|name| name.parse().unwrap()).collect()
    }

    impl OpeningBook for OneProof {
        fn probe(&self, position: &Position) -> Probe {
            let line = moves("h8 h9 i9 g7");
            let positions = Record::of_line(position.variant().start(), &line).positions();
            let Some(ply) = positions[..line.len()].iter().position(|known| known == position) else {
                return Probe::default();
            };
            let plies = 41 - ply as u32;
            let score = Some(if ply % 2 == 0 { Evaluation::WinIn(plies) } else { Evaluation::LossIn(plies) });
            let proof = Certainty::Outcome;
            let known = BookMove { mv: line[ply], score, depth: 0, proof, is_trusted: true, mark: None };
            Probe { score, is_proven: true, moves: vec![known], ceiling: None }
        }
    }

    fn reviewed(game: &str) -> Vec<ReviewedMove> {
        let mut engine = Engine::new(Settings::new(1, Some(1)), Assets::default());
        engine.set_book(Some(Arc::new(OneProof)));
        let record = Record::of_line(Variant::usual(Game::RENJU).start(), &moves(game));
        let options = ReviewOptions { limits: Limits::nodes(2000), ..ReviewOptions::default() };
        review(&mut engine, record, &options, false, &StopSignal::default(), || {}).unwrap().moves
    }

    #[test]
    fn a_book_s_proof_blames_no_other_opening_and_no_move_of_a_lost_position() {
        assert!(reviewed("h8 h9 j10").iter().all(|one| !one.best.score.is_proven()));
        for game in ["h8 h9 i9 g7", "h8 h9 i9 i10"] {
            assert!(
                reviewed(game).iter().all(|one| one.best.score.is_proven() && !one.is_mistake()),
                "{game}"
            );
        }
    }
}
