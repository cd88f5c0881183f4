//! Matches under opening rules, and on Othello's other boards.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Arena, monoku};

#[test]
fn every_opening_rule_is_refereed_over_both_protocols_and_kept_in_the_record() {
    let engines = [monoku("name=a"), monoku("name=b protocol=gtp arg=--random-opening")];
    for rule in ["rif", "yamaguchi", "soosorv-8", "tarannikov", "taraguchi-10", "swap2"] {
        let arena = Arena::new();
        let options = format!("--opening-rule {rule} --games 10 --nodes 300 --draw-after 60 --out m.sgf");
        let report = arena.report(&options, &engines);
        assert!(
            report["engines"].as_array().unwrap().iter().all(|engine| engine["faults"] == json!({})),
            "{report}"
        );

        let (games, records) = (arena.games("m.match"), arena.read("m.sgf"));
        let mut wins_of_a = 0;
        for (game, record) in games.iter().zip(records.lines()) {
            let decisions = game["decisions"].as_str().unwrap();
            assert!(record.contains(&format!("OPENING[{rule} {decisions}]")), "{record}");
            let a_is_black = (game["game"].as_u64().unwrap() as usize + decisions.matches("swap").count())
                .is_multiple_of(2);
            assert_eq!(record.contains("PB[a]"), a_is_black, "{record}");
            wins_of_a += u64::from(record.contains(if a_is_black { "RE[B+" } else { "RE[W+" }));
        }
        assert_eq!(report["engines"][0]["wins"], wins_of_a);
        assert!(records.contains("swap"));
        assert_eq!(arena.report("--merge m.sgf", &[])["engines"], report["engines"]);
    }
}

#[test]
fn an_illegal_or_missing_decision_loses() {
    let arena = Arena::new();
    arena.write(
        "e.sh",
        "while read -r word rest; do case $word in START) echo OK;; OPENING|DONE) echo $1 $2;; esac; done",
    );
    for (rule, reply, reason, detail) in [
        ("rif", "0,0", "illegal-move", "a1 is outside the central 1x1"),
        ("tarannikov", "'7,7 SWAP'", "illegal-move", "swap is out of turn"),
        ("swap2", "SWAP", "illegal-move", "expected a move, found swap"),
        ("rif", "UNKNOWN", "refusal", "answered OPENING with \"UNKNOWN\""),
        ("rif", "maybe", "babble", "said \"maybe\""),
    ] {
        let out = format!("{rule}{}", reply.len() + reason.len());
        let engines = [format!("cmd=sh arg=e.sh arg={reply}"), monoku("")];
        arena.report(&format!("--opening-rule {rule} --games 1 --nodes 100 --out {out}.sgf"), &engines);
        let game = &arena.games(&format!("{out}.match"))[0];
        assert_eq!([&game["winner"], &game["reason"], &game["detail"]], ["white", reason, detail]);
    }
}

#[test]
fn othello_is_played_on_every_board_and_each_pair_gets_random_blocks_of_its_own() {
    let engines = [monoku("name=a"), monoku("name=b protocol=nboard")];
    for (board, layouts) in
        [("--size 4", 1), ("--size 6 --blocked a1,c2", 1), ("--size 10", 1), ("--blocked random", 3)]
    {
        let arena = Arena::new();
        let report = arena.report(&format!("{board} --games 6 --depth 1 --out m.sgf"), &engines);
        assert_eq!(report["endings"], json!({"disc-count": 6}), "{board}");
        let records = arena.read("m.ggf");
        let boards: HashSet<&str> =
            records.lines().filter_map(|game| game.split("BO[").nth(1)?.split(']').next()).collect();
        assert_eq!((boards.len(), records.contains('#')), (layouts, board.contains("blocked")));
        assert_eq!(arena.report("--merge m.sgf", &[])["engines"], report["engines"]);
    }
}

#[test]
fn a_board_is_an_opening_over_gtp_and_nboard_and_stays_in_the_record() {
    let arena = Arena::new();
    let board = "---------------------------OX------XXX-------------------------- O";
    arena.write("openings", &format!("{board} d6\r"));
    let engines = [monoku("name=a"), monoku("name=b protocol=nboard")];
    for games in [1, 2] {
        let options = format!("--games {games} --depth 1 --openings openings --out m.sgf");
        assert_eq!(arena.report(&options, &engines)["endings"], json!({"disc-count": games}));
    }
    for record in ["m.sgf", "m.ggf"] {
        let starts =
            crate::child::run(&["convert", "--until", "0", "--to", "obf"], arena.read(record)).stdout;
        assert_eq!(starts, format!("{board};\n").repeat(2));
    }

    let options = "--game othello --games 2 --openings openings";
    let finished = arena.run(options, &[super::mock("gtp", "c3"), monoku("depth=1")]);
    assert!(finished.stderr.contains("boards as openings need the GTP command gogui-setup"));
}

#[test]
fn from_the_start_the_seed_of_each_pair_varies_the_book_and_repeats() {
    let arena = Arena::new();
    let engines = [monoku("name=a"), monoku("name=b")];
    let lines = |out: &str| -> Vec<String> {
        let options =
            format!("--game othello --from-start --games 12 --depth 1 --draw-after 8 --out {out}.sgf");
        arena.report(&options, &engines);
        let moves = |game: &Value| {
            game["moves"].as_array().unwrap().iter().map(|mv| mv["move"].to_string()).collect()
        };
        arena.games(&format!("{out}.match")).iter().map(moves).collect()
    };
    let first = lines("one");
    assert!(first.iter().collect::<HashSet<_>>().len() > 2, "{first:?}");
    assert_eq!(first, lines("other"));
}
