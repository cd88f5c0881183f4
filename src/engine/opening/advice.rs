//! What a decision is worth, given the scores of the moves that it leads to.

use super::ranking::Scored;
use crate::base::{Evaluation, Point, Score};
use crate::renju::{Decision, Opening, Task};

#[derive(Clone, Debug)]
pub struct Advice {
    pub decision: Decision,
    /// For the player who decides, with best play in the rest of the opening.
    pub points: f64,
}

impl Advice {
    pub fn score(&self) -> Evaluation {
        Evaluation::of_points(Score::new(self.points as i32))
    }
}

/// Of equal decisions, the earlier stays first.
pub fn best_first(mut all: Vec<Advice>) -> Vec<Advice> {
    all.sort_by(|one, other| other.points.total_cmp(&one.points));
    all
}

pub fn stay_and_swap(staying: f64) -> Vec<Advice> {
    vec![
        Advice { decision: Decision::Stay, points: staying },
        Advice { decision: Decision::Swap, points: -staying },
    ]
}

/// `points` are for whoever acts next in `next`. The result is for whoever decided in `opening`.
pub fn for_decider(opening: &Opening, next: &Opening, points: f64) -> f64 {
    let actor = |opening: &Opening| {
        opening.holder_of(opening.next().map_or(opening.position().turn(), |(color, _)| color))
    };
    if actor(opening) == actor(next) { points } else { -points }
}

/// The width of the central square in which the next stone must go, if it is placed and not offered.
pub fn next_width(opening: &Opening) -> Option<u8> {
    opening.tasks_left().find_map(|task| if let Task::Place(width) = task { Some(width) } else { None })?
}

/// Their order must not tell which is the worst.
pub fn offer_of(moves: &[Scored]) -> Advice {
    let mut points: Vec<Point> = moves.iter().map(|scored| scored.point).collect();
    points.sort();
    let worst = moves.iter().map(|scored| scored.score.number()).fold(f64::INFINITY, f64::min);
    Advice { decision: Decision::Offer(points), points: worst }
}

/// Taraguchi: a swap leaves the opponent to find the most even of the `fifths`, since one more swap follows it.
pub fn worth_of_swap(opening: &Opening, fifths: &[Scored]) -> Option<f64> {
    let allowed: Vec<Point> = opening.free_points(next_width(opening)).collect();
    let fifths = fifths.iter().filter(|fifth| allowed.contains(&fifth.point));
    fifths.map(|fifth| fifth.score.number().abs()).min_by(f64::total_cmp)
}
