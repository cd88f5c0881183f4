//! What a book says of a position, or of the same stones a little way off.

use crate::base::{Evaluation, Point};
use crate::renju::position::Position;

/// The most columns and rows by which stones are shifted. Further than that, the edges change too much.
const MAX_SHIFT: i8 = 2;

/// A good move in a position, as a book names it.
#[derive(Clone, Copy)]
pub struct Advice {
    pub point: Point,
    pub score: Evaluation,
    /// It is known to win, so no other move need be tried.
    pub is_proven_win: bool,
}

pub type Adviser<'a> = &'a (dyn Fn(&Position) -> Option<Advice> + Sync);

/// The position's own proven move, or else that of its nearest shifted copy, or else any advice of its own.
pub fn best_advice(adviser: Adviser, position: &Position) -> Option<Advice> {
    let own = adviser(position);
    if own.is_some_and(|advice| advice.is_proven_win) {
        return own;
    }
    let steps = || -MAX_SHIFT..=MAX_SHIFT;
    let mut shifts: Vec<(i8, i8)> = steps().flat_map(|x| steps().map(move |y| (x, y))).collect();
    shifts.retain(|&shift| shift != (0, 0));
    shifts.sort_by_key(|&(x, y)| x * x + y * y);
    shifts.into_iter().find_map(|shift| shifted_win(adviser, position, shift)).or(own)
}

/// The edges lie elsewhere there, so it is only likely to win here.
fn shifted_win(adviser: Adviser, position: &Position, (x, y): (i8, i8)) -> Option<Advice> {
    let size = position.size();
    let stones = position.stones().map(|(point, color)| Some((shifted(point, (x, y), size)?, color)));
    let copy = Position::from_stones(position.rule(), size, stones.collect::<Option<_>>()?, position.turn());
    let advice = adviser(&copy).filter(|advice| advice.is_proven_win)?;
    Some(Advice { point: shifted(advice.point, (-x, -y), size)?, is_proven_win: false, ..advice })
}

fn shifted(point: Point, (x, y): (i8, i8), size: u8) -> Option<Point> {
    let point = Point::new(point.x.checked_add_signed(x)?, point.y.checked_add_signed(y)?);
    point.fits(size).then_some(point)
}
