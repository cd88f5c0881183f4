//! Every way for a game to end, and what happens to the engines' processes.

use std::process::Command;

use serde_json::{Value, json};

use super::{Arena, mock, monoku, wait_until};

/// One game from `opening`, with the first engine as Black.
fn game(arena: &Arena, options: &str, opening: &str, engines: &[String]) -> Value {
    arena.write("openings", opening);
    arena.report(&format!("--games 1 --openings openings --out games.sgf {options}"), engines);
    arena.games("games.match").remove(0)
}

fn verdict(game: &Value) -> (Option<&str>, &str) {
    (game["winner"].as_str(), game["reason"].as_str().unwrap())
}

#[test]
fn each_misdeed_loses_its_games_and_the_match_goes_on() {
    for (protocol, game, opening, legal, illegal) in [
        ("gomocup", "renju", "h8 i9", "0,0", "7,7"),
        ("gtp", "othello", "f5 d6", "C3", "A1"),
        ("nboard", "othello", "f5 d6", "C3", "PA"),
    ] {
        let late = format!("slow+ {legal}");
        let mut cases = vec![
            (illegal, "", "illegal-move"),
            ("crash", "", "crash"),
            ("hang", "time=0.05", "hang"),
            (&late, "tc=0.05+9", "time-loss"),
            ("gibberish", "", "babble"),
            ("flood", "", "babble"),
            ("endless-line", "", "babble"),
        ];
        cases.extend((protocol != "nboard").then_some(("refuse", "", "refusal")));
        for (actions, limit, reason) in cases {
            let arena = Arena::new();
            arena.write("openings", opening);
            let engines = [format!("{} {limit}", mock(protocol, actions)), monoku("depth=1")];
            let report = arena.report(&format!("--game {game} --games 2 --openings openings"), &engines);
            let outcome =
                [&report["endings"], &report["engines"][0]["faults"], &report["engines"][1]["wins"]];
            assert_eq!(
                outcome,
                [&json!({reason: 2}), &json!({reason: 2}), &json!(2)],
                "{protocol} {actions}"
            );
            assert_eq!(arena.read("match-1.sgf").matches(&format!("GC[{reason}: ")).count(), 2);
        }
    }
}

#[test]
fn a_crash_is_told_with_its_last_words_after_any_amount_of_stderr() {
    let game = game(
        &Arena::new(),
        "--game renju",
        "h8 i9",
        &[mock("gomocup", "noisy+ 0,0 crash"), monoku("depth=1")],
    );
    assert_eq!(game["detail"], "exit status: 3; stderr ends \"out of cheese\"");
    assert_eq!(game["moves"].as_array().unwrap().len(), 4);
}

#[test]
fn patience_ends_a_game_that_has_no_clock() {
    let game = game(
        &Arena::new(),
        "--game renju --patience 2",
        "h8 i9",
        &[mock("gomocup", "hang"), mock("gtp", "")],
    );
    assert_eq!(verdict(&game), (Some("white"), "hang"));
}

#[test]
fn the_margin_forgives_a_late_move() {
    let engines = [mock("gomocup", "slow+ 0,0"), mock("gtp", "resign")];
    let game = game(&Arena::new(), "--game renju --time 0.05 --margin 60", "h8 i9", &engines);
    assert_eq!(verdict(&game), (Some("black"), "resignation"));
    assert!(game["moves"][2]["micros"].as_u64().unwrap() >= 400_000);
}

#[test]
fn fouls_lose_but_a_five_outranks_them() {
    let engines = [mock("gomocup", "suggest:7,7"), mock("gtp", "resign")];
    let double_three = "g8 a1 i8 a3 h7 a5 h9 a7";
    let five_and_overline = "d8 c8 e8 c1 f8 e1 g8 g1 h5 i1 h6 k1 h7 m1 h9 o1 h10 a15";
    let arena = Arena::new();
    assert_eq!(verdict(&game(&arena, "--game renju", double_three, &engines)), (Some("white"), "foul"));
    assert!(arena.read("games.sgf").contains("RE[W+F]GC[foul: h8 is a foul for black]"));
    assert_eq!(arena.report("--merge games.sgf", &[])["endings"], json!({"foul": 1}));
    assert_eq!(
        verdict(&game(&Arena::new(), "--game standard", double_three, &engines)),
        (Some("black"), "resignation")
    );
    assert_eq!(
        verdict(&game(&Arena::new(), "--game renju", five_and_overline, &engines)),
        (Some("black"), "five")
    );
}

