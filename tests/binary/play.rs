//! What `play` does to files.

use std::fs;
use std::path::Path;

use crate::child::{Finished, run};

fn play(options: &[&str], typed: &str) -> Finished {
    run(&[&["play", "--black", "human", "--white", "human"], options].concat(), typed)
}

/// Each file's name and the moves of its games, in the order of the names.
fn games_in(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let moves = run(&["convert", "--to", "moves"], fs::read(&path).unwrap()).stdout;
        files.push(format!("{}: {}", path.file_name().unwrap().display(), moves.trim().replace('\n', ", ")));
    }
    files.sort();
    files
}

#[test]
fn other_games_are_kept_once_before_their_file_is_replaced() {
    for (options, typed, saved) in [
        (&["--out", "FILE"][..], "d3\nc3\nc4\nundo\n", "d3 c3"),
        (&[], "d3\nsave FILE\nc3\nsave FILE\n", "d3 c3"),
        (&["--resume", "FILE", "--out", "FILE"], "c3\nd3\n", "f5 d6 c3 d3"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("c.sgf");
        fs::write(&path, "(;GM[2];B[fe];W[df])(;GM[2];B[fe];W[ff])").unwrap();
        let name = path.to_str().unwrap();
        let options: Vec<&str> =
            options.iter().map(|&word| if word == "FILE" { name } else { word }).collect();
        assert_eq!(play(&options, &typed.replace("FILE", name)).code, Some(0));
        assert_eq!(games_in(folder.path()), ["c.sgf.~1~: f5 d6, f5 f6", &format!("c.sgf: {saved}")]);
    }
}

#[test]
fn a_game_that_goes_on_in_its_own_file_needs_no_backup() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    let name = path.to_str().unwrap();
    play(&["--out", name], "f5 -1.00 0.0\n");
    play(&["--out", name], "quit\n");
    play(&["--resume", name, "--out", name], "c3 4\nD6/+0.5/2\n");
    assert_eq!(games_in(folder.path()), ["game.sgf: f5 d6"]);
}

#[test]
fn a_file_that_cannot_hold_the_game_is_refused_and_a_failed_save_fails_the_command() {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in [("a.html", 2), ("a.ggf", 2), ("absent/\u{1b}[2J.sgf", 1)] {
        let finished =
            play(&["--game", "renju", "--out", folder.path().join(name).to_str().unwrap()], "h8\n");
        assert_eq!(finished.code, Some(code), "{name}");
        assert!(!(finished.stdout + &finished.stderr).contains('\u{1b}'));
    }
    assert_eq!(games_in(folder.path()), [""; 0]);
}

#[test]
#[cfg(unix)]
fn an_interrupt_at_the_prompt_leaves_the_saved_game() {
    use std::io::Write;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    let options = ["play", "--black", "human", "--white", "human", "--out", path.to_str().unwrap()];
    let mut child = crate::child::piped(crate::child::MONOKU, &options);
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(b"f5\n").unwrap();
    while !path.exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(games_in(folder.path()), ["game.sgf: f5"]);
}

#[test]
fn every_saved_game_resumes_where_it_stood() {
    let folder = tempfile::tempdir().unwrap();
    let position = |finished: Finished| {
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        let line = finished.stdout.lines().rfind(|line| line.contains("; turn: ")).unwrap();
        line.rsplit("> ").next().unwrap().to_string()
    };
    for extension in ["sgf", "lib", "psq", "txt", "json", "csv", "pgn"] {
        for (rule, typed) in [
            (&["--opening-rule", "rif"][..], "try h8 h9\nreturn\n"),
            (&["--opening-rule", "rif"], "h8\ntry h9 j10\nreturn\n"),
            (&[], "try h8 h9\nreturn\n"),
            (&[], "h8\ntry h9 j10\nreturn\n"),
        ] {
            let path = folder.path().join(format!("game.{extension}"));
            let name = path.to_str().unwrap();
            let played =
                play(&[&["--game", "renju", "--out", name], rule].concat(), &format!("{typed}position\n"));
            assert_eq!(
                position(play(&["--resume", name], "position\n")),
                position(played),
                "{extension} {typed}"
            );
        }
    }
}

#[test]
fn a_resumed_game_keeps_its_facts_and_its_result_until_it_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("club.sgf");
    let name = path.to_str().unwrap();
    let facts = ["PB[Ann]", "PW[Bob]", "EV[Club]", "DT[2024-03-05]", "BR[1500]", "C[root]", "C[first]"];
    fs::write(&path, format!("(;GM[2]RE[W+R]{};B[fe]{};W[df])", facts[..6].concat(), facts[6])).unwrap();
    play(&["--resume", name], &format!("save {name}\n"));
    assert!(fs::read_to_string(&path).unwrap().contains("RE[W+R]"));

    // The sides were saved too, so no engine answers.
    run(&["play", "--resume", name, "--out", name], "c3\n");
    let saved = fs::read_to_string(&path).unwrap();
    assert!(facts.iter().all(|fact| saved.contains(fact)), "{saved}");
    assert!(
        saved.ends_with(";B[cc])\n") && !saved.contains("RE[") && saved.matches("Continued").count() == 1,
        "{saved}"
    );
}
