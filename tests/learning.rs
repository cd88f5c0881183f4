//! The public calls for learning and for bulk work: batches, the static evaluation, and many questions at once.

use std::ops::ControlFlow;

use fastrand::Rng;
use monoku::answers::Evaluation;
use monoku::options::BoardOptions;
use monoku::{Batch, Engine, Limits, Move, Outcome, Position, Variant};

fn variants() -> Vec<Variant> {
    let sized = |variant: Variant, size| variant.with_size(size).unwrap();
    let blocked = |size| sized(Variant::OTHELLO, size).with_blocked(&[monoku::Point::new(1, 0)]).unwrap();
    let mut variants = Vec::from([4, 6, 8, 10].map(|size| sized(Variant::OTHELLO, size)));
    variants.extend([6, 8, 10].map(blocked));
    variants.extend([5, 8, 15, 22].map(|size| sized(Variant::RENJU, size)));
    variants.extend([Variant::FREESTYLE, Variant::STANDARD, sized(Variant::CARO, 7), Variant::CARO_EXACT]);
    variants
}

/// Steps `batch` beside plain positions, and returns how many fouls they had.
fn compare_with_positions(
    batch: &mut Batch,
    steps: usize,
    mut choose: impl FnMut(&mut Batch) -> Vec<usize>,
) -> usize {
    let variant = batch.variant();
    let (mut positions, mut fouls) = (vec![Position::new(variant); batch.count()], 0);
    for _ in 0..steps {
        assert_eq!(batch.planes(), Vec::from_iter(positions.iter().flat_map(Position::planes)));
        assert_eq!(batch.legal_mask(), Vec::from_iter(positions.iter().flat_map(Position::legal_mask)));
        let actions = choose(batch);
        let step = batch.step(&actions).unwrap();
        for (index, position) in positions.iter_mut().enumerate() {
            let mover = position.turn();
            position.play(variant.move_of(actions[index]).unwrap()).unwrap();
            let reward = match position.outcome() {
                Some(Outcome::Win(winner)) if winner == mover => 1.0,
                Some(Outcome::Win(_)) => -1.0,
                _ => 0.0,
            };
            assert_eq!((step.rewards[index], step.done[index]), (reward, position.outcome().is_some()));
            if step.done[index] {
                *position = Position::new(variant);
            }
            assert_eq!(batch.position(index).as_ref(), Some(&*position));
            fouls += position.fouls().len();
        }
    }
    fouls
}

#[test]
fn a_batch_plays_as_positions_do() {
    for variant in variants() {
        compare_with_positions(&mut Batch::new(variant, 6, 1).unwrap(), 300, Batch::random_actions);
    }
}

#[test]
fn a_batch_knows_every_foul_on_a_board_full_of_black_stones() {
    let mut batch = Batch::new(Variant::RENJU.with_size(11).unwrap(), 40, 2).unwrap();
    let (pass, mut rng) = (batch.variant().action_of(Move::Pass).unwrap(), Rng::with_seed(3));
    let white_mostly_passes = |batch: &mut Batch| {
        let choices = batch.random_actions().into_iter().zip(batch.turns());
        choices
            .map(|(action, turn)| if turn == monoku::Color::White && rng.u8(..4) > 0 { pass } else { action })
            .collect()
    };
    assert!(compare_with_positions(&mut batch, 500, white_mostly_passes) > 10_000);
}

#[test]
fn a_game_reads_back_from_its_text_with_its_history() {
    let mut rng = Rng::with_seed(4);
    for variant in variants() {
        let options = BoardOptions::default().game(variant.name()).unwrap().size(variant.size().into());
        let mut game = monoku::Game::new(Position::new(variant));
        while let Some(mv) = rng.choice(game.legal_moves()) {
            game.play(mv).unwrap();
            if game.outcome().is_some() || rng.u8(..8) == 0 {
                let read = options.parse_game(&game.to_string(), None).unwrap();
                assert_eq!((read.position(), read.steps()), (game.position(), game.steps()));
                assert_eq!(options.parse_position(&game.position().exact_text()).unwrap(), game.position());
            }
        }
    }
}

#[test]
fn the_static_evaluation_of_othello_is_what_a_search_sees_after_one_ply() {
    let mut engine = Engine::builder().build().unwrap();
    let mut position: Position = "f5 d6 c3 d3 c4 f4".parse().unwrap();
    let best = engine.analyze(&position, Limits::depth(1)).unwrap().best;
    for &mv in &best.pv[..1] {
        position.play(mv).unwrap();
    }
    assert!((engine.evaluate(&position).number() + best.score.number()).abs() < 0.02);
    assert_eq!(engine.evaluate(&"h8 a1 i8 a2 j8 a3 k8 a4 l8".parse().unwrap()), Evaluation::LossIn(0));
}

#[test]
fn many_questions_end_at_a_break_or_a_stop() {
    let mut engine = Engine::builder().threads(2).build().unwrap();
    let endless = || std::iter::repeat("f5".parse::<Position>().unwrap());
    let mut count = 0;
    engine.analyze_many(endless(), Limits::depth(2), |_| {
        count += 1;
        if count == 300 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(count, 300);

    let stop = engine.stop_handle();
    engine.analyze_many(endless(), Limits::depth(5), |answer| {
        assert_eq!(answer.unwrap().depth, 5);
        stop.stop();
        ControlFlow::Continue(())
    });
}
