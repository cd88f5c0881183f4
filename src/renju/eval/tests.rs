use super::*;
use crate::cpu::Backend;
use crate::renju::Position;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::model::Model;

/// Weights of every size, so that sums overflow.
fn noise(rng: &mut fastrand::Rng) -> Evaluator {
    let mut weights = Weights::untrained();
    weights.0.as_flattened_mut().fill_with(|| rng.i16(..) >> rng.u32(..16));
    Evaluator::new(weights)
}

fn outputs(accumulator: &mut Accumulator, board: &Board) -> (i32, Vec<(Cell, i32)>) {
    let mut policy = Vec::new();
    accumulator.policy(board, board.empty_cells(), |cell, odds| policy.push((cell, odds)));
    (accumulator.evaluate(board), policy)
}

fn fresh_estimate(evaluator: &Evaluator, position: &Position) -> i32 {
    let board = Board::new(position);
    Accumulator::new(evaluator, Backend::PORTABLE, &board).evaluate(&board)
}

#[test]
fn every_backend_follows_moves_and_undos_to_the_same_bit_for_any_weights() {
    let mut rng = fastrand::Rng::with_seed(41);
    for evaluator in [&noise(&mut rng), Evaluator::built_in()] {
        for round in 0..20 {
            let mut positions = vec![Position::new(Rule::ALL[round % 5], [5, 9, 15, 22][round % 4])];
            let mut board = Board::new(&positions[0]);
            let mut both = [Backend::PORTABLE, Backend::detect()]
                .map(|backend| Accumulator::new(evaluator, backend, &board));
            while let Some(mv) = rng.choice(positions[board.ply()].legal_moves()) {
                positions.push(positions[board.ply()].after(mv).unwrap());
                board.play(Cell::from_move(mv));
                if rng.bool() {
                    let [portable, native] = both.each_mut().map(|accumulator| outputs(accumulator, &board));
                    assert_eq!(portable, native);
                    assert_eq!(portable.0, fresh_estimate(evaluator, &positions[board.ply()]));
                }
                while board.ply() > 0 && rng.u32(..4) == 0 {
                    positions.pop();
                    board.undo();
                    both.iter_mut().for_each(|accumulator| accumulator.retract(&board));
                }
            }
        }
    }
}

#[test]
fn all_eight_symmetries_have_one_estimate_and_only_renju_tells_the_colours_apart() {
    let (mut rng, evaluator) = (fastrand::Rng::with_seed(42), Evaluator::built_in());
    let mut colours_matter = 0;
    for round in 0..100 {
        let (rule, symmetry) = (Rule::ALL[round % 5], round as u8 % 8);
        let position = Model::scatter(&mut rng, rule, 15, (0.05, 0.05));
        let [turned, exchanged] = [false, true].map(|exchanges| {
            let color = |color: Color| if exchanges { !color } else { color };
            let stones = position.stones().map(|(point, own)| (point.transformed(symmetry, 15), color(own)));
            fresh_estimate(
                evaluator,
                &Position::from_stones(rule, 15, stones.collect(), color(position.turn())),
            )
        });
        assert_eq!(turned, fresh_estimate(evaluator, &position));
        assert!(exchanged == turned || rule == Rule::Renju);
        colours_matter += usize::from(exchanged != turned);
    }
    assert!(colours_matter > 15);
}
