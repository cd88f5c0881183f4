//! One iteration of the midgame search at the root, with aspiration windows.

use super::state::{Root, RootMove};
use crate::base::Score;
use crate::othello::kind::BoardKind;
use crate::othello::midgame::midgame_prospect;
use crate::othello::score::{DISC, INFINITE, UNREACHABLE_MARGIN};
use crate::othello::split::MoveTest;
use crate::search::{Depth, Stopped, Window};

const ASPIRATION_DEPTH: Depth = Depth::from_plies(4);
const ASPIRATION_MARGIN: i32 = 5 * DISC / 4;

impl<K: BoardKind> Root<'_, K> {
    pub fn deepen(&mut self, depth: Depth) -> Result<(), Stopped> {
        for line in 0..self.lines {
            let mut margin = if depth >= ASPIRATION_DEPTH { ASPIRATION_MARGIN } else { UNREACHABLE_MARGIN };
            loop {
                let centre = self.moves[line].score;
                let window =
                    Window { alpha: (centre - margin).max(-INFINITE), beta: (centre + margin).min(INFINITE) };
                let score = self.find_best(line, depth, window)?;
                if window.alpha < score && score < window.beta {
                    break;
                }
                margin *= 3;
            }
            self.moves[..=line].sort_by_key(|root_move| -root_move.score);
        }
        self.depth = depth;
        Ok(())
    }

    /// Brings the best of the moves from `line` on to that place, if it beats the window's `alpha`.
    fn find_best(&mut self, line: usize, depth: Depth, window: Window) -> Result<Score, Stopped> {
        let mut best = window.alpha;
        for index in line..self.moves.len() {
            if index > line && !self.bring_forward_a_better_move(index, depth, best)? {
                break;
            }
            let child = &self.moves[index].child;
            let score = self.worker.scout_move(child, depth, window.raised_to(best), index == line)?;
            if score > best {
                best = score;
                self.moves[index].score = score;
                self.promote(index, line);
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Has all threads look for a move from `index` on that beats `alpha`, and brings it to `index`. Returns
    /// false if there is none, and true if there is or if they did not look.
    fn bring_forward_a_better_move(
        &mut self,
        index: usize,
        depth: Depth,
        alpha: Score,
    ) -> Result<bool, Stopped> {
        if !self.worker.has_helpers {
            return Ok(true);
        }
        let rest: Vec<_> = self.moves[index..].iter().filter_map(RootMove::candidate).collect();
        let prospect = midgame_prospect(depth, &rest[0], alpha);
        if !self.worker.should_split(prospect.height, rest.len()) {
            return Ok(true);
        }
        let found =
            self.worker.split::<Score>(&self.node, &rest, MoveTest::Search { depth, alpha }, prospect)?;
        if found.score() > alpha {
            self.promote(self.index_of(found.square()), index);
        }
        Ok(found.score() > alpha)
    }
}
