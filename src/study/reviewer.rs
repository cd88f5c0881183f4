//! Scoring every move of a game.
//!
//! The positions are searched from the last to the first, and a played move gets the next position's score.
//! So the scores agree from one move to the next, and each search profits from those after it.

use super::alternatives::alternatives;
use super::review::{Review, ReviewedMove};
use super::score::SearchScore;
use crate::base::{Evaluation, Move};
use crate::engine::{Engine, Evaluators, Goal, Query, ResourceError, Settings};
use crate::game::{Game, Position};
use crate::record::Record;
use crate::renju::{Ask, Question};
use crate::search::{Limits, Line, Proof, Report, StopSignal};

/// If the search's own choice turns out this much worse than it thought, the others get a second look.
const SURPRISE_DISCS: f64 = 1.0;
const SURPRISE_PERCENT: f64 = 3.0;
/// For a move that is played in place of a proven win, and may win too.
const PROOF_NODES: u64 = 500_000;

#[derive(Clone)]
pub struct ReviewOptions {
    /// For each search.
    pub limits: Limits,
    /// So many moves at the start are left out.
    pub skip: usize,
    pub stop: StopSignal,
}

impl ReviewOptions {
    /// The plies of a record that get reviewed, from 0.
    pub fn plies(&self, record: &Record) -> Vec<usize> {
        let moves = record.moves();
        let numbered = (0..moves.len()).filter(|&ply| record.variant().is_numbered(moves[ply]));
        numbered.skip(self.skip).collect()
    }
}

pub struct Reviewer {
    engine: Engine,
    /// An engine of its own, since a proof would clear the search's tables.
    prover: Engine,
    options: ReviewOptions,
}

impl Reviewer {
    /// How many engines with its settings one has.
    pub const ENGINES: usize = 2;

    pub fn new(settings: Settings, evaluators: &Evaluators, options: ReviewOptions) -> Reviewer {
        let engine = Engine::new(settings, evaluators.clone());
        let prover = Engine::new(settings, evaluators.clone());
        Reviewer { engine, prover, options }
    }

    /// `on_move` hears of each move that has been reviewed. A stop keeps those.
    pub fn review(&mut self, record: Record, on_move: impl Fn()) -> Result<Review, ResourceError> {
        let plies = self.options.plies(&record);
        let Some(&first_ply) = plies.first() else {
            return Ok(Review { record, moves: Vec::new(), is_interrupted: false });
        };
        let positions = record.positions();
        let played_moves = record.moves();
        // No game's review depends on which came before it.
        self.engine.clear_tables();

        let mut moves = Vec::new();
        let mut score = SearchScore::of(&self.best_line(&record.end(), &[])?);
        for ply in (first_ply..played_moves.len()).rev() {
            score = score.one_ply_earlier();
            if !plies.contains(&ply) {
                continue;
            }
            let reviewed = self.review_move(&positions[ply], ply, played_moves[ply], score)?;
            if self.options.stop.is_raised() {
                break;
            }
            score = reviewed.best;
            moves.push(reviewed);
            on_move();
        }
        moves.reverse();

        if record.variant().game() == Game::Othello {
            for index in 1..moves.len() {
                let (earlier, later) = moves.split_at_mut(index);
                later[0].inherit_proof(&earlier[index - 1]);
            }
        }
        let is_interrupted = moves.len() < plies.len();
        Ok(Review { record, moves, is_interrupted })
    }

    /// `played` is the score that the later moves have shown `mv` to have.
    fn review_move(
        &mut self,
        position: &Position,
        ply: usize,
        mv: Move,
        mut played: SearchScore,
    ) -> Result<ReviewedMove, ResourceError> {
        let others = alternatives(position, mv);
        let is_foul = position.after(mv).is_err();
        let starts_with_other = |line: &Line| line.pv.first().is_some_and(|first| others.contains(first));

        // Step 1: the engine's own choice. If that is as good as the played move, the played move stands for it.
        let mut line = self.best_line(position, &[])?;
        if !starts_with_other(&line) && line.pv.first() != Some(&mv) {
            let proof_among_all = line.proof;
            line = self.best_line(position, &[mv])?;
            line.proof = if others.is_empty() { line.proof } else { line.proof.min(proof_among_all) };
        }
        let found = SearchScore::of(&line);

        // Step 2: a second search, where the first leaves a doubt.
        let surprise =
            if matches!(position, Position::Othello(_)) { SURPRISE_DISCS } else { SURPRISE_PERCENT };
        if starts_with_other(&line) {
            if found.is_proven_win() && !is_foul && !played.is_proven() {
                played = self.proven_win(position, mv)?.unwrap_or(played);
            }
        } else if found.is_proven() && found.proof > played.proof {
            played = found;
        } else if found.value() - played.value() > surprise && !others.is_empty() {
            line = self.best_line(position, &others)?;
        }

        // Step 3: the better of that line and the played move.
        let searched = SearchScore::of(&line);
        let (mut best, best_line) = if !starts_with_other(&line) {
            (played, line.pv)
        } else if searched.value() > played.value() {
            (searched, line.pv)
        } else {
            (played, vec![mv])
        };
        // The position's score is sure only as far as the choice of its best move is.
        if !others.is_empty() && !best.is_proven_win() {
            best.proof = best.proof.min(searched.proof);
        }
        Ok(ReviewedMove { ply, color: position.turn(), mv, played, best, best_line, is_foul })
    }

