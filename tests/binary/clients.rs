//! What GTP's and NBoard's clients really do: their recorded traffic, their questions, and how they leave.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc::channel;

use fastrand::Rng;

use crate::child::{Engine, MONOKU, PATIENCE, piped};
use crate::gtp::{ask, response};

fn commands(recording: &str) -> impl Iterator<Item = &str> {
    recording.lines().filter(|line| !line.starts_with('#'))
}

fn legal_moves(gtp: &mut Engine) -> Vec<String> {
    ask(gtp, "gogui-rules_legal_moves").split_whitespace().map(String::from).collect()
}

/// The moves in a line of `lz-analyze` or `kata-analyze`.
fn analysed_moves(info: &str) -> Vec<String> {
    info.split("info move ").filter_map(|part| part.split_whitespace().next()).map(String::from).collect()
}

/// Waits for a live analysis to report, and then ends it as Sabaki does.
fn first_report(engine: &mut Engine, command: &str) -> String {
    engine.send(command);
    assert_eq!(engine.line(), "= ", "{command}");
    let info = engine.line();
    engine.send("protocol_version");
    engine.line_where(|line| line == "= 2");
    assert_eq!(engine.line(), "");
    info
}

#[test]
fn sabakis_games_replay() {
    let mut engine = Engine::start(&["--seed", "1", "--depth", "3"]);
    let mut results = Vec::new();
    for line in commands(include_str!("../data/clients/sabaki.txt")) {
        let legal = legal_moves(&mut engine);
        if let Some((request, recorded)) = line.split_once(" # ") {
            let answer = ask(&mut engine, request);
            let chosen = answer.lines().last().unwrap().strip_prefix("play ").unwrap().to_string();
            assert!(legal.contains(&chosen) || (legal.is_empty() && chosen == "pass"), "{line}: {answer}");
            // The rest of the recording follows from the move of that day.
            let color = request.split(' ').nth(1).unwrap();
            ask(&mut engine, "undo");
            ask(&mut engine, &format!("play {color} {recorded}"));
        } else if line.starts_with("kata-analyze") && legal.is_empty() {
            results.push(ask(&mut engine, "final_score"));
            engine.send(line);
            assert_eq!(response(&mut engine, "name"), "= ");
            assert_eq!([engine.line(), engine.line()], ["= monoku", ""]);
        } else if line.starts_with("kata-analyze") {
            let moves = analysed_moves(&first_report(&mut engine, &line.replace(" 50", " 0")));
            assert!(!moves.is_empty() && moves.iter().all(|mv| legal.contains(mv)), "{line}: {moves:?}");
        } else {
            if line == "quit" {
                results.push(ask(&mut engine, "final_score"));
            }
            ask(&mut engine, line);
        }
    }
    assert_eq!(results, ["W+1", "B+1", "B+1"]);
}

/// Sends an NBoard request, and gives the lines of its answer, up to the first that is `last`.
fn nboard_answer(engine: &mut Engine, request: &str, last: fn(&str) -> bool) -> Vec<String> {
    engine.send(request);
    let mut lines = vec![engine.line()];
    while !last(&lines[lines.len() - 1]) {
        assert!(!lines[lines.len() - 1].starts_with("status error"), "{request}: {lines:?}");
        lines.push(engine.line());
    }
    lines
}

fn nboard_move(engine: &mut Engine) -> String {
    nboard_answer(engine, "go", |line| line.starts_with("=== ")).pop().unwrap()[4..6].into()
}

fn nboard_hints(engine: &mut Engine, request: &str) -> Vec<String> {
    nboard_answer(engine, request, |line| line == "status")
}

/// Black's score in each position of the game, from the last.
fn nboard_analysis(engine: &mut Engine) -> Vec<f64> {
    let lines = nboard_answer(engine, "analyze", |line| line.starts_with("analysis 0 "));
    lines.iter().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

/// Othello's legal moves after `moves`, in NBoard's spelling.
fn legal_after(referee: &mut Engine, moves: &[String]) -> Vec<String> {
    ask(referee, "clear_board");
    ask(referee, &format!("monoku-position {}", moves.join(" ")));
    legal_moves(referee).iter().map(|mv| mv[..2].to_uppercase()).collect()
}

#[test]
fn nboards_games_replay() {
    let (mut engine, mut referee) = (Engine::start(&["--seed", "1"]), Engine::start(&[]));
    let (mut moves, mut final_scores) = (Vec::<String>::new(), Vec::new());
    for line in commands(include_str!("../data/clients/nboard.txt")) {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("nboard", _) => assert_eq!(nboard_answer(&mut engine, line, |_| true), ["set myname monoku"]),
            ("ping", n) => assert_eq!(nboard_answer(&mut engine, line, |_| true), [format!("pong {n}")]),
            ("learn", _) => assert_eq!(nboard_answer(&mut engine, line, |_| true), ["learned"]),
            ("go", _) => assert!(legal_after(&mut referee, &moves).contains(&nboard_move(&mut engine))),
            ("hint", _) => {
                let legal = legal_after(&mut referee, &moves);
                let hints = nboard_hints(&mut engine, line);
                let searched = hints.iter().filter_map(|hint| Some(&hint.strip_prefix("search ")?[..2]));
                let last: HashSet<&str> = searched.rev().take(legal.len().min(4)).collect();
                assert_eq!(legal.iter().filter(|mv| last.contains(mv.as_str())).count(), legal.len().min(4));
            }
            ("analyze", _) => {
                let scores = nboard_analysis(&mut engine);
                assert_eq!(scores.len(), moves.len() + 1);
                // Both games were routs from early on, so the graph must stay on one side.
                assert!(scores[..40].iter().all(|score| score * scores[0] > 0.0), "{scores:?}");
                final_scores.push(scores[0]);
            }
            ("move", mv) => {
                moves.push(mv[..2].into());
                engine.send(line);
            }
            (_, setting) => {
                if setting.starts_with("game") {
                    let named = setting
                        .split(']')
                        .filter_map(|part| part.strip_prefix(['B', 'W'])?.strip_prefix('['));
                    moves = named.map(|mv| mv[..2].into()).collect();
                }
                engine.send(line);
            }
        }
    }
    assert_eq!(final_scores, [-62.0, 62.0]);
    assert_eq!(engine.finish(), [""; 0]);
}

