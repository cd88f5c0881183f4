//! Scoring every move of a game.
//!
//! The positions are searched from the last to the first, so that each search profits from those after it.

use std::time::Duration;

use super::agreement::reconcile;
use super::candidates::{SECOND_LOOK, review_move};
use super::examiner::Examiner;
use super::negotiation::review_opening;
use super::oversight::oversight;
use super::review::{Review, ReviewedMove, Step};
use super::score::SearchScore;
use super::turning_point::turning_point;
use crate::base::Color;
use crate::engine::{Engine, ResourceError};
use crate::game::Position;
use crate::record::{Record, RecordedOpening};
use crate::renju::{Ask, Decision, OpeningRule, Passes, Question};
use crate::search::{Limits, StopSignal};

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
    /// The rule under which a game of five in a row was opened, if its record names none.
    pub opening_rule: Option<OpeningRule>,
}

impl Default for ReviewOptions {
    fn default() -> ReviewOptions {
        ReviewOptions {
            limits: Limits::default(),
            exact: 20,
            skip: 0,
            view: Color::Black,
            opening_rule: None,
        }
    }
}

impl ReviewOptions {
    /// The plies of a record that get reviewed, from 0.
    pub(crate) fn plies(&self, record: &Record) -> Vec<usize> {
        let moves = record.moves();
        let numbered = (0..moves.len()).filter(|&ply| record.variant().is_numbered(moves[ply]));
        numbered.skip(self.skip).collect()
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
    mut on_move: impl FnMut(),
) -> Result<Review, ResourceError> {
    let (limits, exact) = (options.limits.or_time(DEFAULT_TIME), options.exact);
    let opening = RecordedOpening::of(&record, options.opening_rule);
    let plies = options.plies(&record);
    let mut review = Review {
        record,
        moves: Vec::new(),
        opening_rule: opening.as_ref().map(|opening| opening.last().rule()),
        decisions: Vec::new(),
        turning_point: None,
        is_interrupted: false,
    };
    if plies.is_empty() {
        return Ok(review);
    }

    let after_opening = engine.in_series(|engine| {
        let examiner = &mut Examiner { engine, limits, exact, stop };
        review_moves(examiner, &mut review, &plies, opening.as_ref(), &mut on_move)
    })?;
    if let Some(opening) = &opening
        && !stop.is_raised()
    {
        let examiner = &mut Examiner { engine, limits, exact, stop };
        let negotiation = review_opening(examiner, opening, after_opening, options.skip, on_move)?;
        review.moves.splice(..0, negotiation.moves);
        review.decisions = negotiation.decisions;
    }
    review.turning_point = turning_point(&review);
    engine.in_series(|engine| {
        explain(&mut Examiner { engine, limits, exact, stop }, &mut review, wants_proofs)
    })?;
    mark_end_of_book(engine, &mut review);
    review.is_interrupted = review.moves.len() < plies.len() || stop.is_raised();
    Ok(review)
}

/// Reviews those of `plies` that are no decisions of the `opening`. Gives the score of the position after the
/// opening, for the side to move.
fn review_moves(
    examiner: &mut Examiner,
    review: &mut Review,
    plies: &[usize],
    opening: Option<&RecordedOpening>,
    mut on_move: impl FnMut(),
) -> Result<SearchScore, ResourceError> {
    let (positions, played_moves) = (review.record.positions(), review.record.moves());
    let decisions = opening.map_or(&[][..], |opening| opening.last().decisions());
    let placed = decisions.iter().filter(|decision| matches!(decision, Decision::Place(_))).count();
    let governed = opening.map_or(0, RecordedOpening::stones);

    let mut later = examiner.best(&review.record.end())?;
    let at_the_end = later.score;
    for ply in (plies[0].max(placed)..played_moves.len()).rev() {
        later = later.preceded_by(played_moves[ply]);
        if !plies.contains(&ply) {
            continue;
        }
        let reviewed = if ply < governed {
            // It was kept from offers, or the record does not tell how it was chosen. The engine's advice
            // on its rivals is the book's, where that has any.
            if let Some(score) = examiner.book_score(&positions[ply], played_moves[ply])
                && !later.score.is_proven()
            {
                later.score = score;
            }
            ReviewedMove::new(ply, positions[ply].turn(), later)
        } else {
            review_move(examiner, &positions[ply], ply, later)?
        };
        if examiner.stop.is_raised() {
            break;
        }
        later = reviewed.best.clone();
        review.moves.push(reviewed);
        on_move();
    }
    review.moves.reverse();
    reconcile(&mut review.moves);
    let score_after_opening = review.moves.iter().find_map(|reviewed| match reviewed.ply + 1 {
        stones if stones == governed => Some(reviewed.played.score.one_ply_later()),
        stones if stones > governed => Some(reviewed.best.score),
        _ => None,
    });
    Ok(score_after_opening.unwrap_or(at_the_end))
}

/// Five in a row: adds what each losing move overlooked, and the proof of each missed win.
fn explain(examiner: &mut Examiner, review: &mut Review, wants_proofs: bool) -> Result<(), ResourceError> {
    let positions = review.record.positions();
    for (index, reviewed) in review.moves.iter_mut().enumerate() {
        let Position::FiveInARow(board) = &positions[reviewed.ply] else { continue };
        if reviewed.depth.is_none() || examiner.stop.is_raised() {
            continue;
        }
        let is_at_fault = reviewed.is_mistake() || review.turning_point == Some(Step::Move(index));
        if is_at_fault && reviewed.played.score.is_lost() {
            let found = oversight(examiner, board, reviewed)?;
            reviewed.oversight = Some(found).filter(|_| !examiner.stop.is_raised());
        }
        if wants_proofs && reviewed.missed_a_win() {
            let question =
                Question { ask: Ask::Move(reviewed.best.mv()), wants_proof: true, ..Question::VCT };
            // A win that is known to be there is worth more patience.
            let proof = examiner.longer(SECOND_LOOK).prove(board, question)?.proof;
            reviewed.proof = proof.and_then(|proof| proof.to_tree(Passes::Always).ok()?.pop());
        }
    }
    Ok(())
}

fn mark_end_of_book(engine: &Engine, review: &mut Review) {
    let Some(book) = engine.book() else { return };
    let positions = review.record.positions();
    let last_known = positions.iter().rposition(|position| book.games(position).is_some());
    // A forced pass is nobody's choice, so the move after it leaves the book.
    let leaving = last_known.map(|ply| ply + usize::from(positions[ply].must_pass()));
    for reviewed in &mut review.moves {
        reviewed.leaves_book = Some(reviewed.ply) == leaving;
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::engine::{Assets, Settings};
    use crate::game::{Game, Variant};
    use crate::record::PlayedMove;
    use crate::search::{Certainty, StopSwitch};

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
    fn a_hurried_review_claims_only_what_is_true_and_gives_each_position_one_score() {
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
            for pair in hurried.windows(2) {
                let (after, next) = (pair[0].played.score, pair[1].best.score);
                assert_eq!(after, if pair[0].color == pair[1].color { next } else { -next });
            }
            for found in &hurried {
                assert!(found.choices().iter().all(|choice| choice.value() <= found.best.value()));
                assert!(found.better_move().is_some() || found.gap().loss() == 0.0);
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
