//! One iteration of the midgame search at the root, with aspiration windows.

use super::state::Root;
use crate::base::Score;
use crate::othello::kind::BoardKind;
use crate::othello::score::{DISC, INFINITE, UNREACHABLE_MARGIN};
use crate::search::{Depth, Stopped, Window};

const ASPIRATION_DEPTH: Depth = Depth::from_plies(4);
const ASPIRATION_MARGIN: i32 = 2 * DISC;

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
}
