//! Fitting ProbCut's error model, by searching positions at every depth and comparing the scores.

use rayon::prelude::*;

use super::samples::Sample;
use super::with_team;
use crate::othello::eval::spread::{Spread, TERMS, terms};
use crate::othello::eval::{DISC, FEWEST_EMPTIES, Weights};
use crate::othello::{Board, Evaluator, Kernel, Selectivity, Team, appraise};
use crate::train::least_squares::least_squares;
use crate::train::{Error, Observer, Round};

/// Scores beyond this vary less, and no search has its window there unless the game is decided.
const CONTESTED: i16 = 30 * DISC as i16;

type Comparison = ([f32; TERMS], f32);

/// The depths to calibrate at: somewhat beyond those that the round played at.
#[derive(Clone, Copy)]
struct Reach {
    depth: i32,
    exact: i32,
}

/// Replaces the error models of `weights` with ones measured on `samples`.
pub fn calibrate<K: Kernel>(
    kernel: K,
    weights: &mut Weights,
    round: Round,
    samples: &[Sample],
    observer: &dyn Observer,
) -> Result<(), Error> {
    let reach = Reach { depth: round.depth as i32 + 3, exact: round.exact as i32 + 7 };
    let contested =
        samples.iter().filter(|sample| sample.score.abs() < CONTESTED && sample.board.empties() > 7);
    let boards: Vec<Board> =
        contested.step_by(7).take((round.games / 100).clamp(50, 4000)).map(|sample| sample.board).collect();
    observer.begin("error model", boards.len());
    let evaluator = Evaluator::new(weights.clone());
    let measure = |&board: &Board| {
        observer.advance(1);
        // An empty table for each position, or a shallow search would find a deeper one's scores.
        with_team(kernel, &evaluator, Selectivity::SAFEST, |team| compare(team, board, reach))
    };
    let measured: Vec<[Vec<Comparison>; 2]> = boards.par_iter().map(measure).collect::<Result<_, _>>()?;
    for (kind, spread) in [&mut weights.midgame_spread, &mut weights.endgame_spread].into_iter().enumerate() {
        let comparisons = || measured.iter().flat_map(|both| both[kind].iter().copied());
        if comparisons().count() > 10 * TERMS {
            *spread = Spread(least_squares(comparisons()));
        }
    }
    Ok(())
}

/// The errors of shallow searches against deeper ones, and against the exact score.
fn compare<K: Kernel>(team: Team<K>, board: Board, reach: Reach) -> [Vec<Comparison>; 2] {
    let empties = board.empties();
    let score = |depth| appraise(team, board, depth).map_or(board.final_margin() * DISC, |(_, score)| score);
    let mut scores = vec![team.evaluator.estimate(team.kernel, board)];
    scores.extend((1..=reach.depth.min(empties - FEWEST_EMPTIES)).map(score));
    let comparison = |shallow: usize, deep: i32, score: i32| {
        // For normal errors, the standard deviation is this multiple of the mean size.
        let deviation = (score - scores[shallow]).abs() as f32 * 1.2533 / DISC as f32;
        (terms(empties, shallow as i32, deep), deviation)
    };
    let pairs = (1..scores.len()).flat_map(|deep| (0..deep).map(move |shallow| (shallow, deep)));
    let midgame = pairs.map(|(shallow, deep)| comparison(shallow, deep as i32, scores[deep])).collect();
    let exact = (empties <= reach.exact).then(|| score(empties));
    let endgame = exact.into_iter().flat_map(|exact| (0..scores.len()).map(move |shallow| (shallow, exact)));
    [midgame, endgame.map(|(shallow, exact)| comparison(shallow, empties, exact)).collect()]
}