/// Options under which the same game always gets the same moves.
fn repeatable_options(rng: &mut Rng) -> Vec<&'static str> {
    let limit = rng.choice([["--depth", "4"], ["--nodes", "3000"]]).unwrap();
    let level = rng.choice(["3", "10", "10"]).unwrap();
    [&limit[..], &["--level", level, "--seed", "7", "--hash", "1"]].concat()
}

fn ask_gtp_a_question(engine: &mut Engine, rng: &mut Rng, game: &str) {
    let color = ask(engine, "gogui-rules_side_to_move");
    let solve = if game == "othello" { "monoku-solve wld nodes 2000" } else { "monoku-solve vct nodes 2000" };
    let plain = [
        "monoku-analyze depth 5 multipv 3",
        "monoku-analyze time 0.005",
        "monoku-scores nodes 2000",
        "monoku-line",
        "monoku-book",
        "monoku-fouls",
        "showboard",
        solve,
        &format!("reg_genmove {color}"),
    ];
    match rng.usize(..plain.len() + 3).checked_sub(3) {
        Some(index) => drop(ask(engine, plain[index])),
        None if rng.bool() => drop(first_report(engine, "lz-analyze 0")),
        None => {
            ask(engine, &format!("genmove {color}"));
            ask(engine, "undo");
        }
    }
}

#[test]
fn gtp_questions_between_the_moves_change_no_move() {
    let mut rng = Rng::with_seed(30);
    for game in ["othello", "renju", "freestyle", "renju"].repeat(2) {
        let options = [vec!["--game", game], repeatable_options(&mut rng)].concat();
        let (mut quiet, mut curious) = (Engine::start(&options), Engine::start(&options));
        for ply in 0..24 {
            let Some(any_move) = rng.choice(legal_moves(&mut quiet)) else { break };
            for _ in 0..rng.u32(..3) {
                ask_gtp_a_question(&mut curious, &mut rng, game);
            }
            let color = ask(&mut quiet, "gogui-rules_side_to_move");
            let command =
                if ply == 3 { format!("play {color} {any_move}") } else { format!("genmove {color}") };
            assert_eq!(ask(&mut curious, &command), ask(&mut quiet, &command), "{options:?}, ply {ply}");
        }
    }
}

#[test]
fn nboard_questions_between_the_moves_change_no_move() {
    let (mut rng, mut referee) = (Rng::with_seed(31), Engine::start(&[]));
    for _ in 0..4 {
        let options = repeatable_options(&mut rng);
        let (mut quiet, mut curious) = (Engine::start(&options), Engine::start(&options));
        let mut moves = Vec::new();
        while let Some(any_move) = rng.choice(legal_after(&mut referee, &moves)) {
            match rng.u32(..12) {
                0 => drop(nboard_analysis(&mut curious)),
                1 => drop(nboard_move(&mut curious)),
                2 => drop(nboard_answer(&mut curious, "hint 64\nping 1", |line| line == "pong 1")),
                lines => drop(nboard_hints(&mut curious, &format!("hint {}", lines - 2))),
            }
            let chosen = nboard_move(&mut quiet);
            assert_eq!(nboard_move(&mut curious), chosen, "{options:?} after {moves:?}");
            let mv = if rng.u32(..5) == 0 { any_move } else { chosen };
            quiet.send(&format!("move {mv}"));
            curious.send(&format!("move {mv}"));
            moves.push(mv);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_search_ends_when_nobody_reads_its_output() {
    // The first line of each is answered, and then a search begins that would last for days.
    for script in [
        "nboard 2\nset depth 60\ngo\n",
        "nboard 2\nset depth 60\nmove f5\nhint 4\nanalyze\n",
        "name\nmonoku-solve exact\n",
        "START 15\nINFO timeout_turn 100000000\nTURN 7,7\n",
    ] {
        let mut child = piped(MONOKU, &["--book", "none"]);
        child.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        drop(child.stdin.take());
        let (sender, exit) = channel();
        std::thread::spawn(move || sender.send(child.wait().unwrap().code()));
        assert_eq!(exit.recv_timeout(PATIENCE), Ok(Some(0)), "{script}");
    }
}
