//! `convert`, `review`, `show` and `play`.

use std::fs;

use serde_json::{Value, json};

use crate::child::{Engine, run};

const ENDGAME: &str = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";

fn review(args: &[&str]) -> Value {
    run(&[&["review", "--json", "--threads=1"], args].concat(), "").objects().remove(0)
}

fn column<'a>(review: &'a Value, field: &str) -> Vec<&'a Value> {
    review["moves"].as_array().unwrap().iter().map(|reviewed| &reviewed[field]).collect()
}

#[test]
fn exact_scores_agree_from_move_to_move_and_the_losses_add_up() {
    let game = format!("{ENDGAME} b2 a1 b3 a3 a2 a8");
    let black = review(&["--depth", "20", &game]);
    assert!(
        column(&black, "proof").iter().chain(&column(&black, "best_proof")).all(|proof| *proof == "exact"),
        "{black}"
    );
    let (played, best) = (column(&black, "score"), column(&black, "best_score"));
    assert_eq!((best[0], played[0], &black["moves"][0]["best"]), (&json!(2), &json!(-6), &json!("b3")));
    assert_eq!(played[..5], best[1..]);
    let total = |color: &str| black["total_loss"][color].as_i64().unwrap();
    assert_eq!(2 - total("black") + total("white"), played[5].as_i64().unwrap());

    let white = review(&["--depth", "20", "--view", "white", "--skip", "1", &game]);
    assert_eq!((&white["moves"][0]["number"], &white["moves"][0]["best_score"]), (&json!(2), &json!(6)));
    assert_eq!(review(&["--depth", "20", &format!("{ENDGAME} b2")])["turning_point"], 1);
}

#[test]
fn a_renju_review_has_the_opening_missed_wins_and_fouls() {
    let missed = review(&["--nodes", "20000", "h8 h9 i8 a1 g8 a3 o15 j8"]);
    assert_eq!((&missed["opening"]["name"], &missed["scale"]), (&json!("Ugetsu"), &json!("percent")));
    assert_eq!(missed["moves"][6]["best_proof"], "outcome");
    let thrown = review(&["--nodes", "20000", "h8 b2 i8 b3 g8 b4 o15 b5"]);
    assert!(thrown["moves"][6]["missed_win"] == true, "{thrown}");
    let slower = review(&["--nodes", "20000", "h8 a1 i8 a5 g8 a9 e8"]);
    assert!(slower["moves"][6]["missed_win"] == false && slower["moves"][6]["loss"] == 0, "{slower}");
    let fouled = review(&["--nodes", "2000", "--skip", "8", "g8 a1 i8 c1 h7 o1 h9 o15 h8"]);
    assert_eq!(
        (column(&fouled, "foul"), column(&fouled, "score")),
        (vec![&json!("double-three")], vec![&json!(0)])
    );
}

#[test]
fn no_loss_is_charged_where_all_choices_are_equal() {
    let cases = [
        ("--depth=12", "f5d6c3d3c4f4", 0),
        ("--depth=3", "c4c3d3c5", 0),
        ("--depth=3", "e6f4e3", 0),
        ("--nodes=20000", "h8 h9 j10 j11 g11", 0),
        ("--nodes=1", "h8 g8 i8 a1 j8 a3 k8 l8", 7),
    ];
    for (limit, game, index) in cases {
        let reviewed = &review(&[limit, game])["moves"][index];
        assert_eq!((&reviewed["loss"], &reviewed["best"]), (&json!(0), &reviewed["move"]), "{game}");
        assert_eq!((&reviewed["pv"][0], &reviewed["best_score"]), (&reviewed["move"], &reviewed["score"]));
    }
}

