use std::collections::HashSet;

use crate::child::{Engine, junk, run};

fn set_game(properties: &str) -> String {
    format!("set game (;GM[Othello]TY[8]BO[8 {0}O*------*O{0} *]{properties};)", "-".repeat(27))
}

const BLACK_MUST_PASS: &str = "B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]";
const ENDGAME: &str = "set game (;BO[8 ---OOOOO--OOOOOO--OOOO*OOOOOOOOOO*OO**OOOOO*OOOOOOOO*O*O-******* *];)";

fn lines_starting(prefix: &str, input: &str) -> Vec<String> {
    let output = run(&[], format!("nboard 2\n{input}\n")).stdout;
    output.lines().filter_map(|line| Some(line.strip_prefix(prefix)?.to_string())).collect()
}

#[test]
fn go_does_not_play_and_passes_are_explicit() {
    let answers =
        lines_starting("=== ", &format!("set depth 3\n{}\ngo\ngo\nmove PA\ngo", set_game(BLACK_MUST_PASS)));
    assert!(answers[0].starts_with("PA/") && answers[1].starts_with("PA/"), "{answers:?}");
    assert!(["E3", "F6"].contains(&&answers[2][..2]), "{answers:?}");
}

#[test]
fn each_new_game_draws_new_random_numbers() {
    let games = format!("{}\ngo\n", set_game("B[F5]W[D6]")).repeat(30);
    let answers = lines_starting("=== ", &format!("set level 1\n{games}"));
    assert!(answers.iter().map(|answer| &answer[..2]).collect::<HashSet<_>>().len() > 1);
}

#[test]
fn hints_end_with_exact_scores_for_the_mover() {
    let hints = lines_starting("search ", &format!("set depth 4\n{ENDGAME}\nhint 3"));
    let last: Vec<_> =
        hints[hints.len() - 3..].iter().map(|hint| (&hint[..2], hint.split_once(' ').unwrap().1)).collect();
    assert_eq!(last, [("B3", "2.00 0 100%"), ("A3", "0.00 0 100%"), ("C1", "-2.00 0 100%")]);
}

#[test]
fn analysis_scores_every_position_for_black() {
    assert_eq!(
        lines_starting("analysis ", &format!("set depth 4\n{ENDGAME}\nmove B2\nanalyze")),
        ["1 -6.00", "0 2.00"]
    );
}

#[test]
fn ping_ends_a_search_and_comes_after_its_output() {
    let mut engine = Engine::start(&[]);
    engine.send(&format!("nboard 2\nset depth 60\n{}\nhint 2", set_game("B[F5]")));
    engine.line_where(|line| line.starts_with("search "));
    engine.send("ping 7");
    assert_eq!(engine.finish().last().unwrap(), "pong 7");
}

#[test]
fn the_records_clock_limits_go() {
    let mut engine = Engine::start(&[]);
    engine.send(&format!("set depth 60\n{}\ngo", set_game("TI[100:00]B[F5//5999.5]W[D6]")));
    engine.line_where(|line| line.starts_with("=== "));
}

#[test]
fn a_bad_game_leaves_the_old_one() {
    let input = format!("set depth 4\n{ENDGAME}\n{}\nset depth x\nfrobnicate\ngo", set_game("B[F5]W[F5]"));
    assert_eq!(lines_starting("status error: ", &input).len(), 2);
    assert!(lines_starting("=== ", &input)[0].starts_with("B3/2.00/"));
}

#[test]
fn junk_is_survived() {
    let game = set_game(BLACK_MUST_PASS);
    let commands =
        ["set depth", "set game", "set game (;TI[", &game, "move", "go", "hint", "analyze", "learn"];
    let finished = run(
        &["--protocol", "nboard", "--nodes", "200"],
        [junk(3, &commands, 3000), b"ping 9".into()].concat(),
    );
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    assert!(finished.stdout.ends_with("\npong 9\n"));
}

#[test]
fn a_forced_move_has_the_score_of_its_position() {
    // Black's only move is H7, and the game then ends four discs down.
    let moves = "F5F4F3D6C7G5E6F2H5D7C8F7E7F6G6G4H3F8D8E8G8E3C6H4C5C4D3B4B6E2C2B5C3D2A3C1G3A5A6A7A4A2B3G2H1B7\
                 F1G1E1D1B1H2G7H6A8B8A1B2";
    let sent: String =
        (0..moves.len()).step_by(2).map(|at| format!("move {}\n", &moves[at..at + 2])).collect();
    for level in [3, 10] {
        let answers = lines_starting("=== ", &format!("set level {level}\nset depth 4\n{sent}go"));
        assert!(answers[0].starts_with("H7/-4.00/"), "{answers:?}");
    }
    let gtp = run(&[], format!("monoku-position {moves}\ngenmove b\nmonoku-score\n"));
    assert_eq!(gtp.stdout, "= \n\n= H7\n\n= -4\n\n");
}

#[test]
fn a_move_may_come_in_the_form_that_edax_gives_it() {
    let replies = |mv: &str| lines_starting("analysis ", &format!("set depth 1\nmove {mv}\nanalyze")).len();
    for mv in ["f5 -1.00 0.0", "F5\t+2  1", "f5 0", "f5/-1.00/0.0", "f5//1"] {
        assert_eq!(replies(mv), 2, "{mv}");
    }
    assert_eq!(["f5 d6", "f5 1 2 3"].map(replies), [1, 1]);
}

#[test]
fn no_reply_can_steer_a_terminal() {
    assert_eq!(lines_starting("pong ", "ping \u{1b}[2J"), [r"\u001b[2J"]);
}
