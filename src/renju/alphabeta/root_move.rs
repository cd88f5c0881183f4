//! What is remembered of each of the root's moves from one iteration to the next.

use super::move_picker::RankedMove;
use crate::base::Score;

#[derive(Clone, Copy)]
pub struct RootMove {
    pub mv: RankedMove,
    /// From the last time that it was the best.
    pub score: Score,
    /// The score, if the move itself ends the game.
    pub ending: Option<Score>,
    /// The score of its proven loss, or else `INFINITE`.
    pub ceiling: Score,
    /// Its last search ended in a loss.
    pub is_lost: bool,
    /// Of all its searches.
    pub nodes: u64,
}