#[test]
fn many_games_are_reviewed_in_order_and_alike_on_any_number_of_threads() {
    let games = "f5d6c3d3c4\nf5f5\nf5f6e6\nc4c3d3c5\n";
    let [one, three] =
        ["1", "3"].map(|threads| run(&["review", "--json", "--depth=4", "--threads", threads], games));
    assert_eq!((one.code, &one.stdout), (Some(1), &three.stdout));
    let objects = one.objects();
    assert!(objects[0]["error"].as_str().unwrap().contains("game 2 at line 2, move 2"));
    assert_eq!(objects[1..].iter().map(|game| column(game, "move").len()).collect::<Vec<_>>(), [5, 3, 4]);
}

#[test]
fn an_annotated_record_reads_back_with_the_better_line_beside_the_mistake() {
    let annotated = run(&["review", "--to", "sgf", "--depth", "20", &format!("{ENDGAME} b2")], "").stdout;
    assert!(annotated.contains("Score -6=; best b3 +2=, loss 8.0; turning point"), "{annotated}");
    let lines = run(&["convert", "--to", "moves", "--variations"], annotated).stdout;
    assert!(lines.starts_with(&format!("{ENDGAME} b2\n{ENDGAME} b3 ")), "{lines}");
}

#[test]
fn a_name_stays_text_in_every_output() {
    let game = "(;GM[2]PB[</script><script>alert(1)\u{1b}&]PW[GAMES_AS_JSON\"\\]];B[fe])";
    let output = |args: &[&str]| run(&[args, &["--depth", "1"]].concat(), game).stdout;
    let page = output(&["review", "--to", "html"]);
    assert_eq!((page.matches("<script").count(), page.matches("</script>").count()), (2, 2));
    assert!(!page.contains("http") && page.contains("alert(1)"));
    assert!(output(&["show", "--to", "svg"]).contains("&lt;/script&gt;&lt;script&gt;alert(1) &amp; against"));
    assert!(!(output(&["review"]) + &output(&["show"])).contains('\u{1b}'));
}

#[test]
fn a_file_is_not_replaced_by_less_than_it_held() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.txt");
    let (name, games) = (path.to_str().unwrap(), "F5D6\nf5a1\n");
    fs::write(&path, games).unwrap();
    for input in [name, "missing.sgf"] {
        let refused = run(&["convert", input, "--out", name], "");
        assert!(refused.code == Some(1) && refused.stderr.contains("was not written"), "{}", refused.stderr);
        assert_eq!(fs::read_to_string(&path).unwrap(), games);
    }
    assert_eq!(run(&["convert", name, "--pick", "1", "--out", name], "").code, Some(0));
    assert_eq!(fs::read_to_string(&path).unwrap(), "f5 d6\n");
    assert_eq!(fs::read_to_string(format!("{name}.~1~")).unwrap(), games);
    assert!(
        run(&["convert", "--to", "psq", "f5"], "").stderr.contains("game 1: psq holds only five in a row")
    );
    assert!(run(&["convert", "--to", "sgf", "--pick", "2", "f5"], "").stderr.contains("there is no game 2"));
}

#[test]
fn wthor_s_names_come_from_the_files_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, games: u8, body: &[u8]| {
        let header = [20, 24, 1, 1, games, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 24, 0];
        fs::write(folder.path().join(name), [&header, body].concat()).unwrap();
    };
    file("a.wtb", 1, &[&[0, 0, 1, 0, 0, 0, 30, 30, 56][..], &[0; 59]].concat());
    file("W.JOU", 0, &[&b"One"[..], &[0; 17], b"Ren\xe9", &[0; 16]].concat());
    file("w.trn", 0, &[&b"Open"[..], &[0; 22]].concat());
    let converted =
        run(&["convert", "--to", "sgf", folder.path().join("a.wtb").to_str().unwrap()], "").stdout;
    let facts = "EV[Open]DT[2024]PB[René]PW[One]RE[W+4]GC[Black's theoretical score at 24 empty squares: 30]";
    assert!(converted.ends_with(&format!("{facts};B[fe])\n")), "{converted}");
}

