use super::*;
use crate::othello::eval::Weights;
use crate::othello::eval::error_model::ErrorModel;
use crate::othello::{Family, Geometry, model, parse_position};
use crate::search::Control;
use crate::search::{Certainty, Limits, StopSignal, TestTables, with_own_tables};

struct Rig<'a> {
    tables: TestTables,
    backend: Backend,
    evaluator: Option<&'a Evaluator>,
    /// The proof of each progress report.
    heard: Vec<Certainty>,
}

impl Rig<'_> {
    fn new(threads: usize, table_bytes: usize, backend: Backend) -> Self {
        Rig {
            tables: TestTables::new(threads, table_bytes).unwrap(),
            backend,
            evaluator: None,
            heard: Vec::new(),
        }
    }

    fn search(&mut self, position: Position, mode: SolveMode, lines: usize, limits: Limits) -> Report {
        let query = RootQuery { lines, ..RootQuery::analysis(limits) };
        let evaluator = self.evaluator.unwrap_or(Evaluator::built_in(position.geometry().family()));
        let params = SearchParams { evaluator, backend: self.backend, selectivity: Selectivity::MIDGAME };
        self.tables.run(&Control::new(limits, StopSignal::default()), |shared| {
            search(shared, params, &position, &query, mode, &mut |report| {
                self.heard.push(report.best().proof)
            })
        })
    }
}

fn plain_game(rng: &mut fastrand::Rng, empties: u32) -> Position {
    model::play_randomly(rng, Position::start(Geometry::PLAIN), empties)
}

/// The mover's margin at the end of a line, which must be legal and finish the game.
fn margin_after(position: Position, pv: &[Move]) -> f64 {
    let end = pv.iter().fold(position, |position, &mv| position.after(mv).unwrap());
    assert!(end.outcome().is_some());
    f64::from(if end.turn() == position.turn() { end.margin() } else { -end.margin() })
}

#[test]
fn every_move_of_small_endgames_on_any_board_scores_as_in_the_model() {
    let mut rng = fastrand::Rng::with_seed(8);
    for round in 0..600 {
        // Scattered boards bring the passes, wipe-outs and early endings that real games seldom have.
        let scattered = model::scattered_position(&mut rng);
        let start = if round % 2 == 0 { Position::start(scattered.geometry()) } else { scattered };
        let position = model::play_randomly(&mut rng, start, round % 13);
        let mut rig = Rig::new(1, 1 << 18, Backend::detect());
        let report = rig.search(position, SolveMode::Exact, usize::MAX, Limits::default());
        let mut expected: Vec<i32> =
            model::successors(position).into_iter().map(|next| -model::solve(next)).collect();
        expected.sort_by_key(|score| -score);
        if expected.is_empty() {
            expected.push(model::solve(position));
        }
        assert_eq!(report.lines.len(), expected.len());
        for (line, score) in report.lines.iter().zip(expected) {
            assert_eq!(
                (line.score, line.proof),
                (Evaluation::Discs(score.into()), Certainty::Exact),
                "{position}"
            );
            assert_eq!(margin_after(position, &line.pv), f64::from(score));
        }
    }
}

#[test]
fn exact_scores_depend_on_no_thread_count_table_size_backend_or_goal() {
    let mut rng = fastrand::Rng::with_seed(9);
    for round in 0..40 {
        let mut serial = Rig::new(1, 16 << 20, Backend::PORTABLE);
        let mut crowded = Rig::new(4, 0, Backend::detect());
        let start = Position::start(model::random_geometry(&mut rng));
        let position = model::play_randomly(&mut rng, start, 17 + round % 2);
        let exact = serial.search(position, SolveMode::Exact, 1, Limits::default()).best().score;
        let outcome = crowded.search(position, SolveMode::Outcome, 1, Limits::default());
        assert_eq!(outcome.best().score.number(), exact.number().clamp(-1.0, 1.0));
        let played = crowded.search(position, SolveMode::Play, 1, Limits::default());
        assert_eq!((played.best().score, played.best().proof), (exact, Certainty::Exact));
        assert_eq!(margin_after(position, &played.best().pv), exact.number());
    }
}

#[test]
fn an_interrupted_solve_claims_only_what_is_true() {
    let mut rng = fastrand::Rng::with_seed(10);
    let mut reference = Rig::new(1, 16 << 20, Backend::detect());
    let mut rig = Rig::new(2, 1 << 20, Backend::detect());
    let mut seen = Vec::new();
    for _ in 0..12 {
        let position = plain_game(&mut rng, 16);
        let truth = reference.search(position, SolveMode::Exact, usize::MAX, Limits::default());
        for nodes in (8..23).map(|power| 1 << power) {
            let report =
                rig.search(position, SolveMode::Play, 3, Limits { nodes: Some(nodes), ..Limits::default() });
            for line in &report.lines {
                let exact =
                    truth.lines.iter().find(|known| known.pv[0] == line.pv[0]).unwrap().score.number();
                match line.proof {
                    Certainty::Exact => assert_eq!(line.score.number(), exact),
                    Certainty::Outcome => assert_eq!(line.score.number(), exact.clamp(-1.0, 1.0)),
                    Certainty::Estimate | Certainty::Selective(_) => {}
                }
                seen.push(line.proof);
            }
        }
    }
    assert!(
        [Certainty::Estimate, Certainty::Outcome, Certainty::Exact].iter().all(|proof| seen.contains(proof))
    );
}

