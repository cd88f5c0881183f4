//! Whole games as Yixin-Board plays them, with its questions between the moves.

use std::collections::HashSet;

use fastrand::Rng;

use crate::child::Engine;

type Point = (u8, u8);

fn point_of(line: &str) -> Option<Point> {
    let (x, y) = line.split_once(',')?;
    Some((x.parse().ok()?, y.parse().ok()?))
}

fn next_move(engine: &mut Engine, commands: &str) -> Point {
    engine.send(commands);
    let reply = engine.line_where(|line| point_of(line).is_some() || line.starts_with("ERROR"));
    point_of(&reply).expect(&reply)
}

/// The lines of a database command's position.
fn moves_block(moves: &[Point]) -> String {
    moves.iter().map(|(x, y)| format!("{x},{y}\n")).collect::<String>() + "done"
}

/// The lines of `board` or `yxboard`, in which the GUI gives the number 1 to the side to move.
fn stones_block(moves: &[Point]) -> String {
    let line = |(index, (x, y)): (usize, &Point)| format!("{x},{y},{}\n", 1 + (moves.len() - index) % 2);
    moves.iter().enumerate().map(line).collect::<String>() + "done"
}

/// Commands that leave the game as it is. The engine has made the last of the `moves`.
fn question(moves: &[Point], rng: &mut Rng) -> String {
    let other_line = [(1, 2), (3, 4), (5, 6)];
    let earlier = rng.usize(..=moves.len());
    let position = moves_block(rng.choice([moves, moves, &moves[..earlier], &other_line]).unwrap());
    let (x, y) = moves[moves.len() - 1];
    let questions = [
        format!("yxquerydatabaseallt\n{position}"),
        format!("yxquerydatabaseone\n{position}"),
        format!("yxedittextdatabase \"note\"{position}"),
        format!("yxedittvddatabase 6 0 55 5\n{position}"),
        format!("yxdeletedatabaseall\n{position}"),
        format!("start 15\nyxboard\n{}\nyxshowforbid", stones_block(moves)),
        format!("takeback {x},{y}\nplay {x},{y}"),
        "yxshowforbid\nyxblockreset\nyxblockpathreset".into(),
        "ABOUT\nyxshowrule\nyxshowinfo\nyxstop".into(),
        "INFO caution_factor 2\nINFO thread_num 1".into(),
        "info usedatabase 0\ninfo usedatabase 1\nyxsavedatabase".into(),
        "yxsolve vct".into(),
        format!("yxboard\n{}\nyxsolve vcf", stones_block(moves)),
    ];
    rng.choice(questions).unwrap()
}

/// A game against random moves near the centre, with up to `max_questions` after each of the engine's moves.
fn game(seed: u64, max_questions: usize) -> Vec<Point> {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join(if seed.is_multiple_of(3) { "y.book" } else { "y.db" });
    let mut engine = Engine::start(&["--seed", "1", "--book", "none", "--nodes", "1500"]);
    engine.send(&format!("START 15\nINFO rule 2\nyxsetdatabase\n{}", database.display()));
    // With a clock, a search builds on the table that the earlier moves left.
    if seed >= 4 {
        engine.send("INFO timeout_turn 2000000");
    }
    let (mut opponent, mut asker) = (Rng::with_seed(seed), Rng::with_seed(!seed));
    let mut moves = Vec::new();
    if seed.is_multiple_of(2) {
        moves.push(next_move(&mut engine, "BEGIN"));
    }
    while moves.len() < 14 {
        let (x, y) = (opponent.u8(5..10), opponent.u8(5..10));
        if moves.contains(&(x, y)) {
            continue;
        }
        moves.extend([(x, y), next_move(&mut engine, &format!("turn {x},{y}"))]);
        for _ in 0..asker.usize(..=max_questions) {
            engine.send(&format!("{}\nyxprintfeature", question(&moves, &mut asker)));
            let last = engine.line_where(|line| line.starts_with("UNKNOWN") || line.starts_with("ERROR"));
            assert!(last.starts_with("UNKNOWN"), "{last}");
        }
    }
    moves
}

/// Replays the GUI's side of a recorded game, and returns the engine's analysis of its last move.
fn replay(traffic: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Engine::start(&["--nodes", "2000"]);
    engine.send(&format!("INFO folder {}", folder.path().display()));
    let mut analysis = String::new();
    for line in traffic.lines() {
        let Some(recorded) = line.strip_prefix("< ") else {
            engine.send(line.strip_prefix("> ").expect(line));
            continue;
        };
        let mut reply = engine.line();
        while reply.starts_with("MESSAGE ") || reply.starts_with("INFO ") {
            if reply.starts_with("MESSAGE depth") {
                analysis = reply;
            }
            reply = engine.line();
        }
        if reply != recorded {
            // The engine may choose another move today. The game goes on with the recorded one.
            assert!(point_of(&reply).is_some() && point_of(recorded).is_some(), "{reply} for {recorded}");
            engine.send(&format!("TAKEBACK {reply}\nPLAY {recorded}"));
            assert_eq!(engine.line_where(|line| !line.starts_with("MESSAGE ")), "OK");
            assert_eq!(engine.line(), recorded);
        }
    }
    let rest = engine.finish();
    assert!(!rest.iter().any(|line| line.starts_with("ERROR") || point_of(line).is_some()), "{rest:?}");
    analysis
}

