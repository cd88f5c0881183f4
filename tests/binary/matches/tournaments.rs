//! Whole matches between real engines, and their reports.

use serde_json::{Value, json};

use super::{Arena, mock, monoku};

fn moves(game: &Value) -> Vec<&str> {
    game["moves"].as_array().unwrap().iter().map(|played| played["move"].as_str().unwrap()).collect()
}

#[test]
fn an_engine_plays_the_same_game_through_any_protocol() {
    for (game, protocols) in [
        ("othello", ["gtp", "nboard"]),
        ("renju", ["gomocup", "gtp"]),
        ("freestyle --size 20", ["gomocup", "gtp"]),
        ("standard", ["gomocup", "gtp"]),
        ("caro", ["gomocup", "gtp"]),
        ("caro-exact --size 9", ["gomocup", "gtp"]),
    ] {
        let arena = Arena::new();
        let engines = protocols.map(|protocol| monoku(&format!("protocol={protocol}")));
        let report = arena.report(&format!("--game {game} --games 2 --depth 3 --concurrency 2"), &engines);
        assert!(
            report["engines"].as_array().unwrap().iter().all(|engine| engine["faults"] == json!({})),
            "{report}"
        );
        let games = arena.games("match-1.match");
        // NBoard depths solve earlier, so Othello games part near the end.
        let compared = if game == "othello" { 50 } else { usize::MAX };
        assert!(
            moves(&games[0]).into_iter().take(compared).eq(moves(&games[1]).into_iter().take(compared)),
            "{game}"
        );
        let chosen = games[0]["moves"].as_array().unwrap().iter().filter(|played| played["micros"].is_u64());
        assert!(chosen.clone().count() > 4 && chosen.into_iter().all(|played| played["score"].is_number()));
    }
}

#[test]
fn clocks_reach_the_engine_in_every_protocol() {
    for (game, protocol) in [("othello", "gtp"), ("othello", "nboard"), ("renju", "gomocup")] {
        for limit in ["tc=0.2+0.01", "time=0.02"] {
            // Without its clock the engine would think for 1000 s, and so hang. The margin keeps speed out of it.
            let engines =
                [monoku(&format!("protocol={protocol} arg=--time=1000 {limit}")), monoku("depth=1")];
            let report = Arena::new()
                .report(&format!("--game {game} --games 1 --margin 60 --draw-after 20"), &engines);
            assert_eq!(report["engines"][0]["faults"], json!({}), "{protocol} {limit}");
        }
    }
}

#[test]
fn a_gauntlet_and_a_round_robin_report_every_pairing() {
    let arena = Arena::new();
    let engines = [monoku("name=strong depth=4"), monoku("depth=1"), mock("gtp", "resign")];
    let gauntlet = arena.report("--game othello --games 4 --gauntlet", &engines);
    assert_eq!(
        [&gauntlet["games"], &gauntlet["engines"][0]["games"], &gauntlet["engines"][2]["games"]],
        [8, 8, 4]
    );
    let sweep = &gauntlet["pairings"][1];
    assert_eq!(
        json!([sweep["second"], sweep["pentanomial"], sweep["elo"]]),
        json!(["mock", [0, 0, 0, 0, 2], null])
    );
    assert!(gauntlet["engines"][0]["cpu_seconds"].as_f64() > Some(0.0));

    let text = arena.run("--game othello --games 4", &engines).stdout;
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(
        text.starts_with("othello 8x8: 12 of 12 games\n") && rows.contains(&vec!["mock", "0/4", "0/4", "-"]),
        "{text}"
    );
    assert!(text.contains("Endings: 4 disc-count, 8 resignation"), "{text}");
}

#[test]
fn the_sprt_stops_early_either_way_and_stays_stopped() {
    let (strong, weak) = (monoku("depth=5"), monoku("depth=1"));
    for (engines, accepted) in [([strong.clone(), weak.clone()], "H1"), ([weak, strong], "H0")] {
        let arena = Arena::new();
        let options = "--game othello --games 1000 --sprt -50,50 --concurrency 2 --out games.sgf";
        let report = arena.report(options, &engines);
        assert!(report["sprt"]["accepted"] == accepted && report["games"].as_u64() < Some(200), "{report}");
        assert_eq!(arena.report(options, &engines), report);
    }
}

