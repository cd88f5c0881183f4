//! Solving the root by null-window searches that close in on its score (MTD(f), Plaat 1994).
//!
//! Selective solves come first. Each leaves its moves in the table for the next, and its score as the guess.

use super::state::{Bounds, Root, RootMove, SolveMode};
use crate::base::Score;
use crate::othello::endgame::solver_prospect;
use crate::othello::kind::BoardKind;
use crate::othello::score::Discs;
use crate::othello::selectivity::{NullWindow, Selectivity};
use crate::othello::split::MoveTest;
use crate::search::Stopped;

/// Each level, with the fewest empty squares at which it saves the exact solve more than it costs.
const LEVELS: [(Selectivity, i32); 6] = [
    (Selectivity::Percent73, 18),
    (Selectivity::Percent87, 27),
    (Selectivity::Percent95, 23),
    (Selectivity::Percent98, 29),
    (Selectivity::Percent99, 26),
    (Selectivity::Exact, 0),
];

impl<K: BoardKind> Root<'_, K> {
    /// Solves with rising confidence, until the `last` level is done or the time is short.
    pub fn solve(&mut self, last: Selectivity, progress: &mut dyn FnMut(&mut Self)) -> Result<(), Stopped> {
        // From here the midgame search only ranks moves.
        self.worker.extends = false;
        for (selectivity, fewest_empties) in LEVELS {
            if selectivity > last || (selectivity < last && self.empties < fewest_empties) {
                continue;
            }
            for root_move in &mut self.moves {
                root_move.likely = root_move.proven;
            }
            for line in 0..self.lines {
                self.solve_line(line, selectivity)?;
                progress(self);
            }
            if !self.has_time_to_go_on() {
                break;
            }
        }
        Ok(())
    }

    /// Brings the best of the moves from `line` on to that place, and finds what the mode asks of its score.
    fn solve_line(&mut self, line: usize, selectivity: Selectivity) -> Result<(), Stopped> {
        match self.mode {
            SolveMode::Outcome => self.find_outcome(line, selectivity),
            SolveMode::Play if selectivity == Selectivity::Exact => {
                self.find_outcome(line, selectivity)?;
                self.find_margin(line, selectivity)
            }
            SolveMode::Play | SolveMode::Exact => self.find_margin(line, selectivity),
        }
    }

    fn find_outcome(&mut self, line: usize, selectivity: Selectivity) -> Result<(), Stopped> {
        let wins = NullWindow { alpha: Discs::DRAW, selectivity };
        let draws = NullWindow { alpha: Discs::DRAW - 1, selectivity };
        // The likelier question goes first, since its answer may make the other needless.
        let windows = if self.moves[line].score > Score::DRAW { [wins, draws] } else { [draws, wins] };
        for window in windows {
            self.promote_first_above(line, window)?;
        }
        Ok(())
    }

    fn find_margin(&mut self, line: usize, selectivity: Selectivity) -> Result<(), Stopped> {
        // With an odd number of squares the margins are odd, except for a draw that leaves some empty.
        let step = 2 - self.worker.kind.squares() % 2;
        let mut guess = Discs::nearest(self.moves[line].score, step);
        loop {
            let Bounds { lower, upper } = self.line_bounds(line, |root_move| root_move.likely);
            if lower == upper {
                self.moves[line].score = lower.to_score();
                self.moves[line].selectivity = Some(selectivity);
                return Ok(());
            }
            guess = guess.clamp(lower + step, upper);
            self.promote_first_above(line, NullWindow { alpha: guess - 1, selectivity })?;
        }
    }

    /// Solves the moves from `line` on until one beats the window, and brings that one to `line`.
    fn promote_first_above(&mut self, line: usize, window: NullWindow) -> Result<(), Stopped> {
        for index in line..self.moves.len() {
            if index > line && self.worker.has_helpers {
                self.solve_together(index, window)?;
            }
            let root_move = &mut self.moves[index];
            if root_move.is_open(window) {
                let bound = -self.worker.solve(root_move.child.board, window.reversed())?;
                root_move.narrow(window, bound);
            }
            if root_move.likely.lower > window.alpha {
                self.promote(index, line);
                break;
            }
        }
        Ok(())
    }

    /// Has all threads solve the moves from `index` on. One that beats the window comes to `index`.
    fn solve_together(&mut self, index: usize, window: NullWindow) -> Result<(), Stopped> {
        let open = self.moves[index..].iter().filter(|root_move| root_move.is_open(window));
        let rest: Vec<_> = open.filter_map(RootMove::candidate).collect();
        let Some(prospect) = rest.first().map(|next| solver_prospect(self.empties, next, window.alpha))
        else {
            return Ok(());
        };
        if !self.worker.should_split(prospect.height, rest.len()) {
            return Ok(());
        }
        let found = self.worker.split::<Discs>(&self.node, &rest, MoveTest::Solve(window), prospect)?;
        if found.score() > window.alpha {
            self.promote(self.index_of(found.square()), index);
            self.moves[index].narrow(window, found.score());
        } else {
            for root_move in self.moves[index..].iter_mut().filter(|root_move| root_move.is_open(window)) {
                root_move.narrow(window, found.score());
            }
        }
        Ok(())
    }
}

impl<B> RootMove<B> {
    /// Whether what is known leaves `window` unanswered.
    fn is_open(&self, window: NullWindow) -> bool {
        (self.likely.lower..self.likely.upper).contains(&window.alpha)
    }

    /// Takes in the `bound` that a solve of `window` returned.
    fn narrow(&mut self, window: NullWindow, bound: Discs) {
        // Selective searches may contradict each other; the earlier answer stands.
        let bound = bound.clamp(self.likely.lower, self.likely.upper);
        if bound > window.alpha {
            self.likely.lower = bound;
        } else {
            self.likely.upper = bound;
        }
        if window.selectivity == Selectivity::Exact {
            self.proven = self.likely;
        }
        let score = self.likely.clamp(self.score);
        if score != self.score {
            self.score = score;
            self.selectivity = None;
        }
    }
}
