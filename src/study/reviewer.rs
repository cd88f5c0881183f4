//! Scoring every move of a game.
//!
//! The positions are searched from the last to the first, so that each search profits from those after it.

use std::time::Duration;

use super::alternatives::alternatives;
use super::comparison::{Comparison, noise};
use super::review::{Choice, Review, ReviewedMove};
use super::score::SearchScore;
use crate::base::{Color, Evaluation, Move};
use crate::engine::{Engine, Goal, Query, ResourceError};
use crate::game::{Game, Position};
use crate::record::Record;
use crate::renju::{self, Ask, Passes, Question, Solution};
use crate::search::{Certainty, Limits, StopSignal};

/// How many of the best moves are scored.
const CHOICES: usize = 3;
/// A doubtful move and the best are compared again on so many times the limits.
const SECOND_LOOK: u32 = 3;
/// For a move that is played in place of a proven win, and may win too.
const PROOF_NODES: u64 = 500_000;
const DEFAULT_TIME: Duration = Duration::from_millis(250);

/// How to review a game.
#[derive(Clone, Debug)]
pub struct ReviewOptions {
    /// For each search. Without any, each takes a quarter of a second.
    pub limits: Limits,
    /// Othello is solved from this many empty squares, whatever the limits. The default is 20.
    pub exact: u32,
    /// This many moves at the start are left out.
    pub skip: usize,
    /// The side whose scores are reported. The default is Black.
    pub view: Color,
}

impl Default for ReviewOptions {
    fn default() -> ReviewOptions {
        ReviewOptions { limits: Limits::default(), exact: 20, skip: 0, view: Color::Black }
    }
}

impl ReviewOptions {
    /// The plies of a record that get reviewed, from 0.
    pub(crate) fn plies(&self, record: &Record) -> Vec<usize> {
        let moves = record.moves();
        let numbered = (0..moves.len()).filter(|&ply| record.variant().is_numbered(moves[ply]));
        numbered.skip(self.skip).collect()
    }

    fn limits_at(&self, position: &Position) -> Limits {
        if position.is_othello_within(self.exact) { Limits::default() } else { self.limits }
    }
}

/// `on_move` hears of each move that has been reviewed. A stop keeps those. If the caller `wants_proofs`,
/// each missed win gets its whole proof.
pub fn review(
    engine: &mut Engine,
    record: Record,
    options: &ReviewOptions,
    wants_proofs: bool,
    stop: &StopSignal,
    on_move: impl Fn(),
) -> Result<Review, ResourceError> {
    let options = &ReviewOptions { limits: options.limits.or_time(DEFAULT_TIME), ..options.clone() };
    engine.in_series(|engine| Reviewer { engine, options, wants_proofs, stop }.review(record, on_move))
}

struct Reviewer<'a> {
    engine: &'a mut Engine,
    options: &'a ReviewOptions,
    wants_proofs: bool,
    stop: &'a StopSignal,
}

/// The played move beside the best other one, if it had any rival.
struct Duel {
    played: Choice,
    rival: Option<Choice>,
    depth: u32,
}

impl Duel {
    /// Whether the played move may be a mistake, or the next position has shown it in another light.
    fn is_doubtful(&self, hindsight: &Choice) -> bool {
        let Some(rival) = &self.rival else { return false };
        let noise = noise([rival.score, self.played.score], self.depth);
        let lowest = self.played.value().min(hindsight.value());
        noise > 0.0 && rival.value() - lowest > noise / 2.0
    }

    /// Takes the score of the next position, if that is proven further.
    fn learn_from(&mut self, hindsight: &Choice) {
        if hindsight.score.is_proven() && hindsight.score.proof > self.played.score.proof {
            self.played = hindsight.clone();
        }
    }
}