#[test]
fn the_recorded_games_end_with_the_engines_own_five() {
    for name in ["white", "black", "pondering-white", "pondering-black"] {
        let path = format!("{}/tests/data/clients/yixin-board-{name}.txt", env!("CARGO_MANIFEST_DIR"));
        let analysis = replay(&std::fs::read_to_string(path).unwrap());
        assert!(analysis.contains(" ev +M1 "), "{name}: {analysis}");
    }
}

#[test]
fn a_five_or_a_forced_block_comes_before_the_databases_move() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Engine::start(&["--depth", "2"]);
    engine.send(&format!("START 15\nINFO folder {}\ninfo usedatabase 1", folder.path().display()));
    let game = [(7, 4), (7, 3), (7, 5), (0, 0), (7, 6), (0, 2), (7, 7), (0, 4)];
    for (plies, expected) in [(4, (14, 13)), (7, (7, 8)), (8, (7, 8))] {
        let marked = moves_block(&[&game[..plies], &[(14, 13)]].concat());
        for mark in ["yxedittvddatabase 7 119 -29991 12", "yxsetbestmovedatabase"] {
            let commands = format!("{mark}\n{marked}\nboard\n{}", stones_block(&game[..plies]));
            assert_eq!(next_move(&mut engine, &commands), expected, "{mark} after {plies} moves");
        }
    }
}

#[test]
fn questions_between_the_moves_change_no_move() {
    for seed in 0..8 {
        assert_eq!(game(seed, 4), game(seed, 0), "seed {seed}");
    }
}

#[test]
fn the_engine_keeps_its_colour_whatever_comes_between_two_moves() {
    // Black has a four in row 7 and a three in row 3, both closed on the left. White must block twice.
    let black = [(7, 4), (7, 5), (7, 6), (3, 4), (3, 5), (3, 6), (7, 7)];
    let white = [(7, 3), (3, 3), (0, 0), (0, 14), (14, 0), (14, 14), (7, 8)];
    let moves: Vec<Point> = black.into_iter().zip(white).flat_map(<[Point; 2]>::from).collect();
    for between in [
        format!("yxquerydatabaseallt\n{}", moves_block(&moves)),
        format!("start 15\nyxboard\n{}", stones_block(&moves)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut engine = Engine::start(&["--depth", "4"]);
        engine.send(&format!("START 15\nINFO folder {}\ninfo usedatabase 1", folder.path().display()));
        assert_eq!(next_move(&mut engine, &format!("board\n{}", stones_block(&moves[..13]))), (7, 8));
        assert_eq!(next_move(&mut engine, &format!("{between}\nturn 3,7")), (3, 8), "{between}");
    }
}

#[test]
fn lifting_the_first_stone_does_not_change_who_is_black() {
    let mut engine = Engine::start(&[]);
    let moves = [(14, 14), (0, 0), (6, 7), (0, 2), (8, 7), (0, 4), (7, 6), (0, 6), (7, 8), (0, 12)];
    engine.send(&format!("START 15\nINFO rule 4\nyxboard\n{}", stones_block(&moves)));
    engine.send("takeback 14,14\nyxshowforbid");
    assert_eq!(engine.finish(), ["OK", "OK", "FORBID 0707."]);
}

#[test]
fn each_new_game_differs_unless_a_seed_is_given() {
    let distinct_games = |settings: &str| {
        let mut engine = Engine::start(&["--level", "1"]);
        engine.send(settings);
        let mut game = || {
            let first = next_move(&mut engine, "start 15\nboard\n7,7,2\ndone");
            [first, next_move(&mut engine, "start 15\nboard\n7,7,2\n6,6,1\n8,6,2\ndone")]
        };
        (0..12).map(|_| game()).collect::<HashSet<_>>().len()
    };
    assert!(distinct_games("INFO rule 2") > 1);
    assert_eq!(distinct_games("INFO seed 5"), 1);
}

#[test]
fn new_games_differ_without_a_restart_too() {
    let mut engine = Engine::start(&["--level", "1"]);
    engine.send("start 15");
    let replies: HashSet<_> = (0..20).map(|_| next_move(&mut engine, "board\n7,7,2\ndone")).collect();
    assert!(replies.len() > 1);
}
