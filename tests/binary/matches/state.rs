//! Saving, resuming, sharding and merging.

use serde_json::Value;

use super::{Arena, mock, monoku, wait_until, without_times};

fn engines() -> [String; 3] {
    [monoku("name=one depth=1"), monoku("name=two depth=2 protocol=nboard"), monoku("name=three depth=3")]
}

fn sorted_numbers(games: &[Value]) -> Vec<u64> {
    let mut numbers: Vec<u64> = games.iter().map(|game| game["game"].as_u64().unwrap()).collect();
    numbers.sort();
    numbers
}

#[test]
fn a_killed_match_resumes_with_no_game_lost_or_counted_twice() {
    let arena = Arena::new();
    let options = "--game othello --games 20 --concurrency 2";
    let mut running = arena.start(&format!("{options} --out killed.sgf"), &engines());
    wait_until("some games are saved", || arena.games("killed.match").len() >= 5);
    running.kill().unwrap();
    running.wait().unwrap();
    let saved = arena.games("killed.match");
    // The worst that a kill can do: half a line in the state, and records that lag behind it.
    arena.write("killed.match", &(arena.read("killed.match") + "{\"game\":59,\"win"));
    arena.write("killed.sgf", "(;FF[4]GM[");

    let resumed = arena.report(&format!("{options} --out killed.sgf"), &engines());
    let games = arena.games("killed.match");
    assert_eq!(sorted_numbers(&games), (0..60).collect::<Vec<_>>());
    assert!(saved.iter().all(|game| games.contains(game)));
    for record in ["killed.sgf", "killed.ggf"] {
        assert_eq!([arena.read(record).lines().count(), arena.read(record).matches("(;").count()], [60; 2]);
    }
    assert_eq!(without_times(resumed), without_times(arena.report(options, &engines())));
}

#[test]
fn shards_merge_to_the_report_of_one_run() {
    let arena = Arena::new();
    for (name, options, engines) in [
        ("all", "--game othello --games 5", &engines()[..]),
        ("test", "--game othello --games 10 --sprt 0,1", &engines()[..2]),
    ] {
        let whole = without_times(arena.report(options, engines));
        for shard in 1..=3 {
            arena.report(&format!("{options} --shard {shard}/3 --out {name}{shard}.sgf"), engines);
        }
        assert!(arena.report(&format!("--merge {name}1.sgf {name}3.sgf"), &[])["missing"].as_u64() > Some(0));
        let merge = format!("--merge {name}3.ggf {name}1.match {name}2.sgf {name}1.sgf --out {name}.sgf");
        assert_eq!(without_times(arena.report(&merge, &[])), whole);
        assert_eq!(whole["games"], arena.read(&format!("{name}.sgf")).lines().count());
    }
}

#[test]
fn a_finished_match_can_be_lengthened() {
    let arena = Arena::new();
    arena.report("--game othello --games 3 --out games", &engines()[..2]);
    let before = arena.games("games.match");
    assert_eq!(arena.report("--game othello --games 6 --out games", &engines()[..2])["games"], 6);
    assert_eq!((&arena.games("games.match")[..3], arena.read("games").lines().count()), (&before[..], 6));
}

#[test]
fn nothing_else_is_overwritten_or_mixed_in() {
    let arena = Arena::new();
    arena.write("mine.sgf", "(;C[precious])");
    for (seed, out) in [(1, "first"), (1, "again"), (2, "other")] {
        arena.report(&format!("--game othello --games 2 --seed {seed} --out {out}.sgf"), &engines()[..2]);
    }
    let state = arena.read("first.match");
    arena.write("damaged.match", &state.replacen("\"move\":\"", "\"move\":\"z", 1));
    arena.write("future.match", &state.replacen("\"version\":1", "\"version\":2", 1));
    for (options, engines, complaint) in [
        ("--game othello --out mine.sgf", &engines()[..2], "mine.sgf: exists and is not part of a match"),
        ("--game othello --out .", &engines()[..2], ".: exists"),
        ("--game othello --out first.sgf", &engines()[1..], "differs in the engines"),
        ("--game othello --out first.sgf --shard 1/2", &engines()[..2], "differs in the shard"),
        ("--game othello --out damaged.sgf", &engines()[..2], "damaged.match: line 2: not a game"),
        ("--merge first.sgf other.sgf", &[], "in the openings or the seed"),
        ("--merge first.sgf again.sgf", &[], "game 1 has two different results"),
        ("--merge future.sgf", &[], "version 2 needs a newer monoku"),
        ("--merge absent.sgf", &[], "absent.match: "),
    ] {
        let finished = arena.run(options, engines);
        assert!(
            finished.code == Some(1) && finished.stderr.contains(complaint),
            "{options}: {}",
            finished.stderr
        );
    }
    assert_eq!((arena.read("mine.sgf").as_str(), arena.read("first.match")), ("(;C[precious])", state));
}

