use crate::child::{Engine, junk, run};

fn reply(engine: &mut Engine, commands: &str) -> String {
    engine.send(commands);
    engine.line_where(|line| !line.starts_with("MESSAGE "))
}

fn started(settings: &str) -> Engine {
    let mut engine = Engine::start_program(env!("CARGO_BIN_EXE_pbrain-monoku"), &[]);
    assert_eq!(reply(&mut engine, &format!("START 15\r\n{settings}")), "OK");
    engine
}

/// A `BOARD` block for a game in playing order, with the engine to move.
fn board(game: &str) -> String {
    let moves: Vec<&str> = game.split_whitespace().collect();
    let line = |(index, name): (usize, &&str)| {
        let row: u8 = name[1..].parse().unwrap();
        format!("{},{},{}\n", name.as_bytes()[0] - b'a', row - 1, 1 + (moves.len() - index) % 2)
    };
    format!("BOARD\n{}DONE", moves.iter().enumerate().map(line).collect::<String>())
}

fn is_move(line: &str) -> bool {
    line.split_once(',').is_some_and(|(x, y)| x.parse::<u8>().is_ok() && y.parse::<u8>().is_ok())
}

const QUIET_GAME: &str = "c3 d4 m12 l12";

#[test]
fn each_rule_has_its_own_fives() {
    let mut engine = started("INFO max_depth 2");
    let mut wins = |rule: u32, game: &str| {
        engine.send(&format!("INFO rule {rule}\n{}", board(game)));
        let analysis = engine.line();
        assert!(is_move(&engine.line()));
        analysis.contains(" ev +M1 ")
    };
    let rules = [0, 1, 2, 4, 8, 9];
    let black_overline = "c8 a1 d8 c1 e8 e1 g8 g1 h8 i1";
    let white_overline = "a1 c8 c1 d8 e1 e8 g1 g8 i1 h8 k1";
    let closed_five = "d8 c8 e8 i8 g8 a1 h8 a3";
    assert_eq!(rules.map(|rule| wins(rule, black_overline)), [true, false, false, false, true, false]);
    assert_eq!(rules.map(|rule| wins(rule, white_overline)), [true, false, true, true, true, false]);
    assert_eq!(rules.map(|rule| wins(rule, closed_five)), [true, true, true, true, false, false]);
}

#[test]
fn black_never_blocks_on_a_foul() {
    let game = board("h8 g6 f6 g5 f7 g4 h7 g3 g2 a1");
    assert_eq!(reply(&mut started("INFO rule 1\nINFO max_depth 3"), &game), "6,6");
    let answer = reply(&mut started("INFO rule 4\nINFO max_depth 3"), &game);
    assert!(is_move(&answer) && answer != "6,6", "{answer}");
}

#[test]
fn bad_lines_change_nothing() {
    let mut engine = started("INFO max_depth 2\nYXBOARD\n4,7,1\n3,7,2\n5,7,1\n6,7,1\n7,7,1\nDONE");
    let too_long = "7".repeat(100_000);
    for bad in [
        "TURN 4,7",
        "TURN 15,0",
        "TURN -2,0",
        "TURN",
        "START 4",
        "START 23",
        "RECTSTART 10,12",
        "TAKEBACK 0,0",
        "PLAY 4,7",
        "BOARD\n1,1,1\n1,1,2\nDONE",
        "BOARD\n1,1,3\nDONE",
        "YXBOARD\n1,20,1\nDONE",
        "SWAP2BOARD\n1,1\nDONE",
        "INFO rule 16\nTURN 8,7\nINFO rule 0",
        "BOARD\n1,1,1\nYXHASHCLEAR",
        &too_long,
    ] {
        assert!(reply(&mut engine, bad).starts_with("ERROR "), "{bad}");
    }
    engine.send("INFO timeout_turn soon\nBEGIN");
    let rest = engine.finish();
    assert!(rest[0].starts_with("MESSAGE ignored INFO timeout_turn") && rest[2] == "8,7", "{rest:?}");
}

#[test]
fn a_finished_game_gets_a_point_and_a_full_board_an_error() {
    let mut engine = started("INFO max_depth 2");
    assert!(is_move(&reply(&mut engine, &board("a1 b1 a2 b2 a3 b3 a4 b4 a5"))));
    let cells: String =
        (0..25).map(|i| format!("{},{},{}\n", i % 5, i / 5, 1 + (i % 5 / 2 + i / 5) % 2)).collect();
    assert_eq!(reply(&mut engine, "START 5"), "OK");
    assert_eq!(reply(&mut engine, &format!("BOARD\n{cells}DONE")), "ERROR the board is full");
}

#[test]
fn each_stopped_search_gives_exactly_one_move() {
    let mut engine = started("INFO timeout_turn 100000000\nINFO thread_num 2\nINFO show_detail 1");
    engine.send(&board(QUIET_GAME));
    engine.line_where(|line| line.starts_with("MESSAGE depth 3-"));
    engine.send(&format!("INFO time_left 100000000\n{}\nYXSTOP\nYXSTOP\nABOUT", board(QUIET_GAME)));
    let replies: Vec<String> =
        engine.finish().into_iter().filter(|line| !line.starts_with("MESSAGE ")).collect();
    assert!(replies.len() == 3 && is_move(&replies[0]) && is_move(&replies[1]), "{replies:?}");
}

