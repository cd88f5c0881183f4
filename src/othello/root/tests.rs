use super::*;
use crate::cpu::{Backend, with_token};
use crate::othello::eval::Weights;
use crate::othello::eval::spread::Spread;
use crate::othello::{Evaluator, model};
use crate::search::{Limits, Proof, StopSignal, Workspace};

struct Rig<'a> {
    workspace: Workspace,
    backend: Backend,
    evaluator: &'a Evaluator,
    /// The proof of each progress report.
    heard: Vec<Proof>,
}

impl Rig<'_> {
    fn new(threads: usize, table_bytes: usize, backend: Backend) -> Self {
        Rig {
            workspace: Workspace::new(threads, table_bytes).unwrap(),
            backend,
            evaluator: Evaluator::built_in(),
            heard: Vec::new(),
        }
    }

    fn search(&mut self, board: Board, goal: Goal, lines: usize, limits: Limits) -> Report {
        let mut position = Position::START;
        position.board = board;
        let query = Query { lines, ..Query::analysis(limits) };
        self.workspace.run(&Control::new(limits, StopSignal::default()), |shared| {
            with_token!(self.backend, |kernel| {
                let team =
                    Team { kernel, shared, evaluator: self.evaluator, selectivity: Selectivity::BOLDEST };
                search(team, &position, &query, goal, &mut |report| self.heard.push(report.best().proof))
            })
        })
    }
}

/// The mover's margin at the end of a line, which must be legal and finish the game.
fn margin_after(board: Board, pv: &[Move]) -> f64 {
    let mut position = Position::START;
    position.board = board;
    let end = pv.iter().fold(position, |position, &mv| position.after(mv).unwrap());
    assert!(end.outcome().is_some());
    end.black_margin().into()
}

#[test]
fn every_move_of_small_endgames_scores_as_in_the_model() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut rig = Rig::new(1, 1 << 20, Backend::detect());
    for round in 0..400 {
        // Scattered boards bring the passes, wipe-outs and early endings that real games seldom have.
        let start = if round % 2 == 0 { Board::START } else { model::scattered_board(&mut rng) };
        let board = model::play_randomly(&mut rng, start, round % 13);
        let report = rig.search(board, Goal::Exact, usize::MAX, Limits::default());
        let mut expected: Vec<i32> =
            model::successors(board).into_iter().map(|next| -model::solve(next)).collect();
        expected.sort_by_key(|score| -score);
        if expected.is_empty() {
            expected.push(board.final_margin());
        }
        assert_eq!(report.lines.len(), expected.len());
        for (line, score) in report.lines.iter().zip(expected) {
            assert_eq!((line.score, line.proof), (Score::Discs(score.into()), Proof::Exact), "{board:x?}");
            assert_eq!(margin_after(board, &line.pv), f64::from(score));
        }
    }
}

#[test]
fn exact_scores_depend_on_no_thread_count_table_size_backend_or_goal() {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut serial = Rig::new(1, 16 << 20, Backend::PORTABLE);
    let mut crowded = Rig::new(4, 0, Backend::detect());
    for _ in 0..25 {
        let board = model::play_randomly(&mut rng, Board::START, 17);
        let exact = serial.search(board, Goal::Exact, 1, Limits::default()).best().score;
        let outcome = crowded.search(board, Goal::Outcome, 1, Limits::default());
        assert_eq!(outcome.best().score.number(), exact.number().clamp(-1.0, 1.0));
        let played = crowded.search(board, Goal::Play, 1, Limits::default());
        assert_eq!((played.best().score, played.best().proof), (exact, Proof::Exact));
        assert_eq!(margin_after(board, &played.best().pv), exact.number());
    }
}

