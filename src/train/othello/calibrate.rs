//! Fitting the tempo bonus and ProbCut's error model, by searching positions at every depth and comparing the scores.

use rayon::prelude::*;

use super::sample_board::SampleBoard;
use super::samples::Sample;
use super::selfplay::TABLE_BYTES;
use crate::cpu::Backend;
use crate::othello::eval::error_model::{ErrorModel, TERMS, terms};
use crate::othello::eval::network::{ACTIVATION_BITS, OUTPUT_DISCS, WEIGHT_BITS};
use crate::othello::eval::{FEWEST_EMPTIES, Weights};
use crate::othello::{DISC, Evaluator, Position, SearchParams, Selectivity, search_to_depth};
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

/// Gives freshly fitted `weights` their tempo bonus and error models, as measured on `samples`.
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
    let params = SearchParams { evaluator: &evaluator, backend, selectivity: Selectivity::Percent99 };
    let measure = |position: &Position| {
        observer.advance(1);
        // An empty table for each position, or a shallow search would find a deeper one's scores.
        with_own_tables(TABLE_BYTES, |shared| Ladder::climb(shared, params, position, reach))
    };
    let mut ladders: Vec<Ladder> = positions.par_iter().map(measure).collect::<Result<_, _>>()?;

    let tempo = Tempo::fitted_to(&ladders);
    for (empties, head) in (0..).zip(weights.network.heads.iter_mut()) {
        let output = i64::from(tempo.points(empties)) << (ACTIVATION_BITS + WEIGHT_BITS);
        head.bias = head.bias.saturating_add((output / i64::from(OUTPUT_DISCS * DISC)) as i32);
    }
    ladders.iter_mut().for_each(|ladder| ladder.add(&tempo));

    let refit = |error_model: &mut ErrorModel, comparisons: Vec<Comparison>| {
        if comparisons.len() > 10 * TERMS {
            *error_model = ErrorModel(least_squares(comparisons.into_iter()));
        }
    };
    refit(&mut weights.midgame_error, ladders.iter().flat_map(Ladder::against_deeper).collect());
    refit(&mut weights.endgame_error, ladders.iter().flat_map(Ladder::against_exact).collect());
    Ok(())
}

/// A position's scores, in points.
struct Ladder {
    empties: i32,
    /// By depth, from the static evaluation on.
    scores: Vec<i32>,
    exact: Option<i32>,
}

/// What a search to `depth` gains from a point that its leaves give to their side to move.
fn sign(depth: i32) -> i32 {
    if depth % 2 == 0 { 1 } else { -1 }
}

impl Ladder {
    fn climb(shared: Shared, params: SearchParams, position: &Position, reach: Reach) -> Ladder {
        let empties = position.empties() as i32;
        let score_at = |plies| match search_to_depth(shared, params, position, Depth::from_plies(plies)) {
            Some((_, score)) => score.points(),
            None => position.margin() * DISC,
        };
        let mut scores = vec![params.evaluator.evaluate(position).points()];
        scores.extend((1..=reach.depth.min(empties - FEWEST_EMPTIES)).map(score_at));
        Ladder { empties, scores, exact: (empties <= reach.exact).then(|| score_at(empties)) }
    }

    fn add(&mut self, tempo: &Tempo) {
        for (depth, score) in (0..).zip(&mut self.scores) {
            *score += sign(depth) * tempo.points(self.empties - depth);
        }
    }

    fn comparison(&self, shallow: usize, deep: i32, score: i32) -> Comparison {
        // For normal errors, the standard deviation is this multiple of the mean size.
        let deviation = (score - self.scores[shallow]).abs() as f32 * 1.2533 / DISC as f32;
        (terms(self.empties, shallow as i32, deep), deviation)
    }

    fn against_deeper(&self) -> impl Iterator<Item = Comparison> {
        let deeper = self.scores.iter().enumerate();
        deeper.flat_map(move |(deep, &score)| {
            (0..deep).map(move |shallow| self.comparison(shallow, deep as i32, score))
        })
    }

    fn against_exact(&self) -> impl Iterator<Item = Comparison> {
        let shallower = 0..self.scores.len();
        shallower.filter_map(|shallow| Some(self.comparison(shallow, self.empties, self.exact?)))
    }
}

/// A bonus for the side to move, as a parabola in the empty squares.
///
/// Whoever moves last in a search picks the luckiest estimate, so odd depths score high and even ones low. The
/// bonus goes to the other side, and levels them.
struct Tempo([f32; 3]);

impl Tempo {
    /// The swing grows with the first few plies, and only its full size matters.
    const LEAST_DEPTH: usize = 4;

    fn terms(empties: i32) -> [f32; 3] {
        let stage = empties.min(56) as f32 / 30.0;
        [1.0, stage, stage * stage]
    }

    fn fitted_to(ladders: &[Ladder]) -> Tempo {
        let mut swings = Vec::new();
        for Ladder { empties, scores, .. } in ladders {
            for depth in Tempo::LEAST_DEPTH..scores.len() - 1 {
                // The bonus lifts this score and lowers its neighbours', so it closes twice its size.
                let gap = (scores[depth - 1] + scores[depth + 1]) as f32 / 2.0 - scores[depth] as f32;
                swings.push((Tempo::terms(empties - depth as i32), sign(depth as i32) as f32 * gap / 2.0));
            }
        }
        Tempo(if swings.len() < 1000 { [0.0; 3] } else { least_squares(swings.into_iter()) })
    }

    fn points(&self, empties: i32) -> i32 {
        self.0.iter().zip(Tempo::terms(empties)).map(|(weight, term)| weight * term).sum::<f32>() as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tempo_levels_odd_and_even_depths() {
        let swinging = |empties| Ladder {
            empties,
            scores: (0..10).map(|depth| 500 - sign(depth) * (40 + empties - depth)).collect(),
            exact: None,
        };
        let mut ladders: Vec<Ladder> = (0..400).map(|index| swinging(15 + index % 40)).collect();
        let tempo = Tempo::fitted_to(&ladders);
        for ladder in &mut ladders {
            ladder.add(&tempo);
            assert!(ladder.scores.iter().all(|score| (score - 500).abs() <= 1), "{:?}", ladder.scores);
        }
    }
}