#[test]
fn draws_have_their_reasons() {
    let passers = [mock("gomocup", "-1,-1"), mock("gtp", "pass")];
    assert_eq!(verdict(&game(&Arena::new(), "--game renju", "h8 i9", &passers)), (None, "two-passes"));
    assert_eq!(
        verdict(&game(&Arena::new(), "--game caro", "h8 i9", &passers)),
        (Some("white"), "illegal-move")
    );
    let engines = [monoku("depth=4"), monoku("depth=4 protocol=gtp")];
    assert_eq!(
        verdict(&game(&Arena::new(), "--game freestyle --size 5", "c3", &engines)),
        (None, "full-board")
    );
    assert_eq!(
        verdict(&game(&Arena::new(), "--game renju --draw-after 5", "h8", &engines)),
        (None, "move-limit")
    );
}

#[test]
fn black_passes_unasked_when_only_fouls_are_left() {
    // Two points are left: d1, which is an overline for Black, and d6.
    let opening = "a1 a2 b1 b2 c1 e2 e1 f2 f1 c3 c2 d3 d2 a4 a3 b4 b3 e4 e3 f4 f3 c5 c4 d5 d4 a6 a5 b6 b5 e6 \
                   e5 c6 f5 f6";
    for (protocol, last_stone) in [("gomocup", "3,5"), ("gtp", "D6")] {
        let engines = [mock(protocol, &format!("{last_stone} crash")), mock("gtp", "pass")];
        let game = game(&Arena::new(), "--game renju --size 6", opening, &engines);
        assert_eq!(verdict(&game), (None, "two-passes"), "{protocol}");
    }
}

#[test]
fn a_gtp_engine_may_refuse_to_be_told_of_a_pass() {
    let arena = Arena::new();
    let engines = [mock("nboard", "gibberish"), mock("gtp", "E3")];
    let game = game(&arena, "--game othello --tc 60.9+1", "d3c3b3b2f5a3a1c1", &engines);
    assert_eq!(verdict(&game), (Some("white"), "babble"));
    assert_eq!([&game["moves"][8]["move"], &game["moves"][9]["move"]], ["pass", "e3"]);
    assert!(arena.read("log").contains("play black pass\ntime_left white 60 0\ngenmove white\n"));
}

#[test]
fn a_gomocup_engine_hears_its_limits_options_and_stones() {
    let arena = Arena::new();
    let first = format!("{} tc=60+0.5 time=20 nodes=7 option.thread_num=2", mock("gomocup", "0,1 7,7"));
    let game = game(&arena, "--game caro-exact --size 20", "-3,-3, 1,0", &[first, monoku("depth=1")]);
    let log = arena.read("log").replace("ABOUT\n", "").replace('\n', "; ");
    let expected = "START 20; INFO rule 9; INFO timeout_turn 20000; INFO timeout_match 60000; INFO time_increment 500; \
        INFO game_type 1; INFO max_node 7; INFO thread_num 2; INFO time_left 60000; BOARD; 7,7,1; 11,10,2; DONE; INFO time_left ";
    assert!(log.starts_with(expected) && log.contains("; TURN ") && log.ends_with("END; "), "{log}");
    assert_eq!(game["moves"][2]["score"], -29996.0);
}

#[test]
fn a_gomocup_engine_may_drop_a_line_after_its_move_but_not_add_one() {
    let engines = |actions| [mock("gomocup", actions), mock("gtp", "P15 resign")];
    let arena = Arena::new();
    let deaf = game(&arena, "--game renju", "h8 i9", &engines("deaf:0,0 0,1"));
    assert_eq!(arena.read("log").matches("INFO time_left").count(), 2);
    assert_eq!(verdict(&deaf), (Some("black"), "resignation"));
    let repetitive = game(&Arena::new(), "--game renju", "h8 i9", &engines("twice:0,0 0,1"));
    assert_eq!(verdict(&repetitive), (Some("white"), "babble"));
}

fn is_running(pid: &str) -> bool {
    // A process that has ended stays listed, as Z, until something waits for it.
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

#[test]
fn no_process_outlives_the_match_however_it_ends() {
    for (actions, signal, code) in
        [("crash", None, Some(0)), ("hang", Some("-INT"), Some(130)), ("hang", Some("-KILL"), None)]
    {
        let arena = Arena::new();
        arena.write("openings", "h8 i9");
        let engines = [mock("gomocup", &format!("fork+ {actions}")), monoku("depth=1")];
        let mut running = arena.start("--game renju --games 1 --openings openings", &engines);
        wait_until("the engine starts a child", || arena.read("pids").ends_with('\n'));
        if let Some(signal) = signal {
            assert!(arena.read("pids").split_whitespace().all(is_running));
            assert!(
                Command::new("kill").args([signal, &running.id().to_string()]).status().unwrap().success()
            );
        }
        assert_eq!(running.wait().unwrap().code(), code);
        wait_until("both are gone", || !arena.read("pids").split_whitespace().any(is_running));
        let reasons: Vec<Value> =
            arena.games("match-1.match").iter().map(|game| game["reason"].clone()).collect();
        assert_eq!(reasons, if signal.is_none() { vec!["crash"] } else { vec![] });
    }
}