    /// Among the moves of `only`, or all if it is empty.
    fn best_line(&mut self, position: &Position, only: &[Move]) -> Result<Line, ResourceError> {
        let query = Query { goal: Goal::Solve(1), limits: self.options.limits, only: only.to_vec() };
        let mut last_margin = 0.0;
        let mut remember_margin = |report: &Report| {
            if report.best().proof != Proof::Outcome {
                last_margin = report.best().score.number();
            }
        };
        let result = self.engine.search(position, &query, &self.options.stop, &mut remember_margin)?;
        let mut line = result.report.best().clone();
        // A proven outcome is only a sign, so it takes the last margin if that agrees with it.
        if let (Evaluation::Discs(sign), Proof::Outcome) = (line.score, line.proof)
            && sign * last_margin > 1.0
        {
            line.score = Evaluation::Discs(last_margin);
        }
        Ok(line)
    }

    /// Five in a row: the score of `mv`, if the prover shows that it wins.
    fn proven_win(&mut self, position: &Position, mv: Move) -> Result<Option<SearchScore>, ResourceError> {
        let ReviewOptions { limits, stop, .. } = &self.options;
        let goal = Goal::Prove(Question { ask: Ask::Move(mv), ..Question::VCT });
        let limits = Limits { nodes: limits.nodes.or(Some(PROOF_NODES)), depth: None, ..*limits };
        let result = self.prover.search(position, &Query::new(goal, limits), stop, &mut |_| {})?;
        let score = SearchScore::of(result.report.best());
        Ok(score.is_proven_win().then_some(score))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::cpu::Backend;
    use crate::game::Variant;
    use crate::record::PlayedMove;
    use crate::search::StopSwitch;

    fn reviewer(limits: Limits, stop: StopSignal) -> Reviewer {
        let settings = Settings { threads: 1, hash_bytes: 1 << 20, backend: Backend::detect() };
        Reviewer::new(settings, &Evaluators::default(), ReviewOptions { limits, skip: 44, stop })
    }

    fn review(record: &Record, limits: Limits) -> Vec<ReviewedMove> {
        reviewer(limits, StopSignal::default()).review(record.clone(), || {}).unwrap().moves
    }

    fn random_game(rng: &mut fastrand::Rng) -> Record {
        let start = Variant::usual(Game::Othello).start();
        let (mut position, mut moves) = (start.clone(), Vec::new());
        while let Some(mv) = rng.choice(position.legal_moves()) {
            position = position.after(mv).unwrap();
            moves.push(PlayedMove::unchosen(mv));
        }
        Record::new(start, moves.into_iter())
    }

    #[track_caller]
    fn assert_true_if_proven(found: SearchScore, exact: SearchScore) {
        let sign = |score: SearchScore| score.value().partial_cmp(&0.0);
        assert!(found.proof != Proof::Exact || found == exact, "{found:?} {exact:?}");
        assert!(!found.is_proven() || sign(found) == sign(exact), "{found:?} {exact:?}");
    }

    #[test]
    fn a_hurried_review_claims_only_what_is_true_and_loses_no_exact_score_between_moves() {
        let (mut rng, mut proofs) = (fastrand::Rng::with_seed(44), 0);
        for _ in 0..30 {
            let record = random_game(&mut rng);
            let truth = review(&record, Limits::default());
            let hurried = review(&record, Limits { nodes: Some(1 << rng.u32(9..16)), ..Limits::default() });
            for (found, exact) in hurried.iter().zip(&truth) {
                assert_true_if_proven(found.played, exact.played);
                assert_true_if_proven(found.best, exact.best);
                proofs += usize::from(found.played.is_proven()) + usize::from(found.best.is_proven());
            }
            for pair in hurried.windows(2).filter(|pair| pair[0].played.proof == Proof::Exact) {
                assert_eq!(pair[1].best.proof, Proof::Exact);
                assert_eq!(pair[1].best.value().abs(), pair[0].played.value().abs());
            }
        }
        assert!(proofs > 300, "{proofs}");
    }

    #[test]
    fn a_stopped_review_keeps_just_the_moves_that_were_done() {
        let record = random_game(&mut fastrand::Rng::with_seed(45));
        let (switch, done) = (StopSwitch::default(), Cell::new(0));
        let stop_after_five = || {
            done.set(done.get() + 1);
            switch.stop_requests_before(done.get() / 5);
        };
        let mut reviewer = reviewer(Limits::default(), switch.signal_for(0));
        let stopped = reviewer.review(record.clone(), stop_after_five).unwrap();
        let whole = review(&record, Limits::default());
        let scores = |moves: &[ReviewedMove]| Vec::from_iter(moves.iter().map(|one| (one.ply, one.best)));
        assert!(stopped.is_interrupted);
        assert_eq!(scores(&stopped.moves), scores(&whole[whole.len() - 5..]));
    }
}
