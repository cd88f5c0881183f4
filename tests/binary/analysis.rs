//! Searches that are watched, checked and ranked, from a shell and over GTP.

use serde_json::{Value, json};

use crate::child::{Engine, run};

const ENDGAME: &str = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
const FOUR_THREE: &str = "black: e8 f8 g8 h9 h10; white: d8; turn: black";

fn answers(args: &[&str]) -> Vec<Value> {
    run(&[args, &["--json", "--threads=1"]].concat(), "").objects()
}

fn fields<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|object| object[key].as_str().unwrap()).collect()
}

#[test]
fn a_stream_has_each_iteration_and_only_its_last_answer_is_final() {
    let all = answers(&["analyze", "--stream", "--depth=6", "Tiger"]);
    let (last, earlier) = all.split_last().unwrap();
    assert!(earlier.len() >= 3 && earlier.iter().all(|answer| answer["final"] == false));
    assert_eq!(
        (&last["final"], &last["depth"], &last["position"]),
        (&json!(true), &json!(6), &json!("Tiger"))
    );
}

#[test]
fn a_solve_goes_as_far_as_it_is_asked_to() {
    let proof = |args: &[&str]| answers(&[args, &[ENDGAME]].concat())[0]["proof"].clone();
    assert_eq!(proof(&["analyze", "--nodes=1", "--exact=8"]), "exact");
    assert_eq!(proof(&["analyze", "--nodes=1", "--depth=1", "--exact=7"]), "estimate");
    assert_eq!(proof(&["analyze", "--infinite"]), "exact");
    assert_eq!(answers(&["solve", "--confidence=87", ENDGAME])[0]["confidence"], 87);
    assert_eq!(run(&["solve", "--confidence=80", ENDGAME], "").code, Some(2));

    let within =
        |moves| answers(&["solve", "--mode=vcf", "--within", moves, FOUR_THREE])[0]["result"].clone();
    assert_eq!([within("2"), within("3")], ["none", "win"]);
}

#[test]
fn a_check_fails_on_a_wrong_score_a_wrong_move_or_no_answer() {
    for (options, expected, code) in [
        ("--all", "; B3:+2; A3:+0; a remark", 0),
        ("--wld", "; B3:+8;", 0),
        ("--all", "; B3:+2; A3:-2;", 1),
        ("--json", "; B3:+6;", 1),
        ("--json", "; A3:+2; B3:+0;", 1),
        ("--json", "; B3:two;", 1),
        ("--json", "", 1),
    ] {
        let finished = run(&["solve", "--check", options, "--file=-"], format!("{ENDGAME}{expected}\n"));
        assert_eq!(finished.code, Some(code), "{expected}: {}{}", finished.stdout, finished.stderr);
    }
}

#[test]
fn threats_are_listed_by_kind() {
    let threats = &answers(&["solve", "--threats", FOUR_THREE])[0]["threats"];
    assert_eq!(threats[0], json!({"move": "h8", "kind": "four-three"}));
    assert_eq!(fields(threats, "kind")[1..3], ["four", "three"]);
    // With h9 and h10 together, h8 would be a four-three.
    let quiet = &answers(&["solve", "--threats", "black: e8 f8 g8 h9; white: d8; turn: black"])[0]["threats"];
    assert!(quiet.as_array().unwrap().contains(&json!({"move": "h10", "kind": "quiet"})), "{quiet}");
}

#[test]
fn several_lines_have_no_mirror_images() {
    assert_eq!(
        fields(&answers(&["analyze", "--game=othello", "--multipv=4", "--depth=2"])[0]["moves"], "move")
            .len(),
        1
    );
    let lines = &answers(&["analyze", "--multipv=30", "--depth=1", "h8 h9 h7 h6"])[0]["moves"];
    assert_eq!(
        fields(lines, "move").iter().filter(|name| ["g7", "g8", "i7", "i8"].contains(name)).count(),
        1
    );
}

