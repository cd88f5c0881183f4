use super::games::{Game, Ply, Sample};
use super::learner::Learner;
use super::math::win_rate;
use super::measure::quality;
use super::model::Pass;
use super::selfplay::play_with_branches;
use super::start::{in_floats, random_parameters, resized_parameters};
use super::uncertainty::fit_predictors;
use super::{count_samples, samples_to_fit};
use crate::base::{Move, Point, Random, Score};
use crate::cpu::{Backend, with_widest_token};
use crate::renju::eval::layout::Layout;
use crate::renju::eval::{Accumulator, BIT, Dimensions, Evaluator, Weights};
use crate::renju::{Board, Cell, Nnue, Position, Rule, candidates};
use crate::search::with_own_tables;
use crate::train::Round;

/// Has every kind of layer, and more than one block in each.
const FULL: Dimensions = Dimensions {
    width: 64,
    hidden: 64,
    regions: true,
    mixing: true,
    tiles: 3,
    codes: true,
    rays: true,
    links: true,
};

fn some_games() -> Vec<Game> {
    let round = Round::parse("nodes=100", crate::game::Game::RENJU).unwrap();
    let play = |seed| {
        with_own_tables(0, |shared| play_with_branches(shared, Nnue::built_in(), round, &mut Random(seed)))
    };
    (0..8).flat_map(|seed| play(seed).unwrap()).collect()
}

fn samples_of(games: &[Game]) -> Vec<Sample<'_>> {
    games.iter().flat_map(|game| game.samples(0)).collect()
}

fn fitted(backend: Backend, dimensions: Dimensions, samples: &[Sample], steps: usize) -> Weights {
    let layout = Layout::new(dimensions);
    let mut learner = Learner::new(layout.clone(), random_parameters(&layout, &mut Random(1)));
    for step in 0..steps {
        with_widest_token!(backend, |cpu| learner.step(cpu, samples, (step as f32 / 80.0).min(0.5)));
    }
    learner.weights()
}

/// The search's value in bits, and its policy as probabilities.
fn search_answers(evaluator: &Evaluator, sample: &Sample) -> (f32, Vec<f32>) {
    // The moves are replayed, since the policy knows the last two.
    let mut board = Board::new(&Position::new(sample.game.rule, sample.game.size));
    let mut accumulator = Accumulator::new(evaluator, Backend::PORTABLE, &board);
    for ply in &sample.game.plies[..usize::from(sample.ply)] {
        board.play(Cell::from_move(Move::Place(ply.played)));
    }
    let mut logs = Vec::new();
    accumulator.policy(&board, &candidates(&board), |_, log| logs.push(log));
    let top = logs.iter().copied().max().unwrap_or(0);
    let odds: Vec<f32> = logs.iter().map(|log| ((log - top) as f32 / BIT as f32).exp2()).collect();
    let total: f32 = odds.iter().sum();
    let bits = accumulator.evaluate(&board).points() as f32 / Score::POINTS_PER_BIT as f32;
    (bits, odds.iter().map(|odds| odds / total).collect())
}

#[test]
fn the_search_s_integers_give_the_trainer_s_values_and_moves() {
    let games = some_games();
    let samples = samples_of(&games);
    for weights in [Weights::built_in(Rule::Renju), fitted(Backend::detect(), FULL, &samples, 30)] {
        let (parameters, mut pass) = (in_floats(&weights), Pass::new(Layout::new(weights.dimensions)));
        let evaluator = Evaluator::new(weights);
        let (mut value_gaps, mut policy_gaps) = (Vec::new(), Vec::new());
        for sample in &samples {
            pass.forward(&parameters, sample);
            let (bits, policy) = search_answers(&evaluator, sample);
            value_gaps.push((win_rate(bits) - win_rate(pass.bits)).abs());
            assert_eq!(policy.len(), pass.policy().len());
            let gaps = policy.iter().zip(pass.policy()).map(|(rounded, exact)| (rounded - exact).abs());
            policy_gaps.push(gaps.fold(0.0, f32::max));
        }
        for gaps in [value_gaps, policy_gaps] {
            let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
            let worst = gaps.iter().copied().fold(0.0, f32::max);
            assert!(mean < 0.012, "{mean} on average");
            assert!(worst < 0.06, "{worst} at worst");
        }
    }
}

#[test]
fn steps_on_one_batch_learn_its_values_and_moves() {
    let games = some_games();
    let samples = samples_of(&games);
    let before = quality(Backend::detect(), &Weights::untrained(), &samples);
    for dimensions in [Dimensions::SMALLEST, FULL] {
        let after =
            quality(Backend::detect(), &fitted(Backend::detect(), dimensions, &samples, 200), &samples);
        assert!(after.error < before.error / 3.0, "{} against {}", after.error, before.error);
        assert!(after.policy_accuracy > 0.8, "{}", after.policy_accuracy);
    }
}