#[test]
fn listed_openings_are_played_in_order_with_both_colours() {
    let arena = Arena::new();
    arena.write("openings", "f5d6\nc4e3\n");
    arena.report(
        "--game othello --games 6 --openings openings",
        &[mock("gtp", "resign"), monoku("name=a]b depth=1")],
    );
    let openings: Vec<String> =
        arena.games("match-1.match").iter().map(|game| moves(game)[..2].concat()).collect();
    assert_eq!(openings, ["f5d6", "f5d6", "c4e3", "c4e3", "f5d6", "f5d6"]);
    assert_eq!(arena.read("match-1.sgf").matches(r"PB[a\]b]PW[mock]RE[B+R]").count(), 3);
    assert_eq!(arena.read("match-1.ggf").matches("PB[mock]PW[a)b]RE[-64.00:r]").count(), 3);
}

#[test]
fn a_match_that_cannot_be_played_says_why() {
    let arena = Arena::new();
    arena.write("openings", "f5\nf5a1\n");
    for (options, second, code, complaint) in [
        ("", monoku(""), 2, "name the game"),
        ("--game othello --tc soon", monoku(""), 2, "--tc: expected seconds"),
        ("--game othello", "name=x".into(), 2, "engine 2: cmd= is missing"),
        ("--game othello --shard 3/2", monoku(""), 2, "I/N"),
        ("--game othello --sprt 5,0", monoku(""), 2, "a lower and a higher Elo"),
        ("--game othello --openings openings", monoku(""), 1, "openings: line 2, column 3: a1 flips no disc"),
        ("--game othello", "cmd=./absent".into(), 1, "engine absent: cannot run ./absent"),
        ("--game othello --depth 2", mock("gtp", ""), 1, "engine mock: GTP has no depth or node limit"),
    ] {
        let finished = arena.run(options, &[monoku(""), second]);
        assert!(
            finished.code == Some(code) && finished.stderr.contains(complaint),
            "{options}: {}",
            finished.stderr
        );
    }
}

#[test]
fn a_gauntlet_rates_all_engines_on_one_scale() {
    let engines =
        ["name=middle depth=2", "name=strong depth=6", "name=weak depth=1 arg=--level=1"].map(monoku);
    let report = Arena::new().report("--game othello --games 4 --gauntlet", &engines);
    let figures = |key: &str| [0, 1, 2].map(|engine| report["engines"][engine][key].as_f64().unwrap());
    let ([middle, strong, weak], discs) = (figures("rating"), figures("discs"));
    assert!(weak < middle && middle < strong && (weak + middle + strong).abs() < 0.2, "{report}");
    assert!(
        discs[1] > 0.0 && discs[2] < 0.0 && (2.0 * discs[0] + discs[1] + discs[2]).abs() < 0.1,
        "{report}"
    );
}

#[test]
fn an_engine_that_dies_at_launch_is_named_with_its_exit_status() {
    for (protocol, game) in [("gomocup", "renju"), ("gtp", "othello"), ("nboard", "othello")] {
        let engines = [mock(protocol, "stillborn"), monoku("depth=1")];
        let finished = Arena::new().run(&format!("--game {game} --games 100"), &engines);
        assert_eq!(finished.code, Some(1));
        assert!(finished.stderr.contains("greeting (crash: exit status: 4)"), "{}", finished.stderr);
    }
}

#[test]
fn an_engine_that_never_greets_ends_the_match() {
    let engines = [monoku("depth=1"), "cmd=sleep arg=100".into()];
    let finished = Arena::new().run("--game othello --games 100 --patience 0.5", &engines);
    assert!(
        finished.code == Some(1) && finished.stderr.contains("engine sleep never answered"),
        "{}",
        finished.stderr
    );
    assert!(finished.stdout.contains(" of 100 games") && !finished.stdout.contains("100 of 100"));
}