#[test]
fn a_game_at_the_terminal_takes_hints_undo_and_bad_input_and_can_be_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved game.sgf");
    let (name, options) = (path.to_str().unwrap(), ["play", "--depth", "2", "--seed", "1"]);
    let first = run(
        &[&options[..], &["--level", "3"]].concat(),
        format!("a1\nhint\nundo\nd3\nundo\nF5\nsave {name}\n"),
    );
    for said in ["a1 flips no disc", "hint: ", "there is nothing to undo", "black: d3", "white: ", "saved in"]
    {
        assert!(first.code == Some(0) && first.stdout.contains(said), "{said} in {}", first.stdout);
    }
    let saved = fs::read_to_string(&path).unwrap();
    assert!(
        saved.contains("PB[Human]PW[monoku level 3];B[fe];W[") && saved.matches(";B[").count() == 1,
        "{saved}"
    );
    run(&[&options[..], &["--resume", name]].concat(), format!("undo\nf5\nsave {name}\n"));
    assert_eq!(fs::read_to_string(&path).unwrap(), saved);
}

#[test]
fn engines_play_each_other_to_the_end_on_any_board_and_under_an_opening_rule() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    for game in ["--size 6 --blocked random", "--opening-rule taraguchi", "--game caro --size 9"] {
        let options =
            ["play", "--black", "1", "--white", "4", "--seed", "1", "--out", path.to_str().unwrap()];
        let finished = run(&options.into_iter().chain(game.split(' ')).collect::<Vec<_>>(), "");
        let record = fs::read_to_string(&path).unwrap();
        assert!(finished.code == Some(0) && record.contains("RE["), "{record}");
        assert_eq!(run(&["play", "--resume", path.to_str().unwrap()], "").code, Some(0));
    }
}

#[test]
fn a_person_negotiates_an_opening_and_can_save_in_the_middle_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().join("game.sgf").to_str().unwrap().to_string();
    let both = ["play", "--black", "human", "--white", "human", "--out", &name];
    run(
        &[&both[..], &["--opening-rule", "soosorv"]].concat(),
        "h8\nh9\nh7\nswap\nh6\n2\nstay\ng7 g8\ng7 j8\n",
    );
    run(&[&both[..], &["--resume", &name]].concat(), "j8\na1\n");
    let record = fs::read_to_string(&name).unwrap();
    assert!(
        record.contains("OPENING[soosorv-8 h8 h9 h7 swap h6 declare 2 stay offer g7 j8 keep j8]"),
        "{record}"
    );
    assert!(record.ends_with(";B[jh];W[ao])\n"), "{record}");
}

#[test]
fn now_ends_a_search_that_would_go_on_for_long() {
    let mut engine = Engine::start(&["play", "--game", "renju", "--time", "100000"]);
    engine.send("h8");
    engine.line_where(|line| line == "white to move");
    engine.send("now");
    engine.line_where(|line| line.starts_with("white: "));
}

#[test]
fn a_level_set_in_any_protocol_varies_the_moves() {
    for request in [
        "START 15\nINFO level 1\nTURN 7,7",
        "monoku-level 1\nplay b f5\ngenmove w",
        "nboard 2\nset level 1\nmove f5\ngo",
    ] {
        let reply = |seed: u32| {
            let replies = run(&["--depth", "4", "--seed", &seed.to_string()], format!("{request}\n")).stdout;
            replies.trim_end().lines().last().unwrap().split('/').next().unwrap().to_string()
        };
        assert!((2..12).any(|seed| reply(seed) != reply(1)), "{request}");
    }
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let (help, script) = (run(&["--help"], "").stdout, run(&["completions", "bash"], "").stdout);
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names: Vec<&str> =
        listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(names.len() > 12);
    for name in names.into_iter().filter(|name| !["", "help"].contains(name)) {
        assert!(run(&[name, "--help"], "").stdout.contains("Example:\n") && script.contains(name), "{name}");
    }
}
