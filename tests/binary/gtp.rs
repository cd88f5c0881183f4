use std::collections::HashSet;

use crate::child::{Engine, junk, run};

pub fn response(engine: &mut Engine, command: &str) -> String {
    engine.send(command);
    std::iter::repeat_with(|| engine.line())
        .take_while(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn ask(engine: &mut Engine, command: &str) -> String {
    let response = response(engine, command);
    response.strip_prefix("= ").unwrap_or_else(|| panic!("{command}: {response}")).into()
}

/// Plays White against the first legal move, and gives the final score and the number of passes.
fn play_othello(send_passes: bool) -> (String, usize) {
    let (mut engine, mut referee) = (Engine::start(&["--depth", "4"]), Engine::start(&[]));
    let mut passes = 0;
    while let Some(first) = ask(&mut referee, "gogui-rules_legal_moves").split_whitespace().next() {
        let color = ask(&mut referee, "gogui-rules_side_to_move");
        passes += usize::from(first == "pass");
        let mv = match color.as_str() {
            _ if first == "pass" && !send_passes => first.into(),
            "black" => ask(&mut engine, &format!("play black {first}")) + first,
            _ => ask(&mut engine, "genmove white"),
        };
        ask(&mut referee, &format!("play {color} {mv}"));
    }
    assert_eq!(ask(&mut engine, "gogui-rules_board"), ask(&mut referee, "gogui-rules_board"));
    (ask(&mut engine, "final_score"), passes)
}

#[test]
fn othello_games_finish_with_either_style_of_passing() {
    for send_passes in [false, true] {
        let (score, passes) = play_othello(send_passes);
        assert!(score.starts_with("W+") && passes > 0, "{score} with {passes} passes");
    }
}

#[test]
fn failed_commands_change_nothing() {
    let mut engine = Engine::start(&["--game", "othello"]);
    assert_eq!(response(&mut engine, "\t12  PLAY\tB f5\r # a comment"), "=12 ");
    let before = ask(&mut engine, "monoku-position");
    for bad in [
        "play w a1",
        "play w pass",
        "play b f4",
        "play w",
        "play red f4",
        "play w f99",
        "genmove b",
        "boardsize 7",
        "boardsize 15",
        "set_game Go",
        "komi much",
        "time_settings 1",
        "time_left b nan 0",
        "final_score",
        "monoku-position f5f5",
        "monoku-solve vcf",
        "monoku-analyze depth",
        "3",
    ] {
        assert!(response(&mut engine, bad).starts_with('?'), "{bad}");
        assert_eq!(ask(&mut engine, "monoku-position"), before, "{bad}");
    }
    ask(&mut engine, "undo");
    assert_eq!(response(&mut engine, "undo"), "? cannot undo");
}

#[test]
fn a_renju_game_ends_in_passes_and_an_empty_move_list() {
    let mut engine = Engine::start(&[]);
    for setup in ["boardsize 15", "play b E8", "play b F8", "play b G8", "play b H8", "play w D8"] {
        ask(&mut engine, setup);
    }
    assert!(response(&mut engine, "play b I8").contains("no column I"));
    let answers = [
        "gogui-rules_game_id",
        "genmove b",
        "genmove w",
        "play b pass",
        "gogui-rules_legal_moves",
        "final_score",
    ];
    assert_eq!(answers.map(|command| ask(&mut engine, command)), ["Renju", "J8", "pass", "", "", "B+1"]);
}

#[test]
fn fouls_are_not_legal_and_two_passes_draw() {
    let mut engine = Engine::start(&["--game", "renju"]);
    ask(&mut engine, "monoku-position g8 a1 i8 a3 h7 a5 h9 a7");
    assert_eq!(response(&mut engine, "play b H8"), "? illegal move: H8 is a foul for black");
    let legal = ask(&mut engine, "gogui-rules_legal_moves");
    assert!(legal.split(' ').count() == 225 - 8 && !legal.contains("H8") && legal.ends_with("pass"));
    assert_eq!(
        ["play b pass", "play w pass", "final_score"].map(|command| ask(&mut engine, command)),
        ["", "", "0"]
    );
}

#[test]
fn black_is_not_charged_for_an_overline_point_where_it_may_pass() {
    let mut engine = Engine::start(&["--game", "renju", "--size", "6", "--depth", "6", "--book", "none"]);
    let black = "a1 b1 c1 e1 f1 c2 d2 a3 b3 e3 f3 c4 d4 a5 b5 e5 f5 c6 d6";
    let white = "a2 b2 e2 f2 c3 d3 a4 b4 e4 f4 c5 d5 b6 e6 f6";
    ask(&mut engine, &format!("monoku-position black: {black}; white: {white}; turn: white"));
    ask(&mut engine, "genmove w");
    assert_eq!(ask(&mut engine, "monoku-score"), "+0");
}

#[test]
fn new_games_differ_unless_a_seed_is_given() {
    let games = |args: &[&str], new_game: &str| -> HashSet<Vec<String>> {
        let mut engine = Engine::start(&[&["--level", "1"], args].concat());
        let mut play = |_| {
            ask(&mut engine, new_game);
            ["b", "w"].repeat(4).iter().map(|color| ask(&mut engine, &format!("genmove {color}"))).collect()
        };
        (0..8).map(&mut play).collect()
    };
    for new_game in ["clear_board", "boardsize 8", "set_game Renju", "monoku-position f5 d6"] {
        assert!(games(&[], new_game).len() > 1, "{new_game}");
    }
    for new_game in ["clear_board", "monoku-blocked random"] {
        assert_eq!(games(&["--seed", "5"], new_game), games(&["--seed", "5"], new_game), "{new_game}");
    }
}

#[test]
fn stones_out_of_turn_are_a_set_up_that_may_pass_through_a_foul_or_a_five() {
    // A double three, an overline that begins as a five, and a five that White's stones close.
    for (game, black, white, result) in [
        ("renju", "g8 h7 f8 h9 h8", "e8 h6", "the game is not over"),
        ("standard", "a1 b1 c1 d1 e1 f1", "a2", "the game is not over"),
        ("caro", "b1 c1 d1 e1 f1", "a1 g1", "the game is not over"),
        ("renju", "a1 b1 c1 d1 e1", "a2 b2 c2 d2", "black wins"),
    ] {
        let mut engine = Engine::start(&["--game", game]);
        for (color, stones) in [("b", black), ("w", white)] {
            for stone in stones.split(' ') {
                ask(&mut engine, &format!("play {color} {stone}"));
            }
        }
        assert_eq!(ask(&mut engine, "gogui-rules_final_result"), result);
        let laid_out = ask(&mut engine, "monoku-position");
        ask(&mut engine, "undo");
        ask(&mut engine, &format!("play w {}", white.rsplit(' ').next().unwrap()));
        assert_eq!(ask(&mut engine, "monoku-position"), laid_out);
        ask(&mut engine, &format!("monoku-position black: {black}; white: {white}; turn: black"));
        assert_eq!(ask(&mut engine, "monoku-position"), laid_out);
    }
}

#[test]
fn a_game_from_a_set_up_has_its_fouls_and_its_end() {
    let mut engine = Engine::start(&["--game", "renju"]);
    for stone in ["b g8", "b j8", "b h7", "b h9", "w a1", "w a2", "w a3", "w a4"] {
        ask(&mut engine, &format!("play {stone}"));
    }
    assert_eq!(response(&mut engine, "play w a1"), "? illegal move: a1 is already occupied");
    assert!(response(&mut engine, "play w a16").starts_with("? illegal move"));
    assert_eq!(response(&mut engine, "play b h8"), "? illegal move: h8 is a foul for black");
    ask(&mut engine, "play b p15");
    ask(&mut engine, "play w a5");
    for late in ["play b p1", "play w p1"] {
        assert!(response(&mut engine, late).starts_with("? illegal move"), "{late}");
    }
}

#[test]
fn allow_and_avoid_take_lists_rectangles_and_words() {
    let mut engine = Engine::start(&["--game", "renju"]);
    let mut analysed = |keys: &str| {
        engine.send(&format!("lz-analyze b 0 maxmoves 9 {keys}"));
        assert_eq!(engine.line(), "= ", "{keys}");
        let info = engine.line();
        engine.send("name");
        engine.line_where(|line| line == "= monoku");
        engine.line();
        let mut moves: Vec<&str> =
            info.split("info move ").filter_map(|part| part.split_whitespace().next()).collect();
        moves.sort();
        moves.join(" ")
    };
    assert_eq!(analysed("allow b J9:H8 1"), "H8 H9 J8 J9");
    assert_eq!(analysed("ALLOW B a1,b1 1 allow b C1,pass,resign 1 avoid b B1 5"), "A1 C1 pass");
    assert_eq!(analysed("avoid b A1:P14,C15:P15 1 allow w H8 1"), "A15 B15");
    assert_eq!(analysed("avoid b pass,resign 1 maxmoves 1"), "H8");
    assert!(response(&mut engine, "lz-analyze allow b resign 1").starts_with('?'));
}

#[test]
fn genmove_analyze_reports_and_then_plays_what_genmove_would() {
    let after_h8 = || {
        let mut engine = Engine::start(&["--game", "renju", "--book", "none", "--depth", "4"]);
        ask(&mut engine, "play b H8");
        engine
    };
    let expected = ask(&mut after_h8(), "genmove w");
    for command in ["lz-genmove_analyze w 0", "kata-genmove_analyze w 100000"] {
        let mut engine = after_h8();
        let answer = ask(&mut engine, command);
        let last_lines: Vec<&str> = answer.lines().rev().collect();
        assert_eq!(last_lines[0], format!("play {expected}"));
        assert!(last_lines[1].starts_with(&format!("info move {expected} ")), "{answer}");
        assert_eq!(ask(&mut engine, "gogui-rules_side_to_move"), "black");
    }
    assert!(ask(&mut after_h8(), "lz-genmove_analyze w allow w A1 1").ends_with("play A1"));
}

#[test]
fn gogui_gets_the_highest_row_first() {
    let mut engine = Engine::start(&["--game", "standard", "--size", "5"]);
    ask(&mut engine, "monoku-position a1 e5");
    assert_eq!(ask(&mut engine, "gogui-rules_board").replace(' ', ""), "....O\n.....\n.....\n.....\nX....");
}

#[test]
fn every_listed_game_can_be_set_and_played_on_the_clock() {
    let mut engine = Engine::start(&["--time", "1000"]);
    for game in ask(&mut engine, "list_games").lines() {
        for command in [
            &format!("set_game {game}"),
            "time_settings 0.2 0 0",
            "genmove b",
            "time_left w 0.05 1",
            "genmove w",
        ] {
            ask(&mut engine, command);
        }
        assert_eq!(ask(&mut engine, "gogui-rules_game_id"), game);
    }
}

#[test]
fn an_interrupted_solve_is_no_proof() {
    let mut engine = Engine::start(&["--threads", "2"]);
    engine.send("monoku-solve exact");
    assert!(ask(&mut engine, "# interrupt").contains(" estimate "));
}

#[test]
fn an_unknown_first_line_leaves_the_protocol_open() {
    assert_eq!(
        run(&[], "\u{feff}hello\n\nHELLO\nSTART 15\n").stdout,
        "? unknown command\n\nUNKNOWN command \"hello\"\nOK\n"
    );
    assert_eq!(run(&["--protocol", "gtp"], "START 15\nname").stdout, "? unknown command\n\n= monoku\n\n");
}

#[test]
fn junk_gets_one_response_a_line() {
    let listed = run(&[], "list_commands\n").stdout;
    let mut commands: Vec<&str> =
        listed[2..].split_whitespace().filter(|&command| command != "quit").collect();
    commands.extend([
        "set_game renju",
        "set_game othello",
        "genmove b",
        "genmove w",
        "play b",
        "monoku-analyze nodes",
    ]);
    let finished = run(&["--protocol", "gtp", "--nodes", "200"], junk(2, &commands, 8000));
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    let responses: Vec<&str> = finished.stdout.split_terminator("\n\n").collect();
    assert_eq!(responses.len(), 8000);
    assert!(responses.iter().all(|response| response.starts_with(['=', '?'])));
}

#[test]
fn gogui_gets_its_own_sign_for_a_blocked_square() {
    let mut engine = Engine::start(&["--size", "4", "--blocked", "a1"]);
    assert_eq!(ask(&mut engine, "gogui-rules_board").replace(' ', ""), "....\n.XO.\n.OX.\n?...");
}

#[test]
fn loadsgf_takes_a_files_game_up_to_a_move() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    };
    let othello = file("my game.sgf", "(;GM[2]SZ[8];B[fe];W[df];B[cc])");
    let five = file("five.sgf", "(;GM[4]SZ[9];B[ee];W[ef])");
    let position = |moves: &str| {
        let mut referee = Engine::start(&[]);
        ask(&mut referee, &format!("monoku-position {moves}"));
        ask(&mut referee, "monoku-position")
    };
    let mut engine = Engine::start(&["--game", "standard"]);

    ask(&mut engine, &format!("loadsgf {five}"));
    let state = ["monoku-rule", "gogui-rules_board_size", "monoku-position"];
    assert_eq!(
        state.map(|command| ask(&mut engine, command)),
        ["standard", "9", "black: e5; white: e4; turn: black"]
    );

    for (arguments, moves) in [
        (format!("\"{othello}\" 1"), ""),
        (format!("{othello} 2"), "f5"),
        (format!("{othello} 99"), "f5d6c3"),
        (othello.clone(), "f5d6c3"),
    ] {
        ask(&mut engine, &format!("loadsgf {arguments}"));
        assert_eq!(ask(&mut engine, "monoku-position"), position(moves), "{arguments}");
    }
    ask(&mut engine, "undo");
    let illegal = file("illegal.sgf", "(;GM[2];B[aa])");
    for bad in ["", "absent.sgf", ".", &illegal, &format!("{othello} 0"), &format!("{othello} -1")] {
        assert!(response(&mut engine, &format!("loadsgf {bad}")).starts_with('?'), "{bad}");
        assert_eq!(ask(&mut engine, "monoku-position"), position("f5d6"), "{bad}");
    }
}

#[test]
fn gogui_sets_up_a_cleared_board_and_may_leave_the_turn_open() {
    let mut engine = Engine::start(&["--size", "4", "--blocked", "d4"]);
    for bad in ["b", "b pass", "b e1", "b d4", "b a1 w a1", "red a1"] {
        assert!(response(&mut engine, &format!("gogui-setup {bad}")).starts_with('?'), "{bad}");
    }
    ask(&mut engine, "gogui-setup B A1 w C2");
    assert_eq!(ask(&mut engine, "monoku-position"), "X----OO--XO----# O");
    assert_eq!(response(&mut engine, "gogui-setup b b1"), "? board not empty");
    ask(&mut engine, "play b d3");
    assert_eq!(response(&mut engine, "gogui-setup_player w"), "? a move has been played");
    ask(&mut engine, "undo");
    ask(&mut engine, "gogui-setup_player W");
    assert_eq!(response(&mut engine, "play b d3"), "? illegal move: d3 is out of turn");
}
