//! A review of a collection and a search for puzzles go on where they were stopped.

use std::io::{BufRead, BufReader};

use crate::folder::Folder;

/// Enough different games that their log fills a pipe.
fn collection() -> String {
    let games = include_str!("../data/club-games.pgn");
    (0..120).map(|copy| games.replace("Club night", &format!("Night {copy}")) + "\n").collect()
}

/// How many searches a command makes.
fn searches(folder: &Folder, command: &str) -> usize {
    let finished = folder.run(&format!("RUST_LOG=debug monoku {command}"));
    assert_eq!(finished.code, Some(0), "{command}");
    finished.stderr.lines().filter(|line| line.contains(" nodes in ")).count()
}

/// Kills the command after 300 searches. Each logs a line, and cannot run far ahead of the reader.
fn kill_midway(folder: &Folder, command: &str) {
    let mut child = folder.start(&format!("RUST_LOG=debug exec monoku {command}"));
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    log.nth(300).unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_job_resumes_and_gives_the_same_file() {
    for (job, extension) in [
        ("review --depth 1 --exact 0 --skip 52", "html"),
        ("review --depth 1 --exact 0 --skip 52 --summary", "csv"),
        ("puzzles --empties 12", "txt"),
    ] {
        let folder = Folder::new();
        folder.write("games.pgn", &collection());
        let command = |name: &str| format!("{job} --threads 1 games.pgn --out {name}.{extension}");
        let all = searches(&folder, &command("whole"));

        kill_midway(&folder, &command("resumed"));
        let journal = format!("resumed.{extension}.resume");
        assert_eq!(folder.mode(&journal), 0o600);
        folder.write(&journal, &(folder.read(&journal) + "123 {\"torn"));
        assert!(searches(&folder, &command("resumed")) < all - 200, "{job}");
        assert!(
            folder.read(&format!("resumed.{extension}")) == folder.read(&format!("whole.{extension}")),
            "{job}"
        );
        assert!(!folder.names().contains(&journal));
    }
}

#[test]
fn other_options_start_afresh_and_a_foreign_file_is_left_alone() {
    let folder = Folder::new();
    folder.write("games.pgn", &collection());
    let command =
        |view: &str| format!("review --depth 1 --exact 0 --skip 52 --view {view} games.pgn --out r.txt");
    kill_midway(&folder, &command("black"));
    searches(&folder, &command("white"));
    assert!(!folder.read("r.txt").contains("black's lead"));

    folder.write("r.txt.resume", "my notes");
    let refused = folder.run(&format!("monoku {}", command("black")));
    assert!(refused.code == Some(1) && refused.stderr.contains("r.txt.resume"), "{}", refused.stderr);
    assert_eq!(folder.read("r.txt.resume"), "my notes");
}