#[test]
fn an_interrupted_solve_claims_only_what_is_true() {
    let mut rng = fastrand::Rng::with_seed(10);
    let mut reference = Rig::new(1, 16 << 20, Backend::detect());
    let mut rig = Rig::new(2, 1 << 20, Backend::detect());
    let mut seen = Vec::new();
    for _ in 0..12 {
        let board = model::play_randomly(&mut rng, Board::START, 16);
        let truth = reference.search(board, Goal::Exact, usize::MAX, Limits::default());
        for nodes in (8..23).map(|power| 1 << power) {
            let report = rig.search(board, Goal::Play, 3, Limits { nodes: Some(nodes), ..Limits::default() });
            for line in &report.lines {
                let exact =
                    truth.lines.iter().find(|known| known.pv[0] == line.pv[0]).unwrap().score.number();
                match line.proof {
                    Proof::Exact => assert_eq!(line.score.number(), exact),
                    Proof::Outcome => assert_eq!(line.score.number(), exact.clamp(-1.0, 1.0)),
                    Proof::Estimate | Proof::Selective(_) => {}
                }
                seen.push(line.proof);
            }
        }
    }
    assert!([Proof::Estimate, Proof::Outcome, Proof::Exact].iter().all(|proof| seen.contains(proof)));
}

#[test]
fn a_table_full_of_wrong_selective_scores_changes_no_exact_one() {
    // It calls every position even and is sure of it, so most of its cuts are wrong.
    let sure = Spread([0.0; 8]);
    let reckless =
        Evaluator::new(Weights { midgame_spread: sure, endgame_spread: sure, ..Weights::untrained() });
    let mut misled = Rig { evaluator: &reckless, ..Rig::new(2, 4 << 20, Backend::detect()) };
    let mut reference = Rig::new(1, 4 << 20, Backend::detect());
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..6 {
        let mut board = model::play_randomly(&mut rng, Board::START, 21);
        misled.search(board, Goal::Play, 2, Limits { nodes: Some(300_000), ..Limits::default() });
        while board.empties() > 18 {
            let Some(next) = rng.choice(model::successors(board)) else { break };
            board = next;
        }
        let [found, truth] =
            [&mut misled, &mut reference].map(|rig| rig.search(board, Goal::Exact, 2, Limits::default()));
        let scores =
            |report: &Report| report.lines.iter().map(|line| (line.score, line.proof)).collect::<Vec<_>>();
        assert_eq!(scores(&found), scores(&truth));
    }
    assert!(misled.heard.iter().any(|proof| matches!(proof, Proof::Selective(_))));
}

#[test]
fn a_solve_climbs_from_estimates_through_rising_confidence_to_a_proof() {
    let board = model::play_randomly(&mut fastrand::Rng::with_seed(12), Board::START, 23);
    let mut rig = Rig::new(2, 16 << 20, Backend::detect());
    rig.search(board, Goal::Exact, 1, Limits::default());
    rig.heard.dedup();
    let [Proof::Estimate, Proof::Selective(first), .., Proof::Selective(last), Proof::Exact] = rig.heard[..]
    else {
        panic!("{:?}", rig.heard);
    };
    assert!(first < last);
}

#[test]
fn the_midgame_search_takes_a_wipe_out() {
    let position = crate::othello::parse_position("d3 c3 b3 d2 e1 d6 d7 e3").unwrap();
    let limits = Limits { depth: Some(6), ..Limits::default() };
    let report = Rig::new(2, 1 << 20, Backend::detect()).search(position.board, Goal::Play, 1, limits);
    assert_eq!((report.best().pv[0].to_string(), report.best().score), ("f4".into(), Score::Discs(64.0)));
}

#[test]
fn a_depth_near_the_end_solves_since_the_network_does_not_know_the_last_squares() {
    let board =
        crate::othello::parse_position("---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X")
            .unwrap()
            .board;
    let proofs = [3, 4].map(|depth| {
        let limits = Limits { depth: Some(depth), ..Limits::default() };
        Rig::new(1, 0, Backend::PORTABLE).search(board, Goal::Play, 1, limits).best().proof
    });
    assert_eq!(proofs, [Proof::Estimate, Proof::Exact]);
}