#[test]
fn every_kind_of_decision_is_ranked() {
    for (rule, text, count) in [
        ("rif", "", 1),
        ("rif", "Kagetsu", 2),
        ("rif", "Kagetsu stay", 3),
        ("rif", "Kagetsu stay g7", 3),
        ("rif", "Kagetsu stay g7 offer i8 i7", 2),
        ("yamaguchi", "Kagetsu", 3),
        ("tarannikov", "h8 stay", 2),
        ("taraguchi-10", "h8 h9 i9 g7", 3),
        ("swap2", "h8 h9 a1", 3),
    ] {
        let answer = &answers(&["opening", "--multipv=3", "--nodes=10000", "--opening-rule", rule, text])[0];
        let choices = answer["choices"].as_array().unwrap();
        assert_eq!(
            (choices.len(), &choices[0]["decision"]),
            (count, &answer["advice"]["decision"]),
            "{answer}"
        );
        assert!(choices.is_sorted_by(|one, other| one["winrate"].as_f64() >= other["winrate"].as_f64()));
        for decision in fields(&answer["choices"], "decision") {
            let next = format!("{text} {decision}");
            assert_eq!(
                run(&["opening", "--nodes=1", "--opening-rule", rule, &next], "").code,
                Some(0),
                "{next}"
            );
        }
    }
}

#[test]
fn an_opening_s_name_is_a_position_and_a_game() {
    assert_eq!(run(&["opening", "e6f4c3c4d3", "rose", "f5"], "").stdout, "Tiger\nRose\nunnamed\n");
    assert_eq!(
        run(&["convert", "--to=moves", "Tiger f4", "Kagetsu"], "").stdout,
        "f5 d6 c3 d3 c4 f4\nh8 h9 i9\n"
    );
    assert!(run(&["convert", "--to=moves", "tiger.sgf"], "").stderr.contains("tiger.sgf"));
}

#[test]
fn positions_are_taken_from_games_without_the_forced_passes() {
    let game = "d3 c3 b3 b2 f5 a3 a1 c1 e3";
    assert_eq!(run(&["convert", "--every", "--to=obf", game], "").stdout.lines().count(), 10);
    let [position] = &run(&["convert", "--empties=52", "--to=json", game, "f5"], "").objects()[..] else {
        panic!()
    };
    assert_eq!((&position["next"], &position["moves"][8]), (&json!("e3"), &json!("pass")));
}

#[test]
fn a_live_analysis_lasts_until_the_next_line() {
    let mut engine = Engine::start(&["--game=othello"]);
    engine.send("7 lz-analyze b 1 avoid b D3,C4,F5 1 maxmoves 2");
    assert_eq!(engine.line(), "=7 ");
    let info = engine.line();
    let words: Vec<&str> = info.split(' ').collect();
    assert_eq!([words[0], words[2], words[3], words[5]], ["info", "E6", "visits", "winrate"]);
    assert!(words[6].parse::<u16>().is_ok_and(|winrate| winrate <= 10_000) && info.contains(" pv E6"));

    engine.send("kata-analyze interval 1 ownership true");
    assert_eq!(
        (engine.line_where(|line| !line.starts_with("info")), engine.line()),
        ("".into(), "= ".into())
    );
    assert!(engine.line().contains(" winrate 0.") && engine.finish().last().unwrap().is_empty());
    assert!(run(&[], "lz-analyze w 10\n").stdout.starts_with("? white"));
}

#[test]
fn every_entry_of_gogui_s_menu_is_answered() {
    for (game, position) in [("othello", ENDGAME), ("renju", "h8 a1 i8 a3 j8 a5 k8 g8")] {
        let menu = run(&["--game", game], "gogui-analyze_commands\n").stdout;
        for entry in menu.trim_start_matches("= ").trim_end().lines() {
            let command = entry.splitn(3, '/').nth(2).unwrap();
            let limit =
                if command.starts_with("monoku-") && !command.ends_with("fouls") { " nodes 500" } else { "" };
            let replies =
                run(&["--game", game], format!("monoku-position {position}\n{command}{limit}\n")).stdout;
            assert!(replies.matches("= ").count() == 2 && !replies.contains('?'), "{command}: {replies}");
        }
    }
}