#[test]
fn a_fit_is_the_same_on_every_backend_and_any_number_of_threads() {
    let games = some_games();
    let samples = samples_of(&games);
    let on = |backend, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fitted(backend, FULL, &samples, 4))
    };
    let portable = on(Backend::PORTABLE, 1);
    for (backend, threads) in Backend::available().zip([3, 11, 64]) {
        assert!(on(backend, threads) == portable, "{backend:?}");
    }
}

#[test]
fn a_network_that_has_just_grown_gives_its_old_answers() {
    let games = some_games();
    let samples = samples_of(&games);
    let small = fitted(Backend::detect(), Dimensions::SMALLEST, &samples, 30);
    let layout = Layout::new(FULL);
    let grown = Learner::new(layout.clone(), resized_parameters(&small, &layout, &mut Random(2))).weights();
    let [small, grown] = [small, grown].map(Evaluator::new);
    for sample in &samples {
        assert_eq!(search_answers(&small, sample), search_answers(&grown, sample));
    }
}

#[test]
fn the_predictors_tell_where_a_search_rises_and_where_it_falls() {
    let round = Round::parse("rule=standard,nodes=200", crate::game::Game::RENJU).unwrap();
    let play = |seed| {
        with_own_tables(0, |shared| play_with_branches(shared, Nnue::built_in(), round, &mut Random(seed)))
    };
    let games: Vec<Game> = (0..160).flat_map(|seed| play(seed).unwrap()).collect();
    let samples = samples_to_fit(&games, 0).unwrap();
    let (fitted, held_out) = samples.split_at(samples.len() / 2);
    let mut weights = Weights::built_in(Rule::Standard);
    fit_predictors(Backend::detect(), &mut weights, fitted);
    let evaluator = Evaluator::new(weights);

    // For rises and falls, their sum and count where less than usual is predicted, and where more is.
    let mut totals = [[(0, 0); 2]; 2];
    for sample in held_out {
        let board = Board::new(&sample.position());
        let (value, uncertainty) =
            Accumulator::new(&evaluator, Backend::PORTABLE, &board).evaluate_with_uncertainty(&board);
        if value.points().abs() > 400 {
            continue;
        }
        let error = (i32::from(sample.score().unwrap()) - value.points()).clamp(-600, 600);
        let sides = [(uncertainty.upside, error), (uncertainty.downside, -error)];
        for (totals, (percent, size)) in totals.iter_mut().zip(sides) {
            let (sum, count) = &mut totals[usize::from(percent > 100)];
            *sum += size.max(0);
            *count += 1;
        }
    }
    for [calm, wild] in totals {
        assert!(calm.1 > 100 && wild.1 > 100 && 2 * wild.0 / wild.1 > 3 * calm.0 / calm.1, "{totals:?}");
    }
}

#[test]
fn a_branch_leaves_its_game_by_one_other_move_and_only_what_follows_is_labelled() {
    let games = some_games();
    let mut branches = 0;
    for family in games.split_inclusive(Game::is_played_out) {
        let (game, family) = family.split_last().unwrap();
        for branch in family {
            let shared =
                branch.plies.iter().zip(&game.plies).take_while(|(own, other)| own.played == other.played);
            let (before, after) = branch.plies.split_at(shared.count() + 1);
            assert!(game.plies[before.len() - 1].best.is_some());
            assert!(before.iter().all(|ply| ply.score.is_none()));
            assert!((1..=3).contains(&after.len()) && after.iter().all(|ply| ply.score.is_some()));
            assert_eq!(branch.forecasts().count(), 0);
            branches += 1;
        }
    }
    assert!(branches > 20, "{branches}");
}

#[test]
fn every_position_of_a_version_1_part_is_read() {
    let part = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1-renju-run/00001.samples");
    assert_eq!(count_samples(part.as_ref()), 39);
}

#[test]
fn a_position_with_a_short_win_by_fours_is_not_fitted() {
    // Black makes a four-three in the centre, unless the last white stone is there.
    for (last, expected) in [((0, 14), 0), ((7, 7), 1)] {
        let moves = [(4, 7), (3, 7), (5, 7), (0, 0), (6, 7), (14, 0), (7, 8), (14, 14), (7, 9), last];
        let mut plies: Vec<Ply> = moves.iter().map(|&(x, y)| Ply::unsearched(Point::new(x, y))).collect();
        let played = Point::new(8, 8);
        plies.push(Ply { played, best: Some(played), score: Some(29_990), draws: None });
        let games = [Game { rule: Rule::Renju, size: 15, outcome: None, plies }];
        assert_eq!(samples_to_fit(&games, 0).unwrap().len(), expected, "{last:?}");
    }
}
