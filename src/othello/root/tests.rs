use super::*;
use crate::cpu::{Backend, with_token};
use crate::othello::model;
use crate::search::{Limits, StopSignal, Workspace};

struct Rig {
    workspace: Workspace,
    backend: Backend,
}

impl Rig {
    fn new(threads: usize, table_bytes: usize, backend: Backend) -> Rig {
        Rig { workspace: Workspace::new(threads, table_bytes).unwrap(), backend }
    }

    fn search(&mut self, board: Board, goal: Goal, lines: usize, limits: Limits) -> Report {
        let mut position = Position::START;
        position.board = board;
        let query = Query { lines, ..Query::analysis(limits) };
        self.workspace.run(&Control::new(limits, StopSignal::default()), |shared| {
            with_token!(self.backend, |kernel| search(kernel, shared, &position, &query, goal, &mut |_| {}))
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
                    Proof::Estimate => {}
                }
                seen.push(line.proof);
            }
        }
    }
    assert!([Proof::Estimate, Proof::Outcome, Proof::Exact].iter().all(|proof| seen.contains(proof)));
}

#[test]
fn the_midgame_search_takes_a_wipe_out() {
    let position = crate::othello::parse_position("d3 c3 b3 d2 e1 d6 d7 e3").unwrap();
    let limits = Limits { depth: Some(6), ..Limits::default() };
    let report = Rig::new(2, 1 << 20, Backend::detect()).search(position.board, Goal::Play, 1, limits);
    assert_eq!((report.best().pv[0].to_string(), report.best().score), ("f4".into(), Score::Discs(64.0)));
}
