//! One game of self-play, and the labels of its positions.

use super::samples::Sample;
use crate::base::Random;
use crate::othello::eval::{DISC, FEWEST_EMPTIES};
use crate::othello::{Board, Kernel, Team, appraise, squares};
use crate::train::Round;

/// One move in so many is random, since most positions that a search evaluates follow some mistake.
const BLUNDER_ODDS: usize = 10;

struct Ply {
    board: Board,
    score: i32,
    /// The score is a guess, and the rest of the game has a bearing on it.
    revisable: bool,
}

/// Appends the game's samples to `samples`.
pub fn play_game<K: Kernel>(team: Team<K>, round: Round, random: &mut Random, samples: &mut Vec<Sample>) {
    team.shared.storage.begin_search();
    let kernel = team.kernel;
    let random_move = |board: Board, random: &mut Random| {
        let moves = kernel.moves(board);
        let square = squares(moves).nth(random.below(moves.count_ones().max(1) as usize));
        square.map_or(board.passed(), |square| kernel.play(board, square))
    };
    // Short openings would give the same few positions again and again, so most are longer.
    let opening = random.below(8) + random.below(8);
    let mut board = (0..opening).fold(Board::START, |board, _| random_move(board, random));
    let mut plies = Vec::new();
    while board.empties() >= FEWEST_EMPTIES {
        let solves = board.empties() <= round.exact as i32;
        let depth = if solves { board.empties() } else { round.depth as i32 };
        let Some((best, score)) = appraise(team, board, depth) else {
            plies.push(Ply { board, score: board.final_margin() * DISC, revisable: false });
            break;
        };
        // A mistake costs nothing once the labels are exact.
        let odds = if solves { 3 } else { BLUNDER_ODDS };
        let next = if random.below(odds) == 0 { random_move(board, random) } else { best };
        plies.push(Ply { board, score, revisable: !solves && (next == best || round.hindsight == 100) });
        board = next;
    }

    let mut later: Option<f32> = None;
    for Ply { board, score, revisable } in plies.into_iter().rev() {
        let hindsight = later.filter(|_| revisable).map_or(0.0, |later| -later - score as f32);
        let label = *later.insert(score as f32 + round.hindsight as f32 / 100.0 * hindsight);
        samples.push(Sample { board, score: label.round() as i16 });
    }
}