#[test]
fn a_table_full_of_wrong_selective_scores_changes_no_exact_one() {
    // It calls every position even and is sure of it, so most of its cuts are wrong.
    let sure = ErrorModel([0.0; 8]);
    let reckless = Evaluator::new(Weights {
        midgame_error: sure,
        endgame_error: sure,
        ..Weights::untrained(Family::Plain)
    });
    let mut misled = Rig { evaluator: Some(&reckless), ..Rig::new(2, 4 << 20, Backend::detect()) };
    let mut reference = Rig::new(1, 4 << 20, Backend::detect());
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..6 {
        let mut position = plain_game(&mut rng, 21);
        misled.search(position, SolveMode::Play, 2, Limits::nodes(300_000));
        while position.empties() > 18 {
            let Some(next) = rng.choice(model::successors(position)) else { break };
            position = next;
        }
        let [found, truth] = [&mut misled, &mut reference]
            .map(|rig| rig.search(position, SolveMode::Exact, 2, Limits::default()));
        let scores =
            |report: &Report| report.lines.iter().map(|line| (line.score, line.proof)).collect::<Vec<_>>();
        assert_eq!(scores(&found), scores(&truth));
    }
    assert!(misled.heard.iter().any(|proof| matches!(proof, Certainty::Selective(_))));
}

#[test]
fn a_solve_goes_from_estimates_through_rising_confidence_to_a_proof() {
    let position = plain_game(&mut fastrand::Rng::with_seed(12), 23);
    let mut rig = Rig::new(2, 16 << 20, Backend::detect());
    rig.search(position, SolveMode::Exact, 1, Limits::default());
    rig.heard.dedup();
    let [Certainty::Estimate, Certainty::Selective(first), .., Certainty::Selective(last), Certainty::Exact] =
        rig.heard[..]
    else {
        panic!("{:?}", rig.heard);
    };
    assert!(first < last);
}

/// The best static evaluation that the mover can force at `plies`. A pass costs none.
fn minimax(evaluator: &Evaluator, position: Position, plies: i32) -> Score {
    let reply = |next: Position| {
        let placed = (position.empties() - next.empties()) as i32;
        -minimax(evaluator, next, plies - placed)
    };
    let best = (plies > 0).then(|| model::successors(position).into_iter().map(reply).max());
    best.flatten().unwrap_or_else(|| evaluator.evaluate(&position))
}

#[test]
fn without_pruning_the_midgame_search_is_minimax() {
    let mut rng = fastrand::Rng::with_seed(13);
    for round in 0..60 {
        let start = Position::start(model::random_geometry(&mut rng));
        let position = model::play_randomly(&mut rng, start, 12 + round % 20);
        if position.empties() as i32 - 4 < FEWEST_EMPTIES {
            continue;
        }
        let evaluator = Evaluator::built_in(position.geometry().family());
        let params = SearchParams { evaluator, backend: Backend::detect(), selectivity: Selectivity::Exact };
        let search = |shared: Shared| search_to_depth(shared, params, &position, Depth::from_plies(4));
        // A pass at the root would count as a ply.
        if let Some((Move::Place(_), score)) = with_own_tables(1 << 18, search).unwrap() {
            assert_eq!(score, minimax(evaluator, position, 4), "{position}");
        }
    }
}

#[test]
fn the_principal_variation_is_searched_beyond_the_depth() {
    let position = parse_position("f5 d6 c3 d3 c4", Geometry::PLAIN).unwrap();
    let limits = Limits::depth(10);
    let report = Rig::new(1, 1 << 20, Backend::detect()).search(position, SolveMode::Play, 1, limits);
    assert_eq!(report.depth, 10);
    assert!(report.best().pv.len() > 11, "{:?}", report.best().pv);
}

#[test]
fn the_midgame_search_takes_a_wipe_out() {
    let position = parse_position("d3 c3 b3 d2 e1 d6 d7 e3", Geometry::PLAIN).unwrap();
    let limits = Limits::depth(6);
    let report = Rig::new(2, 1 << 20, Backend::detect()).search(position, SolveMode::Play, 1, limits);
    assert_eq!(
        (report.best().pv[0].to_string(), report.best().score),
        ("f4".into(), Evaluation::Discs(64.0))
    );
}

#[test]
fn a_depth_near_the_end_solves_since_the_network_does_not_know_the_last_squares() {
    let position =
        parse_position("---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X", Geometry::PLAIN)
            .unwrap();
    let proofs = [3, 4].map(|depth| {
        let limits = Limits { depth: Some(depth), ..Limits::default() };
        Rig::new(1, 0, Backend::PORTABLE).search(position, SolveMode::Play, 1, limits).best().proof
    });
    assert_eq!(proofs, [Certainty::Estimate, Certainty::Exact]);
}
