//! Where a game was decided, judged by the fall in a player's expected result.

use super::review::{Gap, Review, Step};
use super::score::{LOST, SearchScore};
use crate::base::Color;

/// A smaller fall is none.
const LEAST_FALL: f64 = 1e-4;
/// Othello: a lead of one disc doubles the odds at the end. So many empty squares call for one disc more.
const EMPTIES_PER_DISC: f64 = 12.0;

/// One step, with its player's expected result before and after it, from 0 to 1.
#[derive(Clone, Copy)]
struct Swing {
    step: Step,
    player: Color,
    before: f64,
    after: f64,
}

impl Swing {
    fn new(step: Step, player: Color, gap: Gap, empties: u32) -> Swing {
        // Both are put on one scale, or a proof alone would look like a fall.
        let is_proven = gap.best.is_proven() && gap.played.is_proven();
        let expected = |score: SearchScore| match score.score.winrate() {
            Some(winrate) => winrate,
            None if is_proven && score.value() == 0.0 => 0.5,
            None if is_proven => f64::from(score.value() > 0.0),
            None => {
                let doubling_lead = 1.0 + f64::from(empties) / EMPTIES_PER_DISC;
                1.0 / (1.0 + (-score.value() / doubling_lead).exp2())
            }
        };
        Swing { step, player, before: expected(gap.best), after: expected(gap.played) }
    }

    fn after_for(self, player: Color) -> f64 {
        if player == self.player { self.after } else { 1.0 - self.after }
    }
}

fn swings(review: &Review) -> Vec<Swing> {
    let positions = review.record.positions();
    let swing = |step| match step {
        Step::Move(index) => {
            let reviewed = &review.moves[index];
            Swing::new(step, reviewed.player, reviewed.gap(), positions[reviewed.ply].empty_points())
        }
        Step::Decision(index) => {
            let reviewed = &review.decisions[index];
            Swing::new(step, reviewed.player, reviewed.gap(), 0)
        }
    };
    review.steps().into_iter().map(swing).collect()
}

/// The part of a step's fall that its player never won back.
fn lasting_fall(swings: &[Swing], index: usize) -> f64 {
    let Swing { player, before, .. } = swings[index];
    before - swings[index..].iter().map(|later| later.after_for(player)).fold(0.0, f64::max)
}

/// Of equal falls, the last.
fn greatest(swings: &[Swing], counts: impl Fn(Swing) -> bool, fall: impl Fn(usize) -> f64) -> Option<Step> {
    let candidates = (0..swings.len()).filter(|&index| counts(swings[index]) && fall(index) > LEAST_FALL);
    candidates.max_by(|&one, &other| fall(one).total_cmp(&fall(other))).map(|index| swings[index].step)
}

/// The step that lost the game or, in a draw, that threw a win away.
pub fn turning_point(review: &Review) -> Option<Step> {
    let swings = swings(review);
    let last = *swings.last()?;
    let ending = review.record.ending();
    let lost_on_the_board = Color::BOTH.into_iter().find(|&color| last.after_for(color) < LOST);
    let lost_by_the_record = ending.and_then(|ending| ending.winner).map(|winner| !winner);
    let lasting = |index| lasting_fall(&swings, index);

    if let Some(loser) = lost_on_the_board.or(lost_by_the_record) {
        let is_losers = |swing: Swing| swing.player == loser;
        let plain = |index: usize| swings[index].before - swings[index].after;
        return greatest(&swings, is_losers, lasting).or_else(|| greatest(&swings, is_losers, plain));
    }
    let is_drawn = ending.is_some() || review.moves.last().is_some_and(|last| last.played.score.is_proven());
    greatest(&swings, |swing| is_drawn && swing.before > 1.0 - LOST, lasting)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Evaluation, Move};
    use crate::game::{Game, Variant};
    use crate::record::{Ending, Record};
    use crate::search::Certainty;
    use crate::study::review::{Choice, ReviewedMove};

    /// The number of the turning move in a game whose positions have these `leads` for Black.
    fn turning_move(leads: &[f64], proof: Certainty, winner: Option<Color>) -> Option<usize> {
        let start = Variant::usual(Game::Othello).start();
        let line = ["f5", "d6", "c3", "d3", "c4", "f4"].map(|name| name.parse::<Move>().unwrap());
        let mut record = Record::of_line(start, &line[..leads.len() - 1]);
        record.tags.ending = Some(Ending::won_by(winner));
        let reviewed = |(ply, pair): (usize, &[f64])| {
            let sign = if ply % 2 == 0 { 1.0 } else { -1.0 };
            let choice = |lead: f64| Choice {
                score: SearchScore { score: Evaluation::Discs(sign * lead), proof },
                line: vec![line[ply]],
            };
            ReviewedMove {
                best: choice(pair[0]),
                ..ReviewedMove::new(ply, Color::BOTH[ply % 2], choice(pair[1]))
            }
        };
        let review = Review {
            record,
            moves: leads.windows(2).enumerate().map(reviewed).collect(),
            opening_rule: None,
            decisions: Vec::new(),
            turning_point: None,
            is_interrupted: false,
        };
        let Step::Move(index) = turning_point(&review)? else { return None };
        Some(index + 1)
    }

    #[test]
    fn the_fall_that_lasted_decides_and_not_the_most_discs() {
        let black_loses = |leads: &[f64]| turning_move(leads, Certainty::Estimate, Some(Color::White));
        assert_eq!(black_loses(&[0.0, -20.0, 2.0, -12.0, -12.0]), Some(3), "the first fall was given back");
        assert_eq!(black_loses(&[0.0, -14.0, -14.0, -50.0]), Some(1), "the game was as good as lost");
        assert_eq!(black_loses(&[-2.0, -3.0, -3.0, -16.0]), Some(3), "black never stood better");
    }

    #[test]
    fn a_proven_game_turns_where_its_outcome_last_changed() {
        let exact = |leads: &[f64], winner| turning_move(leads, Certainty::Exact, winner);
        assert_eq!(exact(&[20.0, 0.0, 0.0, -2.0], Some(Color::White)), Some(3));
        assert_eq!(exact(&[20.0, 2.0, 2.0, 0.0], None), Some(3));
        assert_eq!(exact(&[0.0, -2.0, 0.0], None), Some(2));
        assert_eq!(exact(&[0.0, 0.0, 0.0], None), None);
        assert_eq!(exact(&[-2.0, -10.0], Some(Color::White)), None);
    }
}
