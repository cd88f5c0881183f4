use super::*;
use crate::base::{Color, Move, Point};
use crate::renju::model::Model;
use crate::renju::{Rule, parse_position};
use crate::search::{Certainty, Control, Limits, StopSignal, TestTables};

fn run(position: &Position, threads: usize, query: &RootQuery) -> Report {
    let control = Control::new(query.limits, StopSignal::default());
    TestTables::new(threads, 1 << 20)
        .unwrap()
        .run(&control, |shared| search(shared, Nnue::built_in(), position, query, &mut |_| {}))
}

fn to_depth(depth: u32) -> RootQuery {
    RootQuery::analysis(Limits { depth: Some(depth), ..Limits::default() })
}

fn best(rule: Rule, text: &str, depth: u32) -> (String, Evaluation, Certainty) {
    let report = run(&parse_position(text, rule, 15).unwrap(), 1, &to_depth(depth));
    (report.best().pv[0].to_string(), report.best().score, report.best().proof)
}

#[test]
fn a_double_three_wins_except_for_black_in_renju() {
    let text = "black: f8 g8 h9 h10; white: a1 a3 o1 o3; turn: black";
    assert_eq!(best(Rule::Freestyle, text, 6), ("h8".into(), Evaluation::WinIn(5), Certainty::Outcome));
    assert_ne!(best(Rule::Renju, text, 6).0, "h8");
}

#[test]
fn a_short_win_is_proven_at_any_depth() {
    let text = "black: e8 f8 g8 h9 h10; white: d8; turn: black";
    assert_eq!(best(Rule::Renju, text, 1), ("h8".into(), Evaluation::WinIn(5), Certainty::Outcome));
}

/// A board that is full but for `gaps`. Row 1 is all Black's, and the rest is a pattern that holds no five.
fn nearly_full(gaps: &[Point], turn: Color) -> Position {
    let color = |point: Point| Color::BOTH[usize::from(point.y > 0 && (point.x / 2 + point.y) % 2 == 1)];
    let stones = Point::all(6).filter(|point| !gaps.contains(point)).map(|point| (point, color(point)));
    Position::from_stones(Rule::Renju, 6, stones.collect(), turn)
}

fn move_without_passes(position: &Position, depth: u32) -> Move {
    run(position, 1, &RootQuery { allows_passes: false, ..to_depth(depth) }).best_move().unwrap()
}

#[test]
fn black_passes_when_every_point_is_a_foul() {
    let position = nearly_full(&[Point::new(3, 0)], Color::Black);
    assert_eq!(run(&position, 1, &to_depth(4)).best_move(), Some(Move::Pass));
}

#[test]
fn a_foul_gets_no_line_even_if_too_few_are_left() {
    let position = nearly_full(&[Point::new(3, 0), Point::new(0, 5), Point::new(5, 5)], Color::Black);
    let report = run(&position, 1, &RootQuery { lines: 3, ..to_depth(4) });
    let mut moves: Vec<String> = report.lines.iter().map(|line| line.pv[0].to_string()).collect();
    moves.sort();
    assert_eq!(moves, ["a6", "f6"]);
}

#[test]
fn without_passes_black_makes_no_overline_point_and_white_fills_none() {
    for spare in Point::all(6).filter(|point| point.y == 5) {
        for (left, right) in [(1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)] {
            let (left, right) = (Point::new(left, 0), Point::new(right, 0));
            for (gaps, turn) in [(&[left, right, spare][..], Color::Black), (&[left, spare], Color::White)] {
                let position = nearly_full(gaps, turn);
                assert_eq!(move_without_passes(&position, 6), Move::Place(spare), "{position}");
            }
        }
    }
}

#[test]
fn every_line_is_legal_under_any_rule_size_and_limit() {
    let mut rng = fastrand::Rng::with_seed(15);
    for round in 0..20 {
        let mut position = Position::new(Rule::ALL[round % 5], [5, 7, 15, 22][round % 4]);
        while position.outcome().is_none() && position.stones().count() < 50 {
            let limits = Limits::nodes(1 << rng.u32(..13));
            let query = RootQuery { lines: rng.usize(1..4), ..RootQuery::analysis(limits) };
            let report = run(&position, rng.usize(1..4), &query);
            // A foul gets no line, and the pass gets one only if every point is a foul.
            let choices = position.legal_points().len().max(1);
            assert_eq!(report.lines.len(), query.lines.min(choices), "{position}");
            for line in &report.lines {
                let played = line.pv.iter().try_fold(position.clone(), |position, &mv| position.after(mv));
                assert!(played.is_ok(), "{position}: {line:?}");
            }
            position = position.after(report.best_move().unwrap()).unwrap();
        }
    }
}

#[test]
fn the_choice_can_be_narrowed_to_any_legal_moves() {
    let position = parse_position("black: e8 f8 g8 h8; white: d8; turn: black", Rule::Renju, 15).unwrap();
    let only = vec![Move::Pass, Move::Place(Point::new(0, 0))];
    let report = run(&position, 1, &RootQuery { lines: 5, only: only.clone(), ..to_depth(3) });
    assert_eq!(report.lines.len(), 2);
    assert!(report.lines.iter().all(|line| only.contains(&line.pv[0])));
}

#[test]
fn a_proven_win_is_played_out_in_no_more_moves_than_promised() {
    let mut rng = fastrand::Rng::with_seed(36);
    let mut long_wins = 0;
    for round in 0..600 {
        let mut position = Model::scatter(&mut rng, Rule::ALL[round % 5], 12, (0.07, 0.07));
        let (attacker, mut tables) = (position.turn(), TestTables::new(1, 4 << 20).unwrap());
        let mut promised = u32::MAX;
        while position.outcome().is_none() {
            let query = to_depth(if promised == u32::MAX { 6 } else { 1 });
            let control = Control::new(query.limits, StopSignal::default());
            let report = tables
                .run(&control, |shared| search(shared, Nnue::built_in(), &position, &query, &mut |_| {}));
            match (report.best().score, report.best().proof) {
                _ if position.turn() != attacker => {}
                (Evaluation::WinIn(plies), Certainty::Outcome) if plies < promised => promised = plies,
                _ if promised == u32::MAX => break,
                lost_thread => panic!("{position}: {lost_thread:?} after a win in {promised}"),
            }
            long_wins += usize::from(promised == 9);
            position = position.after(report.best_move().unwrap()).unwrap();
        }
        assert!(promised == u32::MAX || position.outcome() == Some(Outcome::Win(attacker)));
    }
    assert!(long_wins > 5, "{long_wins}");
}

#[test]
fn a_lost_side_blocks_rather_than_lose_at_once() {
    let (mv, score, _) = best(Rule::Freestyle, "black: e8 f8 g8 h8 h9 h10; white: d8; turn: white", 4);
    assert_eq!((mv.as_str(), score), ("i8", Evaluation::LossIn(4)));
}
