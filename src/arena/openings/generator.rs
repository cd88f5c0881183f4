//! Random openings that a short search finds balanced.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use parking_lot::Mutex;

use crate::base::{Evaluation, Move, Point, Random};
use crate::engine::{Assets, Engine, Goal, Query, ResourceError, Settings};
use crate::game::{Game, Position, Variant};
use crate::search::{Limits, StopSignal};

/// Each round has this many random openings of its own to choose from.
const CANDIDATES: usize = 24;
const OTHELLO_PLIES: usize = 10;
const FIVE_IN_A_ROW_PLIES: usize = 5;
/// Stones go in a square this wide, anywhere but the outer rows: near an edge the first move is worth less.
const AREA: usize = 7;
const OUTER_ROWS: usize = 2;
/// After so many failures in a row, the board is taken to have no opening, or no new one.
const ATTEMPTS: usize = 100;
/// The search that evaluates a candidate. A node limit makes it the same on every machine.
const SEARCH_NODES: u64 = 60_000;
const BALANCED_DISCS: f64 = 2.0;
const BALANCED_POINTS: f64 = 50.0;

pub struct Generator {
    variant: Variant,
    stream: Mutex<Stream>,
}

impl Generator {
    pub fn new(variant: Variant, seed: u64) -> Generator {
        let stream = Stream { variant, random: Random(seed), seen: HashSet::new(), candidates: Vec::new() };
        Generator { variant, stream: Mutex::new(stream) }
    }

    /// A round's opening. It depends on no other round's search, so shards need not repeat each other's.
    pub fn of_round(&self, round: usize) -> Result<Vec<Move>, ResourceError> {
        let candidates = self.stream.lock().of_round(round);
        most_balanced(self.variant, candidates)
    }
}

/// Random openings, no two of which are the same position in any orientation.
struct Stream {
    variant: Variant,
    random: Random,
    /// Hashes of canonical positions, which would take far more memory themselves.
    seen: HashSet<u64>,
    candidates: Vec<Vec<Move>>,
}

impl Stream {
    fn of_round(&mut self, round: usize) -> Vec<Vec<Move>> {
        let mut repeats = 0;
        while self.candidates.len() < (round + 1) * CANDIDATES {
            let moves = self.random_opening();
            let (canonical, _) = end_of(self.variant, &moves).canonical();
            if self.seen.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(canonical)) {
                self.candidates.push(moves);
                repeats = 0;
            } else if repeats > ATTEMPTS {
                // A small board has run out of positions.
                self.seen.clear();
            } else {
                repeats += 1;
            }
        }
        self.candidates[round * CANDIDATES..][..CANDIDATES].to_vec()
    }

    /// No move at all on a board so blocked that its games end too soon.
    fn random_opening(&mut self) -> Vec<Move> {
        (0..ATTEMPTS).find_map(|_| self.try_opening()).unwrap_or_default()
    }

    /// None if a move is illegal, or the game ends.
    fn try_opening(&mut self) -> Option<Vec<Move>> {
        let is_othello = self.variant.game() == Game::Othello;
        let size = usize::from(self.variant.size());
        let plies = if is_othello { OTHELLO_PLIES.min(size * size / 6) } else { FIVE_IN_A_ROW_PLIES };
        let area = size.min(AREA);
        let border = ((size - area) / 2).min(OUTER_ROWS);
        let left = border + self.random.below(size - area - 2 * border + 1);
        let bottom = border + self.random.below(size - area - 2 * border + 1);

        let mut moves = Vec::new();
        let mut position = self.variant.start();
        for _ in 0..plies {
            let mv = if is_othello {
                let legal = position.legal_moves();
                *legal.get(self.random.below(legal.len().max(1)))?
            } else {
                let x = left + self.random.below(area);
                let y = bottom + self.random.below(area);
                Move::Place(Point::new(x as u8, y as u8))
            };
            position = position.after(mv).ok()?;
            moves.push(mv);
        }
        position.outcome().is_none().then_some(moves)
    }
}

fn end_of(variant: Variant, moves: &[Move]) -> Position {
    let mut position = variant.start();
    for &mv in moves {
        position = position.after(mv).expect("only legal moves are generated");
    }
    position
}

/// The first candidate that a short search calls balanced, or else the nearest to it.
fn most_balanced(variant: Variant, candidates: Vec<Vec<Move>>) -> Result<Vec<Move>, ResourceError> {
    let settings = Settings::new(1, Some(1));
    let mut engine = Engine::new(settings, Assets::default());
    let query = Query::new(Goal::Lines(1), Limits::nodes(SEARCH_NODES));
    let (mut best, mut least_imbalance) = (Vec::new(), f64::INFINITY);
    for moves in candidates {
        let report = engine.search(&end_of(variant, &moves), &query, &StopSignal::default(), &mut |_| {})?;
        let score = report.best().score;
        let tolerance = if matches!(score, Evaluation::Discs(_)) { BALANCED_DISCS } else { BALANCED_POINTS };
        let imbalance = score.number().abs();
        if imbalance <= tolerance {
            return Ok(moves);
        }
        if imbalance < least_imbalance {
            (best, least_imbalance) = (moves, imbalance);
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_openings_are_distinct_and_depend_only_on_seed_and_round() {
        for variant in [Game::Othello, Game::RENJU].map(Variant::usual) {
            let generator = Generator::new(variant, 1);
            let all: Vec<Vec<Move>> = (0..12).map(|round| generator.of_round(round).unwrap()).collect();
            let ends: HashSet<Position> =
                all.iter().map(|moves| end_of(variant, moves).canonical().0).collect();
            assert_eq!(ends.len(), all.len());
            assert_eq!(Generator::new(variant, 1).of_round(11).unwrap(), all[11]);
            assert_ne!(Generator::new(variant, 2).of_round(11).unwrap(), all[11]);
        }
    }

    #[test]
    fn a_board_with_few_positions_repeats_them_at_last() {
        let variant = Variant::new(Game::RENJU, Some(5)).unwrap();
        assert_eq!(Generator::new(variant, 1).of_round(4000).unwrap().len(), FIVE_IN_A_ROW_PLIES);
    }
}
