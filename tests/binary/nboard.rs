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
fn hints_end_with_exact_scores_for_the_mover() {
    let hints = lines_starting("search ", &format!("set depth 4\n{ENDGAME}\nhint 3"));
    let last: Vec<_> =
        hints[hints.len() - 3..].iter().map(|hint| (&hint[..2], hint.split_once(' ').unwrap().1)).collect();
    assert_eq!(last, [("B3", "2.00 0 100%"), ("A3", "0.00 0 100%"), ("C1", "-2.00 0 100%")]);
}

#[test]
fn analysis_covers_every_position() {
    assert_eq!(
        lines_starting("analysis ", &format!("set depth 4\n{ENDGAME}\nmove B2\nanalyze")),
        ["1 6.00", "0 2.00"]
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
