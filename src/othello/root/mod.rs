//! The top of the search: iterative deepening, then a solve once the end is in reach.

use super::board::{Board, MAX_MARGIN, Square, squares};
use super::eval::DISC;
use super::kernel::Kernel;
use super::midgame::INFINITE;
use super::position::Position;
use super::worker::{Team, Worker};
use crate::base::Move;
use crate::search::{Control, Line, Progress, Proof, Query, Report, Score, Shared, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The best move that the limits allow: the outcome is proven first, then the margin.
    Play,
    /// The exact margin by the quickest way.
    Exact,
    /// Win, draw or loss.
    Outcome,
}

const ASPIRATION: i32 = 2 * DISC;

struct RootMove {
    mv: Move,
    child: Board,
    /// The midgame score; reliable only for the moves that are reported.
    estimate: i32,
    /// Proven bounds in discs.
    lower: i32,
    upper: i32,
    /// Perfect replies, once the margin is exact.
    continuation: Vec<Move>,
}

struct Root<'a, K> {
    worker: Worker<'a, K>,
    control: &'a Control,
    /// Best first at all times, so that a stop anywhere leaves an answer.
    moves: Vec<RootMove>,
    lines: usize,
    goal: Goal,
    empties: i32,
    depth: i32,
}

/// Searches on the current thread pool.
pub fn search<K: Kernel>(
    kernel: K,
    shared: Shared,
    position: &Position,
    query: &Query,
    goal: Goal,
    progress: Progress,
) -> Report {
    let moves: Vec<RootMove> = (position.legal_moves().into_iter().filter(|&mv| query.allows(mv)))
        .map(|mv| RootMove {
            mv,
            child: play(kernel, position.board, mv),
            estimate: 0,
            lower: -MAX_MARGIN,
            upper: MAX_MARGIN,
            continuation: Vec::new(),
        })
        .collect();
    if moves.is_empty() {
        return Report::finished_game(Score::Discs(position.board.final_margin().into()), shared.control);
    }
    let mut root = Root {
        worker: Team { kernel, shared }.worker(),
        control: shared.control,
        lines: query.lines.clamp(1, moves.len()),
        moves,
        goal,
        empties: position.board.empties(),
        depth: 0,
    };
    let depth_limit = query.limits.depth.map_or(i32::MAX, |depth| depth.clamp(1, 64) as i32);
    // Being stopped is no failure here: the moves hold whatever was finished.
    let _ = root.run(depth_limit, query.in_game, progress);
    root.report()
}

fn play<K: Kernel>(kernel: K, board: Board, mv: Move) -> Board {
    mv.point().map_or(board.passed(), |point| kernel.play(board, Square::at(point)))
}

