//! The decisions of the Swap2 opening, each made by search.

use super::{Engine, ResourceError};
use crate::base::{Color, Move, Point};
use crate::game::Position;
use crate::search::{Budget, Limits, Query, StopSignal};

pub enum Swap2Choice {
    TakeBlack,
    /// Take White and play this move.
    TakeWhite(Move),
}

/// How many third stones are weighed for the opening.
const OPENINGS_WEIGHED: usize = 12;

impl Engine {
    /// Black, white and black stones on the `empty` board that leave the most even game found.
    pub fn swap2_opening(
        &mut self,
        empty: &Position,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<[Point; 3], ResourceError> {
        // Three stones near the centre favour Black. With Black's first near the edge and White's further
        // in, the third can tip the game either way.
        let size = empty.variant().size();
        let (first, second) = (Point::new(1, size / 4), Point::new(size / 4 + 1, size / 4 + 1));
        let mut thirds: Vec<Point> =
            Point::all(size).filter(|point| ![first, second].contains(point)).collect();
        thirds.sort_by_key(|point| point.x.abs_diff(first.x + 1).max(point.y.abs_diff(first.y + 1)));
        thirds.truncate(OPENINGS_WEIGHED);

        let share = OPENINGS_WEIGHED as u32 + 2;
        let query = Query::analysis(Limits {
            time: limits.time.map(|time| Budget::fixed(time.target.unwrap_or(time.deadline) / share)),
            nodes: limits.nodes.map(|nodes| nodes / u64::from(share)),
            ..limits
        });
        let mut best = (f64::INFINITY, thirds[0]);
        for third in thirds {
            let mut stones = [first, second, third].into_iter();
            let Ok(position) =
                stones.try_fold(empty.clone(), |position, point| position.after(Move::Place(point)))
            else {
                continue;
            };
            let imbalance = self.analyze(&position, &query, stop, &mut |_| {})?.best().score.number().abs();
            if imbalance < best.0 {
                best = (imbalance, third);
            }
        }
        Ok([first, second, best.1])
    }

    /// The better colour in a position of three or five stones, where White is to move.
    pub fn swap2_choice(
        &mut self,
        position: &Position,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Swap2Choice, ResourceError> {
        debug_assert_eq!(position.turn(), Color::White);
        let report = self.analyze(position, &Query::analysis(limits), stop, &mut |_| {})?;
        let playable = report.best_move().filter(|_| report.best().score.number() >= 0.0);
        Ok(playable.map_or(Swap2Choice::TakeBlack, Swap2Choice::TakeWhite))
    }
}