#[test]
fn one_match_cannot_run_twice_at_once() {
    let arena = Arena::new();
    let engines = [mock("gtp", "hang"), mock("gtp", "hang")];
    let mut running = arena.start("--game othello --out games.sgf", &engines);
    wait_until("a game begins", || arena.read("log").contains("genmove"));
    assert!(arena.run("--game othello --out games.sgf", &engines).stderr.contains("running already"));
    running.kill().unwrap();
    running.wait().unwrap();
}

#[test]
fn a_version_1_state_file_opens_whole() {
    let arena = Arena::new();
    let saved = include_str!("../../data/version-1.match");
    arena.write("old.match", saved);
    let report = arena.report("--merge old.match --out new.sgf", &[]);
    assert_eq!([&report["games"], &report["endings"]["disc-count"], &report["sprt"]["pairs"]], [2, 2, 1]);
    assert_eq!(arena.games("new.match"), arena.games("old.match"));
}

#[test]
fn what_a_user_has_added_to_the_records_is_kept_when_they_are_rewritten() {
    let arena = Arena::new();
    let options = "--game othello --games 2 --out m.sgf";
    arena.report(options, &engines()[..2]);
    let own = arena.read("m.sgf");
    arena.report(options, &engines()[..2]);
    assert!(!arena.path("m.sgf.~1~").exists());

    let with_another = own.clone() + "(;GM[2];B[fe])";
    arena.write("m.sgf", &with_another);
    arena.report(options, &engines()[..2]);
    assert_eq!([arena.read("m.sgf"), arena.read("m.sgf.~1~")], [own, with_another]);
    assert!(!arena.path("m.ggf.~1~").exists());
}

#[test]
fn a_saved_name_cannot_steer_the_terminal() {
    let arena = Arena::new();
    arena.report("--game othello --games 1 --out m.sgf", &engines()[..2]);
    arena.write("m.match", &arena.read("m.match").replace("\"one\"", "\"\\u001b[2J\""));
    let report = arena.run("--merge m.sgf", &[]).stdout;
    assert!(report.contains(r"\u001b[2J") && !report.contains('\u{1b}'), "{report}");
}

#[test]
fn under_nohup_a_match_outlasts_a_hang_up() {
    let arena = Arena::new();
    // The engine hangs up on the match, whose child it is, before each of its answers.
    arena.write("e.sh", "while read -r line; do kill -HUP $PPID; sleep 0.02; printf '= resign\\n\\n'; done");
    let mut command = std::process::Command::new("nohup");
    command.args([crate::child::MONOKU, "match", "--game", "othello", "--games", "2"]);
    command.args(["--engine", "cmd='sh e.sh'", "--engine", "cmd='sh e.sh'"]);
    assert_eq!(command.current_dir(arena.path("")).output().unwrap().status.code(), Some(0));
    assert_eq!(arena.games("match-1.match").len(), 2);
}

#[test]
fn one_read_only_file_refuses_the_match_before_any_other_is_touched() {
    let arena = Arena::new();
    let engines = [monoku("depth=1"), monoku("depth=1")];
    arena.report("--game othello --from-start --games 2 --out games.sgf", &engines);
    let state = arena.read("games.match");
    let mut permissions = arena.path("games.ggf").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(arena.path("games.ggf"), permissions).unwrap();
    let refused = arena.run("--game othello --from-start --games 4 --out games.sgf", &engines);
    assert_eq!(refused.code, Some(1));
    assert!(refused.stderr.contains("games.ggf"), "{}", refused.stderr);
    assert_eq!(arena.read("games.match"), state);
}