impl Reviewer<'_> {
    fn review(&mut self, record: Record, on_move: impl Fn()) -> Result<Review, ResourceError> {
        let plies = self.options.plies(&record);
        let Some(&first_ply) = plies.first() else {
            return Ok(Review { record, moves: Vec::new(), is_interrupted: false });
        };
        let positions = record.positions();
        let played_moves = record.moves();

        let mut moves = Vec::new();
        let mut later = self.last_position(&record.end())?;
        for ply in (first_ply..played_moves.len()).rev() {
            later.score = later.score.one_ply_earlier();
            later.line.insert(0, played_moves[ply]);
            if !plies.contains(&ply) {
                continue;
            }
            let reviewed = self.review_move(&positions[ply], ply, &later)?;
            if self.stop.is_raised() {
                break;
            }
            later = reviewed.best.clone();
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
        let is_in_book = |position| self.engine.book().is_some_and(|book| book.games(position).is_some());
        // A forced pass is nobody's choice, so the move after it leaves the book.
        let leaving =
            positions.iter().rposition(is_in_book).map(|ply| ply + usize::from(positions[ply].must_pass()));
        moves.iter_mut().for_each(|reviewed| reviewed.leaves_book = Some(reviewed.ply) == leaving);
        let is_interrupted = moves.len() < plies.len();
        Ok(Review { record, moves, is_interrupted })
    }

    /// Its line is empty if the game is over.
    fn last_position(&mut self, position: &Position) -> Result<Choice, ResourceError> {
        let limits = self.options.limits_at(position);
        if position.outcome().is_none() {
            return Ok(self.compare(position, 1, &[], limits)?.choices.swap_remove(0));
        }
        let report =
            self.engine.search(position, &Query::new(Goal::Solve(1), limits), self.stop, &mut |_| {})?;
        Ok(Choice { score: SearchScore::of(report.best()), line: Vec::new() })
    }

    /// `hindsight` is the played move, with the score of the position after it.
    fn review_move(
        &mut self,
        position: &Position,
        ply: usize,
        hindsight: &Choice,
    ) -> Result<ReviewedMove, ResourceError> {
        let mv = hindsight.mv();
        let limits = self.options.limits_at(position);
        let is_foul = position.after(mv).is_err();
        let rivals = alternatives(position, mv);

        // Step 1: the best moves, and the played move at the same depth.
        let first =
            self.compare(position, CHOICES, &position.distinct_moves().unwrap_or_default(), limits)?;
        let mut others = first.choices.clone();
        others.retain(|choice| rivals.contains(&choice.mv()));
        let rival = (!others.is_empty()).then(|| others.remove(0));
        let mut duel = Duel { played: hindsight.clone(), rival, depth: first.depth };
        if let Some(found) = first.find(mv) {
            duel.played = found.clone();
        } else if !is_foul && hindsight.score.proof != Certainty::Exact {
            let mut alone = self.compare(position, 1, &[mv], first.as_far(limits))?;
            duel.played = alone.choices.swap_remove(0);
            duel.depth =
                if first.choices[0].score.is_proven() { alone.depth } else { first.depth.min(alone.depth) };
        }
        duel.learn_from(hindsight);

        // Step 2: a longer look at just those two, where the first leaves a doubt.
        let longer = limits.multiplied(SECOND_LOOK);
        if !is_foul && longer != limits && duel.is_doubtful(hindsight) {
            self.look_again(position, &mut duel, longer)?;
            duel.learn_from(hindsight);
        }
        let has_winning_rival = duel.rival.as_ref().is_some_and(|rival| rival.score.is_proven_win());
        if let Position::FiveInARow(board) = position
            && has_winning_rival
            && !is_foul
            && !duel.played.score.is_proven()
        {
            let found = self.prove(board, mv, false)?.main;
            if let Some(plies) = found.verdict.plies() {
                let score = SearchScore { score: Evaluation::WinIn(plies), proof: Certainty::Outcome };
                duel.played = Choice { score, line: found.pv };
            }
        }

        // Step 3: the verdict.
        let Duel { played, rival, depth } = duel;
        let mut best = played.clone();
        match rival {
            Some(rival) if rival.value() > played.value() => best = rival,
            Some(rival) => others.insert(0, rival),
            None => {}
        }
        others.retain(|other| other.value() <= best.value());
        // The position's score is sure only as far as the choice of its best move is.
        if !rivals.is_empty() && !best.score.is_proven_win() && best.score.is_proven() {
            best.score.proof = best.score.proof.min(first.choices[0].score.proof);
        }
        let noise = noise([best.score, played.score], depth);
        let mut reviewed = ReviewedMove {
            ply,
            color: position.turn(),
            played,
            best,
            others,
            depth,
            noise,
            // A record may hold a pass that its rule does not have.
            is_foul: is_foul && mv != Move::Pass,
            leaves_book: false,
            proof: None,
        };
        if let Position::FiveInARow(board) = position
            && self.wants_proofs
            && reviewed.missed_a_win()
        {
            let tree = self.prove(board, reviewed.best.mv(), true)?.proof;
            reviewed.proof = tree.and_then(|proof| proof.to_tree(Passes::Always).ok()?.pop());
        }
        Ok(reviewed)
    }

    fn look_again(
        &mut self,
        position: &Position,
        duel: &mut Duel,
        limits: Limits,
    ) -> Result<(), ResourceError> {
        let Some(rival) = &mut duel.rival else { return Ok(()) };
        let second = self.compare(position, 2, &[rival.mv(), duel.played.mv()], limits)?;
        for choice in [rival, &mut duel.played] {
            let is_no_less_sure =
                |found: &&Choice| !choice.score.is_proven() || found.score.proof >= choice.score.proof;
            if let Some(found) = second.find(choice.mv()).filter(is_no_less_sure) {
                *choice = found.clone();
            }
        }
        duel.depth = duel.depth.max(second.depth);
        Ok(())
    }

    fn compare(
        &mut self,
        position: &Position,
        count: usize,
        only: &[Move],
        limits: Limits,
    ) -> Result<Comparison, ResourceError> {
        Comparison::of(self.engine, position, (count, only), limits, self.stop)
    }

    /// Whether `mv` wins by threats.
    fn prove(
        &mut self,
        board: &renju::Position,
        mv: Move,
        wants_proof: bool,
    ) -> Result<Solution, ResourceError> {
        let question = Question { ask: Ask::Move(mv), wants_proof, ..Question::VCT };
        // A win that is known to be there is worth more patience.
        let limits =
            if wants_proof { self.options.limits.multiplied(SECOND_LOOK) } else { self.options.limits };
        let limits = Limits { nodes: limits.nodes.or(Some(PROOF_NODES)), depth: None, ..limits };
        self.engine.prove(board, question, limits, self.stop)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::engine::{Assets, Settings};
    use crate::game::Variant;
    use crate::record::PlayedMove;
    use crate::search::StopSwitch;

    fn review_until(record: &Record, limits: Limits, stop: StopSignal, on_move: impl Fn()) -> Review {
        let settings = Settings::new(1, Some(1));
        let exact = if limits == Limits::default() { 60 } else { 0 };
        let options = ReviewOptions { limits, exact, skip: 44, ..ReviewOptions::default() };
        super::review(
            &mut Engine::new(settings, Assets::default()),
            record.clone(),
            &options,
            false,
            &stop,
            on_move,
        )
        .unwrap()
    }

    fn review(record: &Record, limits: Limits) -> Vec<ReviewedMove> {
        review_until(record, limits, StopSignal::default(), || {}).moves
    }

    fn random_game(rng: &mut fastrand::Rng) -> Record {
        let start = Variant::usual(Game::Othello).start();
        let (mut position, mut moves) = (start.clone(), Vec::new());
        while let Some(mv) = rng.choice(position.legal_moves()) {
            position = position.after(mv).unwrap();
            moves.push(PlayedMove::unchosen(mv));
        }
        Record::new(start, moves).unwrap()
    }

    #[track_caller]
    fn assert_true_if_proven(found: SearchScore, exact: SearchScore) {
        let sign = |score: SearchScore| score.value().partial_cmp(&0.0);
        assert!(found.proof != Certainty::Exact || found == exact, "{found:?} {exact:?}");
        assert!(!found.is_proven() || sign(found) == sign(exact), "{found:?} {exact:?}");
    }

    #[test]
    fn a_hurried_review_claims_only_what_is_true_and_loses_no_exact_score_between_moves() {
        let (mut rng, mut proofs) = (fastrand::Rng::with_seed(44), 0);
        for _ in 0..30 {
            let record = random_game(&mut rng);
            let truth = review(&record, Limits::default());
            let hurried = review(&record, Limits::nodes(1 << rng.u32(9..16)));
            for (found, exact) in hurried.iter().zip(&truth) {
                assert_true_if_proven(found.played.score, exact.played.score);
                assert_true_if_proven(found.best.score, exact.best.score);
                proofs +=
                    usize::from(found.played.score.is_proven()) + usize::from(found.best.score.is_proven());
            }
            for pair in hurried.windows(2).filter(|pair| pair[0].played.score.proof == Certainty::Exact) {
                assert_eq!(pair[1].best.score.proof, Certainty::Exact);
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
        let stopped = review_until(&record, Limits::default(), switch.signal_for(0), stop_after_five);
        let whole = review(&record, Limits::default());
        let scores =
            |moves: &[ReviewedMove]| Vec::from_iter(moves.iter().map(|one| (one.ply, one.best.score)));
        assert!(stopped.is_interrupted);
        assert_eq!(scores(&stopped.moves), scores(&whole[whole.len() - 5..]));
    }
}
