//! Opening decisions by chance: a yardstick for the searched ones, and a beginner's.

use crate::base::{Move, Point, Random};
use crate::renju::{Decision, Opening, Symmetries, Task};

/// The most offers that are worth declaring.
pub(super) const MAX_DECLARED: usize = 8;
/// Every number up to 10 divides it, so one roll is fair among any usual number of choices.
const DIE_SIDES: usize = 5040;

/// Any legal decision on `task`.
pub(super) fn decision(opening: &Opening, task: Task, random: &mut Random) -> Decision {
    let roll = random.below(DIE_SIDES);
    let takes_third_choice = roll.is_multiple_of(3);
    match task {
        Task::Place(width) => Decision::Place(Move::Place(shuffled_points(opening, width, random)[0])),
        Task::Offer(count) => offer(opening, count, random),
        Task::SwapOrOffer(count) if takes_third_choice => offer(opening, count, random),
        Task::SwapOrAdd if takes_third_choice => Decision::Add,
        Task::Declare(most) => Decision::Declare(1 + roll % most.min(MAX_DECLARED)),
        Task::Keep => Decision::Keep(opening.offers()[roll % opening.offers().len()]),
        _ if roll.is_multiple_of(2) => Decision::Swap,
        _ => Decision::Stay,
    }
}

fn offer(opening: &Opening, count: usize, random: &mut Random) -> Decision {
    let points = shuffled_points(opening, None, random);
    let distinct = Symmetries::of(opening.position()).distinct(points);
    Decision::Offer(distinct[..count].to_vec())
}

/// The free points in the central square of that `width`, or anywhere.
pub(super) fn shuffled_points(opening: &Opening, width: Option<u8>, random: &mut Random) -> Vec<Point> {
    let mut points: Vec<Point> = opening.free_points(width).collect();
    random.shuffle(&mut points);
    points
}
