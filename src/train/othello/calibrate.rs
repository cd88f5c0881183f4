//! Fitting ProbCut's error model, by searching positions at every depth and comparing the scores.

use rayon::prelude::*;

use super::sample_board::SampleBoard;
use super::samples::Sample;
use super::selfplay::TABLE_BYTES;
use crate::cpu::Backend;
use crate::othello::eval::error_model::{ErrorModel, TERMS, terms};
use crate::othello::eval::{FEWEST_EMPTIES, Weights};
use crate::othello::{DISC, Evaluator, Player, Position, Selectivity, search_to_depth};
use crate::search::{Depth, Shared, with_own_tables};
use crate::train::least_squares::least_squares;
use crate::train::{Error, Observer, Round};

/// Scores beyond this vary less, and no search has its window there unless the game is decided.
const CONTESTED: i16 = 30 * DISC as i16;

/// The model's terms for a pair of searches, and the deviation that their scores suggest.
type Comparison = ([f32; TERMS], f32);

/// The depths to calibrate at: somewhat beyond those that the round played at.
#[derive(Clone, Copy)]
struct Reach {
    depth: i32,
    exact: i32,
}

/// Replaces the error models of `weights` with ones measured on `samples`.
pub fn calibrate<B: SampleBoard>(
    backend: Backend,
    weights: &mut Weights,
    round: Round,
    samples: &[Sample<B>],
    observer: &dyn Observer,
) -> Result<(), Error> {
    let reach = Reach { depth: round.depth as i32 + 3, exact: round.exact as i32 + 7 };
    let contested = samples
        .iter()
        .filter(|sample| sample.score.abs() < CONTESTED && sample.board.position().empties() > 7);
    let positions: Vec<Position> = contested
        .step_by(7)
        .take((round.games / 100).clamp(50, 4000))
        .map(|sample| sample.board.position())
        .collect();
    observer.begin("error model", positions.len());
    let evaluator = Evaluator::new(weights.clone());
    let player = Player { evaluator: &evaluator, backend, selectivity: Selectivity::Percent99 };
    let measure = |position: &Position| {
        observer.advance(1);
        // An empty table for each position, or a shallow search would find a deeper one's scores.
        with_own_tables(TABLE_BYTES, |shared| compare(shared, player, position, reach))
    };
    let measured: Vec<[Vec<Comparison>; 2]> = positions.par_iter().map(measure).collect::<Result<_, _>>()?;
    for (kind, error_model) in
        [&mut weights.midgame_error, &mut weights.endgame_error].into_iter().enumerate()
    {
        let comparisons = || measured.iter().flat_map(|both| both[kind].iter().copied());
        if comparisons().count() > 10 * TERMS {
            *error_model = ErrorModel(least_squares(comparisons()));
        }
    }
    Ok(())
}

/// The errors of shallow searches against deeper ones, and against the exact score.
fn compare(shared: Shared, player: Player, position: &Position, reach: Reach) -> [Vec<Comparison>; 2] {
    let empties = position.empties() as i32;
    let score_at = |plies| match search_to_depth(shared, player, position, Depth::from_plies(plies)) {
        Some((_, score)) => score.points(),
        None => position.margin() * DISC,
    };
    // By depth, from the static evaluation on.
    let mut scores = vec![player.evaluator.evaluate(position).points()];
    let deepest = reach.depth.min(empties - FEWEST_EMPTIES);
    scores.extend((1..=deepest).map(score_at));

    let comparison = |shallow: usize, deep: i32, score: i32| {
        // For normal errors, the standard deviation is this multiple of the mean size.
        let deviation = (score - scores[shallow]).abs() as f32 * 1.2533 / DISC as f32;
        (terms(empties, shallow as i32, deep), deviation)
    };
    let mut midgame = Vec::new();
    for (deep, &score) in scores.iter().enumerate() {
        midgame.extend((0..deep).map(|shallow| comparison(shallow, deep as i32, score)));
    }
    let mut endgame = Vec::new();
    if empties <= reach.exact {
        let exact = score_at(empties);
        endgame.extend((0..scores.len()).map(|shallow| comparison(shallow, empties, exact)));
    }
    [midgame, endgame]
}