#[test]
fn a_stop_does_not_reach_a_later_search() {
    let finished = run(&[], format!("START 15\nINFO max_depth 7\nYXSTOP\n{}\n", board(QUIET_GAME)));
    assert!(finished.stdout.contains("MESSAGE depth 7-"), "{}", finished.stdout);
}

#[test]
fn end_breaks_into_a_search_but_a_script_is_answered() {
    let mut engine = started("INFO timeout_turn 100000000\nINFO show_detail 1");
    engine.send(&board(QUIET_GAME));
    engine.line();
    engine.send("END");
    assert!(!engine.finish().iter().any(|line| is_move(line)));
    assert!(run(&[], "START 15\nBEGIN\nEND\nABOUT\n").stdout.ends_with("\n7,7\n"));
}

#[test]
fn any_clock_alone_ends_a_search() {
    for clock in ["timeout_turn 0", "time_left -5", "time_left 300", "timeout_match 300", "max_node 1000"] {
        // The cap only keeps the default time from applying.
        let mut engine = Engine::start(&["--time", "1000"]);
        assert_eq!(reply(&mut engine, &format!("INFO {clock}\nSTART 20")), "OK");
        assert!(is_move(&reply(&mut engine, &board(QUIET_GAME))), "{clock}");
    }
}

#[test]
fn blocked_points_are_not_chosen() {
    let mut engine = started("INFO max_depth 2\nyxblock\n7,7\ndone\nyxquerydatabaseallt\n1,1\ndone");
    assert_ne!(reply(&mut engine, "BOARD\nDONE"), "7,7");
    assert_eq!(reply(&mut engine, "yxblockreset\nBOARD\nDONE"), "7,7");
}

#[test]
#[cfg(target_os = "linux")]
fn max_memory_outranks_the_hash_size() {
    let memory = 30 << 20;
    let mut engine = started(&format!("INFO max_memory {memory}\nINFO hash_size 1000000\nINFO thread_num 3"));
    assert!(is_move(&reply(&mut engine, &format!("INFO max_node 500000\n{}", board(QUIET_GAME)))));
    assert!(engine.peak_bytes() < memory, "{}", engine.peak_bytes());
}

#[test]
fn junk_gets_only_the_protocols_replies() {
    let commands = [
        "START",
        "RESTART",
        "BEGIN",
        "TURN",
        "PLAY",
        "TAKEBACK",
        "BOARD",
        "YXBOARD",
        "SWAP2BOARD",
        "OPENING taraguchi 7,7",
        "YXSWAP2STEP2",
        "YXSOOSORVSTEP6",
        "YXBALANCETWO",
        "YXSEARCHDEFEND",
        "DONE",
        "DONE",
        "",
        "",
        "YXNBEST",
        "YXSHOWFORBID",
        "YXSHOWINFO",
        "YXBLOCK",
        "INFO rule",
        "INFO time_left",
        "INFO time_increment",
        "INFO max_memory",
        "INFO max_depth",
        "INFO timeout_turn",
    ];
    let finished = run(&["--protocol", "gomocup", "--nodes", "200"], junk(1, &commands, 8000));
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    assert!(finished.stdout.lines().filter(|line| is_move(line)).count() > 100);
    for line in finished.stdout.lines() {
        let word = line.split(' ').next().unwrap();
        assert!(
            is_move(word)
                || ["OK", "ERROR", "UNKNOWN", "MESSAGE", "FORBID", "SWAP", "STAY", "ADD", "INFO"]
                    .contains(&word),
            "{line}"
        );
    }
}

#[test]
fn a_comment_or_a_file_name_from_yixin_board_is_no_command() {
    let script = "START 15\nINFO max_depth 7\n{board}\nyxedittextdatabase \"Note\nEnd \\\"game\\\"\nstop\"7,7\n\
                  done\nyxedittextdatabase \"\"done\nyxhashload\nend\nYXSHOWRULE\n";
    let output = run(&[], script.replace("{board}", &board(QUIET_GAME))).stdout;
    let lines: Vec<&str> = output.lines().collect();
    assert!(lines[1].starts_with("MESSAGE depth 7-") && is_move(lines[2]), "{output}");
    assert_eq!(lines[3..], ["UNKNOWN command \"yxhashload\"", "MESSAGE RULE 0 freestyle"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_grows_for_a_long_clock_stays_within_max_memory() {
    let memory = 70 << 20;
    let mut engine =
        started(&format!("INFO max_memory {memory}\nINFO timeout_turn 300000\nINFO show_detail 1"));
    engine.send(&board(QUIET_GAME));
    engine.line_where(|line| line.starts_with("MESSAGE depth 8-"));
    assert!(is_move(&reply(&mut engine, "YXSTOP")));
    assert!(engine.peak_bytes() < memory, "{}", engine.peak_bytes());
}
