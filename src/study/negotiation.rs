//! Judging an opening that was played under a rule: each move, swap, offer and choice against its player.
//!
//! As with moves, the decisions are taken from the last to the first. A decision is worth what the next player's
//! best decision leaves, and its rival is the engine's advice.

use super::alternatives::alternatives;
use super::candidates::SECOND_LOOK;
use super::examiner::Examiner;
use super::review::{Choice, ReviewedDecision, ReviewedMove};
use super::score::SearchScore;
use crate::base::{Color, Evaluation, Move, Score};
use crate::engine::{Level, ResourceError, Skill};
use crate::game::Position;
use crate::record::RecordedOpening;
use crate::renju::{Decision, Opening, Symmetries, Task};
use crate::search::Certainty;

/// With its score for the player who makes it.
type Scored = (Decision, SearchScore);

/// Both in playing order.
#[derive(Default)]
pub struct Negotiation {
    pub moves: Vec<ReviewedMove>,
    pub decisions: Vec<ReviewedDecision>,
}

fn estimate(points: f64) -> SearchScore {
    SearchScore::estimate(Evaluation::of_points(Score::new(points as i32)))
}

/// A search's score at the end of an opening, on the scale of the engine's advice.
fn worth(score: SearchScore) -> SearchScore {
    if score.is_proven() { score } else { estimate(score.score.number()) }
}

/// Turns a score for Black into one for `color`, and back.
fn seen_by(color: Color, score: SearchScore) -> SearchScore {
    if color == Color::Black { score } else { -score }
}

fn advice(examiner: &mut Examiner, opening: &Opening) -> Result<Option<Scored>, ResourceError> {
    let skill = Skill { level: Level::FULL, seed: 1, at_random: false };
    let limits = examiner.limits.multiplied(SECOND_LOOK);
    let advice = examiner.engine.advise(opening, skill, limits, examiner.stop)?;
    Ok(advice.map(|advice| (advice.decision, estimate(advice.points))))
}

/// The engine's advice, unless it comes to the same as what was `played`. `reply` is the best answer to that.
fn advised_rival(
    examiner: &mut Examiner,
    opening: &Opening,
    played: &Decision,
    reply: Option<&Decision>,
) -> Result<Option<Scored>, ResourceError> {
    let Some((advised, mut score)) = advice(examiner, opening)? else { return Ok(None) };
    let position = Position::FiveInARow(opening.position().clone());
    let differs = match (&advised, played, reply) {
        (Decision::Place(mv), &Decision::Place(played), _) => alternatives(&position, played).contains(mv),
        // Offers are as good as their worst.
        (Decision::Offer(points), Decision::Offer(_), Some(&Decision::Keep(worst))) => {
            let symmetries = Symmetries::of(opening.position());
            points.iter().all(|&point| point != worst && !symmetries.relate(point, worst))
        }
        _ => advised != *played,
    };
    // The worst of many short searches is often a wrong one.
    if let (true, &Decision::Keep(point)) = (differs, &advised)
        && examiner.book_score(&position, Move::Place(point)).is_none()
    {
        let fifth = examiner.longer(SECOND_LOOK).look_at(&position, Move::Place(point))?;
        score = -worth(fifth.score);
    }
    Ok(differs.then_some((advised, score)))
}

/// The best decision in `opening`, which is the `played` one unless another is better.
fn best_decision(
    examiner: &mut Examiner,
    opening: &Opening,
    played: &Scored,
    reply: Option<&Decision>,
) -> Result<Scored, ResourceError> {
    let is_swap_or_stay = |decision: &Decision| matches!(decision, Decision::Swap | Decision::Stay);
    // A swap scores exactly the opposite of staying.
    let mut rivals = match played {
        (Decision::Swap, score) => vec![(Decision::Stay, -*score)],
        (Decision::Stay, score) => vec![(Decision::Swap, -*score)],
        _ => Vec::new(),
    };
    if opening.next().is_some_and(|(_, task)| task != Task::Swap) {
        let advised = advised_rival(examiner, opening, &played.0, reply)?;
        rivals.extend(
            advised.filter(|(decision, _)| !is_swap_or_stay(decision) || !is_swap_or_stay(&played.0)),
        );
    }
    let mut best = played.clone();
    for rival in rivals {
        if rival.1.value() > best.1.value() {
            best = rival;
        }
    }
    // The other decisions have not all been tried.
    if !best.1.is_proven_win() {
        best.1.proof = Certainty::Estimate;
    }
    Ok(best)
}

/// Judges the decisions that are made with at least `skip` stones on the board. `end` is the score of the position
/// after the opening, for the side to move. `on_move` hears of each stone, and a stop keeps the later decisions.
pub fn review_opening(
    examiner: &mut Examiner,
    recorded: &RecordedOpening,
    end: SearchScore,
    skip: usize,
    mut on_move: impl FnMut(),
) -> Result<Negotiation, ResourceError> {
    let last = recorded.last();
    let player_of = |opening: &Opening, color: Color| {
        if opening.is_swapped() == last.is_swapped() { color } else { !color }
    };
    let is_player_known = recorded.has_swaps && !last.tasks_left().any(|task| task.may_swap());
    let mut negotiation = Negotiation::default();
    if last.moves().len() < skip {
        return Ok(negotiation);
    }

    // For the player who ends up as Black.
    let mut for_black = match (last.next(), advice(examiner, last)?) {
        (Some((color, _)), Some((_, score))) => seen_by(color, score),
        _ => seen_by(last.position().turn(), worth(end)),
    };
    let mut reply = None;
    for (opening, decision) in recorded.states.iter().zip(last.decisions()).rev() {
        let (Some((color, _)), stones) = (opening.next(), opening.moves().len()) else { continue };
        if stones < skip {
            break;
        }
        let player = player_of(opening, color);
        let played = (decision.clone(), seen_by(player, for_black));
        let best = best_decision(examiner, opening, &played, reply.as_ref())?;
        if examiner.stop.is_raised() {
            break;
        }
        for_black = seen_by(player, best.1);
        reply = Some(best.0.clone());

        match (&played, &best) {
            (&(Decision::Place(mv), score), &(Decision::Place(best_move), best_score)) => {
                negotiation.moves.push(ReviewedMove {
                    player,
                    is_player_known,
                    best: Choice { score: best_score, line: vec![best_move] },
                    best_move_proof: best_score.proof,
                    ..ReviewedMove::new(stones, opening.position().turn(), Choice { score, line: vec![mv] })
                });
                on_move();
            }
            ((Decision::Swap | Decision::Stay, _), _) if !recorded.has_swaps => {}
            _ => {
                negotiation.decisions.push(ReviewedDecision { stones, player, is_player_known, played, best })
            }
        }
    }
    negotiation.moves.reverse();
    negotiation.decisions.reverse();
    Ok(negotiation)
}
