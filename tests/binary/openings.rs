//! The opening rules and Yixin-Board's analysis commands, over the wire and in the shell.

use crate::child::{Engine, run};

fn started(rule: u32) -> Engine {
    let mut engine = Engine::start(&["--nodes", "3000", "--seed", "1"]);
    engine.send(&format!("START 15\nINFO rule {rule}"));
    assert_eq!(engine.line(), "OK");
    engine
}

/// The words after `prefix` in the next line, as numbers.
fn numbers_after(engine: &mut Engine, prefix: &str) -> Vec<u8> {
    let line = engine.line();
    let rest = line.strip_prefix(prefix).unwrap_or_else(|| panic!("{line:?} does not start with {prefix:?}"));
    rest.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn block(command: &str, points: &[Vec<u8>]) -> String {
    let lines: String = points.iter().map(|point| format!("{},{}\n", point[0], point[1])).collect();
    format!("{command}\n{lines}done")
}

#[test]
fn the_engine_can_take_both_sides_of_yixin_s_soosorv_dialogue() {
    let mut engine = started(2);
    engine.send("yxsoosorvstep1");
    let mut points: Vec<Vec<u8>> =
        (1..=3).map(|number| numbers_after(&mut engine, &format!("MESSAGE SOOSORV MOVE{number} "))).collect();
    assert_eq!(points[0], [7, 7]);
    engine.send(&block("yxsoosorvstep2", &points));
    assert!(["MESSAGE SOOSORV SWAP1 YES", "MESSAGE SOOSORV SWAP1 NO"].contains(&engine.line().as_str()));
    engine.send(&block("yxsoosorvstep3", &points));
    points.push(numbers_after(&mut engine, "MESSAGE SOOSORV MOVE4 "));
    assert!((1..=8).contains(&points[3][2]));
    engine.send(&block("yxsoosorvstep4 3", &points));
    assert!(engine.line().starts_with("MESSAGE SOOSORV SWAP2 "));
    engine.send(&block("yxsoosorvstep5 3", &points));
    assert_eq!(engine.line(), "MESSAGE SOOSORV MOVE5 REFRESH");
    points.extend((0..3).map(|_| numbers_after(&mut engine, "MESSAGE SOOSORV MOVE5 ")));
    assert_eq!(engine.line(), "MESSAGE SOOSORV MOVE5 DONE");
    engine.send(&block("yxsoosorvstep6", &points));
    assert!(points[4..].contains(&numbers_after(&mut engine, "MESSAGE SOOSORV MOVE5C ")));

    for bad in [
        block("yxsoosorvstep2", &points),
        block("yxsoosorvstep4", &points[..4]),
        block("yxsoosorvstep6", &[]),
    ] {
        engine.send(&bad);
        assert!(engine.line().starts_with("ERROR "), "{bad}");
    }
}

#[test]
fn yixin_s_swap2_answers_name_the_better_colour() {
    let mut engine = started(1);
    engine.send("yxswap2step1");
    (1..=3).for_each(|number| {
        assert_eq!(numbers_after(&mut engine, &format!("MESSAGE SWAP2 MOVE{number} ")).len(), 2)
    });
    for (stones, step, reply) in [
        ("7,7,2\n0,0,1\n7,8,2", 2, "SWAP1 YES"),
        ("0,0,2\n7,7,1\n14,14,2", 2, "SWAP1 NO"),
        ("7,7,2\n0,0,1\n7,8,2\n0,14,1\n8,8,2", 3, "SWAP2 YES"),
        ("0,0,2\n7,7,1\n14,14,2\n7,8,1\n0,14,2", 3, "SWAP2 NO"),
    ] {
        engine.send(&format!("yxboard\n{stones}\ndone\nyxswap2step{step}"));
        assert_eq!(engine.line(), format!("MESSAGE SWAP2 {reply}"));
    }
}

#[test]
fn the_defence_search_lists_every_answer_to_a_three_and_paints_them_only_for_yixin() {
    let three = "yxboard\n6,7,2\n0,0,1\n7,7,2\n0,14,1\n8,7,2\ndone\nyxsearchdefend\n";
    let lines = |first: &str| {
        run(&["--depth", "2"], format!("{first}\nSTART 15\nINFO show_detail 3\n{three}")).stdout
    };
    let (plain, painted) = (lines("ABOUT"), lines("yxshowinfo"));
    assert!(
        plain.contains("multipv 2") && !plain.contains("multipv 3") && !plain.contains("\nINFO"),
        "{plain}"
    );
    for line in
        ["INFO NUMPV 2", "INFO BESTLINE 5,7", "INFO BESTLINE 9,7", "INFO PV DONE", "MESSAGE REALTIME BEST "]
    {
        assert!(painted.contains(line), "{line} in {painted}");
    }
    assert!(["5,7", "9,7"].contains(&painted.lines().last().unwrap()));
}

#[test]
fn balancing_leaves_a_more_even_game_than_playing_the_best_move() {
    // The lead of either side after the engine has answered `command`, with so many `stones`, to White's `reply`.
    let lead = |command: &str, stones: usize, reply: &str| {
        let input = format!("START 15\nyxboard\n7,7,1\n{reply},2\ndone\n{command}\n");
        let output = run(&["--nodes", "60000", "--book", "none"], input).stdout;
        let answer: Vec<&str> = output.lines().last().unwrap().split(' ').collect();
        assert_eq!(answer.len(), stones, "{command}");
        let name = |point: &str| {
            let (x, y) = point.split_once(',').unwrap();
            format!("{}{} ", char::from(b'a' + x.parse::<u8>().unwrap()), y.parse::<u8>().unwrap() + 1)
        };
        let position: String = ["7,7", reply].into_iter().chain(answer).map(name).collect();
        let analysis =
            run(&["analyze", "--game=freestyle", "--json", "--threads=1", "--nodes=20000", &position], "");
        analysis.objects()[0]["score"].as_i64().unwrap().abs()
    };
    // The search is noisy, so no one position may decide.
    let median_lead = |command: &str, stones: usize| {
        let mut leads = ["7,8", "8,8", "7,9", "8,9", "9,9"].map(|reply| lead(command, stones, reply));
        leads.sort();
        leads[2]
    };
    let best = median_lead("BEGIN", 1);
    for (command, stones) in [("yxbalanceone 0", 1), ("yxbalancetwo 0", 2)] {
        let balanced = median_lead(command, stones);
        assert!(balanced < best / 2, "{command}: {balanced} against {best}");
    }
}

#[test]
fn database_blocks_and_file_names_are_swallowed() {
    let input = "yxshowinfo\nyxdeletedatabaseall wl\n7,7\ndone\nyxeditlabeldatabase 1,1 a\ndone\nyxhashload\nstart\nABOUT\n";
    let replies = run(&[], input).stdout;
    let words: Vec<&str> = replies.lines().skip(2).filter_map(|line| line.split([' ', '=']).next()).collect();
    assert_eq!(words, ["UNKNOWN", "name"]);
}

#[test]
fn the_shell_names_an_opening_and_offers_no_symmetric_moves() {
    let answer = |args: &[&str]| {
        run(&[&["opening", "--json", "--nodes", "30000"], args].concat(), "").objects().remove(0)
    };
    for text in ["h8 g8 i8", "Shogetsu", "black: h8 h9; white: h7", "h8 h9 h7 a1 a2 a3"] {
        assert_eq!(
            (&answer(&[text])["id"], &answer(&[text])["name"]),
            (&"D8".into(), &"Shogetsu".into()),
            "{text}"
        );
    }
    assert!(answer(&["a1 a2 a3"])["id"].is_null());
    let offers = answer(&["--offers", "10", "h8 h9 h7 h6"])["offers"].as_array().unwrap().clone();
    let twins =
        offers.iter().filter(|offer| ["g7", "g8", "i7", "i8"].contains(&offer["move"].as_str().unwrap()));
    assert_eq!((offers.len(), twins.count()), (10, 1));
    assert!(offers.is_sorted_by_key(|offer| -offer["score"].as_i64().unwrap()));
    assert_eq!(answer(&["--opening-rule", "rif", "Kagetsu"])["advice"]["decision"], "swap");
    assert_eq!(answer(&["--opening-rule", "rif", "h8 h10"])["column"], 4);
    assert!(answer(&["--offers", "2", "h8"])["error"].is_string());
}
