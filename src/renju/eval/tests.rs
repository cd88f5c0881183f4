use super::*;
use crate::base::{Color, Score, Symmetry};
use crate::cpu::Backend;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::model::Model;
use crate::renju::{Position, Rule};

/// Weights of up to so many bits. With 16, sums overflow.
fn noise(rng: &mut fastrand::Rng, dimensions: Dimensions, bits: u32) -> Evaluator {
    let mut weights = Weights::zeroed(dimensions);
    weights.vectors.as_flattened_mut().fill_with(|| rng.i16(..) >> rng.u32(16 - bits..16));
    for predictor in weights.predictors.as_flattened_mut() {
        let factors: Vec<f32> = (0..dimensions.hidden).map(|_| rng.f32() - 0.5).collect();
        *predictor = Predictor::rounded(rng.f32(), &factors);
    }
    Evaluator::new(weights)
}

type Outputs = ((Score, Uncertainty), Vec<(Cell, i32)>);

fn outputs(accumulator: &mut Accumulator, board: &Board) -> Outputs {
    let mut policy = Vec::new();
    accumulator.policy(board, board.empty_cells(), |cell, odds| policy.push((cell, odds)));
    (accumulator.evaluate_with_uncertainty(board), policy)
}

fn fresh_outputs(evaluator: &Evaluator, position: &Position) -> Outputs {
    let board = Board::new(position);
    outputs(&mut Accumulator::new(evaluator, Backend::PORTABLE, &board), &board)
}

#[test]
fn every_backend_follows_moves_and_undos_to_the_same_bit_for_any_weights() {
    let mut rng = fastrand::Rng::with_seed(41);
    let [smallest, largest] =
        [Dimensions::SMALLEST, Dimensions::LARGEST].map(|size| noise(&mut rng, size, 16));
    for evaluator in [&smallest, &largest, Evaluator::built_in()] {
        for round in 0..10 {
            let mut positions = vec![Position::new(Rule::ALL[round % 5], [5, 9, 15, 22][round % 4])];
            let mut board = Board::new(&positions[0]);
            let mut accumulators: Vec<_> =
                Backend::available().map(|backend| Accumulator::new(evaluator, backend, &board)).collect();
            while let Some(mv) = rng.choice(positions[board.ply()].legal_moves()) {
                positions.push(positions[board.ply()].after(mv).unwrap());
                board.play(Cell::from_move(mv));
                if rng.bool() {
                    let portable = outputs(&mut accumulators[0], &board);
                    assert_eq!(portable.0, fresh_outputs(evaluator, &positions[board.ply()]).0);
                    for accumulator in &mut accumulators[1..] {
                        assert_eq!(outputs(accumulator, &board), portable);
                    }
                }
                while board.ply() > 0 && rng.u32(..4) == 0 {
                    positions.pop();
                    board.undo();
                    accumulators.iter_mut().for_each(|accumulator| accumulator.retract(&board));
                }
            }
        }
    }
}

#[test]
fn all_eight_symmetries_have_one_value_and_one_policy() {
    let mut rng = fastrand::Rng::with_seed(42);
    let largest = noise(&mut rng, Dimensions::LARGEST, 11);
    for round in 0..80 {
        let evaluator = if round < 40 { &largest } else { Evaluator::built_in() };
        let (rule, symmetry, size) = (Rule::ALL[round % 5], Symmetry::ALL[round % 8], rng.u8(13..=20));
        let position = Model::scatter(&mut rng, rule, size, (0.05, 0.05));
        let stones = position.stones().map(|(point, color)| (symmetry.map_point(point, size), color));
        let turned = Position::from_stones(rule, size, stones.collect(), position.turn());

        let (value, policy) = fresh_outputs(evaluator, &position);
        let (turned_value, turned_policy) = fresh_outputs(evaluator, &turned);
        assert_eq!(value, turned_value);
        for (cell, odds) in policy {
            let image = Cell::from_move(symmetry.map_move(cell.to_move(), size));
            assert!(turned_policy.contains(&(image, odds)));
        }
    }
}

#[test]
fn only_renju_tells_the_colours_apart() {
    let (mut rng, evaluator) = (fastrand::Rng::with_seed(43), Evaluator::built_in());
    let mut colours_matter = 0;
    for rule in Rule::ALL.into_iter().cycle().take(100) {
        let position = Model::scatter(&mut rng, rule, 15, (0.05, 0.05));
        let stones = position.stones().map(|(point, color): (_, Color)| (point, !color));
        let exchanged = Position::from_stones(rule, 15, stones.collect(), !position.turn());
        let is_same = fresh_outputs(evaluator, &exchanged) == fresh_outputs(evaluator, &position);
        assert!(is_same || rule == Rule::Renju);
        colours_matter += usize::from(!is_same);
    }
    assert!(colours_matter > 15);
}
