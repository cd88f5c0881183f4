//! `puzzles` and `play --quiz`.

use serde_json::{Value, json};

use crate::child::run;
use crate::folder::Folder;

const CLUB_GAMES: &str = include_str!("../data/club-games.pgn");
const ENDGAME: &str = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
/// Only i10 wins for White.
const SOLE_WIN: &str = "black: k4 e8 h8 f9 i9 g10 h10 j10 g11 h11 g12 h12 e13 h13; \
    white: j5 h6 i6 d7 h7 g8 j8 h9 f10 k11 f12 i12 h14; turn: white";
/// Black wins in many ways, and only h8 does so in three moves.
const FOUR_THREE: &str = "black: e8 f8 g8 h9 h10; white: d8; turn: black";

fn puzzles(args: &[&str], games: &str) -> Vec<Value> {
    run(&[&["puzzles", "--json", "--threads=1"], args].concat(), games).objects()
}

fn solved(args: &[&str], position: &str) -> Vec<Value> {
    let answer = run(&[&["solve", "--json", "--all", "--threads=1", position], args].concat(), "").objects();
    answer[0]["moves"].as_array().unwrap().clone()
}

/// What the quiz says, without its boards.
fn quiz(file: &str, answers: &str) -> String {
    let folder = Folder::new();
    folder.write("puzzles", file);
    folder.write("answers", &answers.replace(", ", "\n"));
    let finished = folder.run("monoku play --threads 1 --nodes 20000 --quiz puzzles < answers");
    let is_board = |line: &str| line.starts_with(|first: char| first == ' ' || first.is_ascii_digit());
    let said = finished.stdout.lines().filter(|line| !is_board(line)).collect::<Vec<_>>().join("\n");
    said + &finished.stderr
}

#[track_caller]
fn assert_said_in_order(said: &str, parts: &[&str]) {
    let mut rest = said;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in\n{said}")).1;
    }
}

#[test]
fn an_othello_puzzle_has_one_move_with_the_best_outcome() {
    let found = puzzles(&["--empties=10"], &CLUB_GAMES.repeat(2));
    assert!(!found.is_empty() && found == puzzles(&["--empties=10"], CLUB_GAMES), "each is given once");
    for puzzle in &found {
        let moves = solved(&[], puzzle["position"].as_str().unwrap());
        let outcome = |index: usize| moves[index]["score"].as_i64().unwrap().signum();
        assert!(moves.len() >= 3 && outcome(0) > outcome(1), "{puzzle}");
        assert_eq!((&puzzle["move"], &puzzle["score"]), (&moves[0]["move"], &moves[0]["score"]));
        assert_eq!(puzzle["goal"], if outcome(0) > 0 { "win" } else { "draw" });
    }
    let missed = |played: &str| puzzles(&["--missed"], &format!("{ENDGAME} {played}")).len();
    assert_eq!([missed("b2"), missed("b3"), missed("")], [1, 0, 0]);
}

#[test]
fn a_forced_win_is_the_only_one_or_the_only_one_of_its_length() {
    let winning = |args: &[&str], position: &str| {
        let moves = solved(args, position).into_iter().map(|found| json!([found["move"], found["result"]]));
        Value::from_iter(moves)
    };
    let sole = puzzles(&["--nodes=10000"], SOLE_WIN);
    assert_eq!((&sole[0]["move"], &sole[0]["within"]), (&json!("i10"), &Value::Null));
    assert_eq!(winning(&[], SOLE_WIN), json!([["i10", "win"]]));

    let quickest = puzzles(&["--nodes=10000"], FOUR_THREE);
    assert_eq!((&quickest[0]["move"], &quickest[0]["within"]), (&json!("h8"), &json!(3)));
    assert_eq!(winning(&["--within=3"], FOUR_THREE), json!([["h8", "win"]]));

    assert!(puzzles(&["--nodes=10000", "--within=3"], SOLE_WIN).is_empty());
    assert!(puzzles(&["--nodes=10000"], "black: f8 g8 h8; white: a1; turn: black").is_empty(), "too plain");
}

#[test]
fn the_othello_quiz_refutes_a_wrong_answer_and_defends_to_the_end() {
    let said = quiz(ENDGAME, "d4, what, b2, b3");
    let expected =
        ["black to play and win", "d4 is already", "expected a move", "wrong: b2 loses by 6 after "];
    assert_said_in_order(
        &said,
        &[&expected[..], &["right: b3 wins by 2", "white: ", "Solved 0 of 1"]].concat(),
    );

    let last_three = "XOOOOOOOXOOOOO--XOOXXOO-XOOOOOOOXOXOOXXXXXOXOOXXXXXXXXXXOOOOOOOO X";
    let line = &solved(&[], last_three)[0]["pv"];
    let answers: Vec<&str> = line.as_array().unwrap().iter().step_by(2).filter_map(Value::as_str).collect();
    let said = quiz(last_three, &answers.join(", "));
    assert_said_in_order(&said, &["right: ", "black wins", "solved", "Solved 1 of 1"]);
    assert_said_in_order(&quiz(last_three, "h2"), &["wrong: h2 draws after "]);
}

#[test]
fn the_renju_quiz_takes_any_proven_win_and_no_foul() {
    let said = quiz(FOUR_THREE, "h8, h11");
    assert_said_in_order(
        &said,
        &["right: h8 wins", "white: i8", "right: h11 wins", "solved", "Solved 1 of 1"],
    );
    assert_said_in_order(&quiz(FOUR_THREE, "h11"), &["right: h11 wins, though h8 is quicker"]);
    let said = quiz(SOLE_WIN, "a1, hint, skip");
    assert_said_in_order(&said, &["wrong: a1 ", "hint: i10", "solution: i10 ", "Solved 0 of 1"]);
    let with_foul = "black: e8 f8 g8 h9 h10 c2 c4 b3 d3; white: d8; turn: black";
    assert_said_in_order(&quiz(with_foul, "c3"), &["wrong: c3 is a foul"]);
}

#[test]
fn the_quiz_reads_each_form_that_puzzles_writes_with_its_rule_and_board() {
    // The double three is a foul in Renju, and the points are off a board of 15.
    let game = "black: q17 s17 r16 r18; white: a1; turn: black";
    for form in ["text", "json", "sgf"] {
        let file =
            run(&["puzzles", "--game=freestyle", "--size=20", "--nodes=10000", "--to", form], game).stdout;
        assert_said_in_order(&quiz(&file, "r17"), &["Puzzle 1 of 1", "right: r17 wins"]);
    }
}

#[test]
fn a_bad_puzzle_is_named_and_the_others_are_asked() {
    let said = quiz(&format!("f5 f5\nblack: a1; white: o15; turn: black\n{ENDGAME}\n"), "skip");
    assert_said_in_order(&said, &["Puzzle 1 of 2 is left out", "Puzzle 2 of 2", "solution: b3", "line 1: "]);
    assert_said_in_order(&quiz("", ""), &["holds no puzzle"]);
}
