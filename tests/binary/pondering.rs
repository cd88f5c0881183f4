//! Pondering is seen in the debug log, which has a line for each search.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::child::{Engine, MONOKU};

const UNLIMITED_SEARCH: &str = "time: None, depth: None, nodes: None";
const ENDGAME: &str = "---OOOOO--OOOOOO--OOOO*OOOOOOOOOO*OO**OOOOO*OOOOOOOO*O*O-*******";

/// The opponent's position is small enough to be searched out, so the ponder ends and is logged by itself.
fn wait_for_a_ponder(args: &[&str], input: &str) {
    let mut command = Command::new(MONOKU);
    command
        .args(args)
        .env("RUST_LOG", "debug")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let log = BufReader::new(child.stderr.take().unwrap());
    let (sender, pondered) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        sender.send(log.lines().map_while(Result::ok).any(|line| line.contains(UNLIMITED_SEARCH)))
    });
    let pondered = pondered.recv_timeout(std::time::Duration::from_secs(120));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(pondered, Ok(true), "{input}");
}

#[test]
fn each_protocol_ponders_after_its_move() {
    wait_for_a_ponder(&["--ponder"], &format!("monoku-position {ENDGAME} X\ngenmove b\ntime_left w 9 0\n"));
    wait_for_a_ponder(&["--ponder"], &format!("nboard 2\nset game (;BO[8 {ENDGAME} *];)\ngo\nmove B3\n"));
    let open_four = "4,7,2\n5,7,2\n6,7,2\n7,7,2\n0,0,1\n0,2,1\n0,4,1";
    wait_for_a_ponder(&[], &format!("START 15\nINFO pondering 1\nBOARD\n{open_four}\nDONE\n"));
}

#[test]
fn yixin_boards_questions_do_not_end_the_pondering() {
    let folder = tempfile::tempdir().unwrap();
    let settings = format!("START 15\nINFO pondering 1\nINFO folder {}", folder.path().display());
    // The engine's only move is 8,7. Then the opponent makes an open four.
    let stones =
        "4,7,2\n3,7,1\n5,7,2\n0,0,1\n6,7,2\n0,2,1\n4,11,2\n0,9,1\n5,11,2\n14,0,1\n6,11,2\n14,14,1\n7,7,2";
    for questions in [
        "yxshowforbid\nyxblockreset".into(),
        "info usedatabase 1\nyxquerydatabaseallt\n4,7\ndone".into(),
        format!("start 15\nyxboard\n{stones}\n8,7,1\ndone\nyxshowforbid"),
    ] {
        wait_for_a_ponder(&[], &format!("{settings}\nBOARD\n{stones}\nDONE\n{questions}\n"));
    }
}

#[test]
fn any_line_or_the_end_of_input_ends_a_ponder_that_would_go_on_for_ever() {
    let mut engine = Engine::start(&["--ponder", "--depth", "2"]);
    for (command, reply) in [("genmove b", "= "), ("name", "= monoku"), ("undo", "="), ("genmove b", "= ")] {
        engine.send(command);
        assert!(engine.line_where(|line| !line.is_empty()).starts_with(reply));
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
    assert_eq!(engine.finish().concat(), "");
}