impl<K: Kernel> Root<'_, K> {
    fn run(&mut self, depth_limit: i32, in_game: bool, progress: Progress) -> Result<(), Stopped> {
        let solving = depth_limit >= self.empties;
        let last_depth = if solving { self.depth_before_solving() } else { depth_limit };
        for depth in 1..=last_depth {
            self.deepen(depth)?;
            progress(&self.report());
            let forced = in_game && self.moves.len() == 1;
            if forced || !self.control.has_time(55) {
                return Ok(());
            }
        }
        if solving {
            for line in 0..self.lines {
                self.prove(line)?;
                progress(&self.report());
            }
        }
        Ok(())
    }

    /// How deep the midgame search goes first. It orders the solver's moves, and in play it must also
    /// have used the time well should the solve not finish.
    fn depth_before_solving(&self) -> i32 {
        match self.goal {
            Goal::Play => (self.empties - 6).max(1),
            Goal::Exact | Goal::Outcome => (self.empties - 10).clamp(1, 24),
        }
    }

    fn deepen(&mut self, depth: i32) -> Result<(), Stopped> {
        for line in 0..self.lines {
            let mut reach = if depth > 3 { ASPIRATION } else { 2 * INFINITE };
            loop {
                let centre = self.moves[line].estimate;
                let (alpha, beta) = ((centre - reach).max(-INFINITE), (centre + reach).min(INFINITE));
                let score = self.find_best(line, depth, alpha, beta)?;
                if alpha < score && score < beta {
                    break;
                }
                reach *= 3;
            }
            self.moves[..=line].sort_by_key(|root| -root.estimate);
        }
        self.depth = depth;
        Ok(())
    }

    /// Brings the best of the moves from `line` on to that place, if it beats `alpha`.
    fn find_best(&mut self, line: usize, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let mut best = alpha;
        for index in line..self.moves.len() {
            let score = self.worker.score_move(self.moves[index].child, depth, best, beta, index == line)?;
            if score > best {
                best = score;
                self.moves[index].estimate = score;
                self.moves[line..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Brings the best of the moves from `line` on to that place and proves its score, by null-window
    /// tests that close in on it (MTD(f), Plaat 1994).
    fn prove(&mut self, line: usize) -> Result<(), Stopped> {
        if self.goal != Goal::Exact && !self.any_beats(line, 0)? {
            self.any_beats(line, -1)?;
        }
        if self.goal == Goal::Outcome {
            return Ok(());
        }
        let mut guess = self.moves[line].estimate / (2 * DISC) * 2;
        loop {
            let lower = self.moves[line].lower;
            let upper = self.moves[line..].iter().fold(lower, |upper, root| upper.max(root.upper));
            if lower == upper {
                break;
            }
            guess = guess.clamp(lower + 2, upper);
            self.any_beats(line, guess - 1)?;
        }
        self.extend_continuation(line)
    }

    /// Whether a move from `line` on beats `alpha`. The one with the best proven floor goes to `line`.
    fn any_beats(&mut self, line: usize, alpha: i32) -> Result<bool, Stopped> {
        for index in line..self.moves.len() {
            let root = &mut self.moves[index];
            if root.lower <= alpha && root.upper > alpha {
                let bound = -self.worker.solve(root.child, -alpha - 1)?;
                *(if bound > alpha { &mut root.lower } else { &mut root.upper }) = bound;
            }
            if root.lower > alpha {
                self.moves[line..=index].rotate_right(1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Plays an exactly solved move out to the end. The table has most of the answers already.
    fn extend_continuation(&mut self, line: usize) -> Result<(), Stopped> {
        let (mut board, mut score) = (self.moves[line].child, -self.moves[line].lower);
        while let Some(mv) = self.move_that_scores(board, score)? {
            self.moves[line].continuation.push(mv);
            (board, score) = (play(self.worker.kernel, board, mv), -score);
        }
        Ok(())
    }

    /// A move that keeps `score`, the exact margin of `board`; none if the game is over.
    fn move_that_scores(&mut self, board: Board, score: i32) -> Result<Option<Move>, Stopped> {
        let kernel = self.worker.kernel;
        let moves = kernel.moves(board);
        let likely = self.worker.table.probe(board).map_or(0, |entry| entry.moves()[0]);
        for square in squares(likely).chain(squares(moves & !likely)) {
            if -self.worker.solve(kernel.play(board, square), -score)? >= score {
                return Ok(Some(Move::Place(square.point())));
            }
        }
        Ok((kernel.moves(board.passed()) != 0).then_some(Move::Pass))
    }

    /// The replies that the table expects after a move.
    fn expected_replies(&self, mut board: Board) -> Vec<Move> {
        let kernel = self.worker.kernel;
        let mut replies = Vec::new();
        loop {
            let must_pass = kernel.moves(board) == 0 && kernel.moves(board.passed()) != 0;
            let mv = match self.worker.table.probe(board).map_or(0, |entry| entry.moves()[0]) {
                _ if must_pass => Move::Pass,
                0 => return replies,
                bit => Move::Place(Square::first(bit).point()),
            };
            replies.push(mv);
            board = play(kernel, board, mv);
        }
    }

    fn line(&self, index: usize) -> Line {
        let root = &self.moves[index];
        // A line's score is proven only if no later move could still turn out better.
        let upper = self.moves[index..].iter().fold(root.lower, |upper, later| upper.max(later.upper));
        let (proof, discs) = if root.lower == upper && self.goal != Goal::Outcome {
            (Proof::Exact, f64::from(upper))
        } else if root.lower.signum() == upper.signum() {
            (Proof::Outcome, f64::from(upper.signum()))
        } else {
            let estimate = root.estimate.clamp(root.lower * DISC, upper * DISC);
            (Proof::Estimate, f64::from(estimate) / f64::from(DISC))
        };
        let replies =
            if proof == Proof::Exact { root.continuation.clone() } else { self.expected_replies(root.child) };
        Line { score: Score::Discs(discs), proof, pv: [vec![root.mv], replies].concat() }
    }

    fn report(&mut self) -> Report {
        self.worker.meter.flush();
        let lines: Vec<Line> = (0..self.lines).map(|index| self.line(index)).collect();
        let depth = if lines[0].proof == Proof::Estimate { self.depth } else { self.empties };
        Report::new(lines, depth as u32, self.control)
    }
}

#[cfg(test)]
mod tests;
