//! No command loses what a user had: backups, permissions, interrupts, and text that stays text.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};

use crate::child::Finished;
use crate::folder::Folder;

const GAMES: &str = "f5 d6 c3\nf5 f6 e6\nf5 f4 e3\n";
const FORCED_WIN: &str = "black: e8 f8 g8 h9 h10; white: d8; turn: black";

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// With the child's stdin still open, so that nothing but a signal can end it.
fn exit_code(mut child: Child) -> Option<i32> {
    let _stdin = child.stdin.take();
    child.wait().unwrap().code()
}

#[test]
fn an_input_that_is_replaced_is_kept_and_stays_private() {
    for script in [
        "monoku convert --pick 2 c.txt --out c.txt",
        "monoku convert --pick 2 --file ./c.txt --out \"$PWD/c.txt\"",
        "monoku convert --pick 2 --out c.txt < c.txt",
        "cat c.txt | monoku convert --pick 2 --out c.txt",
        "cat c.txt | monoku convert --until 1 /dev/stdin --out c.txt",
        "monoku convert f5 - --out c.txt < c.txt",
        "ln -s c.txt link.txt; monoku convert --pick 2 c.txt --out link.txt; rm link.txt",
        "ln c.txt link.txt; monoku convert --pick 2 link.txt --out c.txt; rm link.txt",
        "monoku review --depth 1 c.txt --out c.txt",
        "monoku show c.txt --out c.txt",
    ] {
        let folder = Folder::new();
        folder.write("c.txt", GAMES);
        let finished = folder.run(&format!("chmod 600 c.txt; {script}"));
        assert_eq!(folder.names(), ["c.txt", "c.txt.~1~"], "{script}: {}", finished.stderr);
        assert!(folder.read("c.txt") != GAMES && folder.read("c.txt.~1~") == GAMES, "{script}");
        assert_eq!((folder.mode("c.txt"), folder.mode("c.txt.~1~")), (0o600, 0o600), "{script}");
    }
}

#[test]
fn no_text_replaces_a_book() {
    let folder = Folder::new();
    folder.run("monoku book add --book b f5d6");
    for command in [
        "review --depth 1 f5d6 --book b --out b",
        "show f5 --out b",
        "convert f5 --to sgf --out b",
        "play --out b",
        "solve h8a1i8a3j8a5 --proof b",
        "book export --game othello --to csv --out b",
    ] {
        let finished = folder.run(&format!("monoku {command}"));
        assert!(finished.code == Some(1) && finished.stderr.contains("it is a book"), "{command}");
    }
    assert_eq!(folder.run("monoku book games --book b --to moves").stdout, "f5 d6\n");
}

#[test]
fn positions_that_their_proofs_replace_are_kept() {
    let folder = Folder::new();
    folder.write("p.sgf", FORCED_WIN);
    folder.run("monoku solve --mode vcf --file p.sgf --proof p.sgf");
    assert!(folder.read("p.sgf").starts_with("(;"));
    assert_eq!(folder.read("p.sgf.~1~"), FORCED_WIN);
}

#[test]
fn any_other_file_is_simply_replaced_and_a_device_is_written_to() {
    let folder = Folder::new();
    folder.write("c.txt", GAMES);
    let finished =
        folder.run("echo f5 | monoku convert --out c.txt; monoku convert --to moves d3 --out /dev/stdout");
    assert_eq!((folder.read("c.txt").as_str(), finished.stdout.as_str()), ("f5\n", "d3\n"));
    assert_eq!(folder.names(), ["c.txt"]);
}

#[test]
fn an_extension_is_honoured_or_refused() {
    let folder = Folder::new();
    let library = folder.run("monoku review --depth 1 'h8 h9' --out r.lib && monoku convert --to sgf r.lib");
    assert!(library.stdout.contains("Score "), "{}{}", library.stdout, library.stderr);
    folder.run("monoku review --depth 1 f5 --out r.HTM; monoku review --depth 1 f5 --out r.log");
    assert!(folder.read("r.HTM").contains("<script") && folder.read("r.log").contains("Total loss"));

    for (command, code) in [
        ("review --depth 1 f5 --out x.ggf", 2),
        ("review --depth 1 f5 --out x.csv", 2),
        ("review --depth 1 f5 --out x.lib", 1),
        ("solve --mode vcf h8 --proof x.psq", 2),
    ] {
        assert_eq!(folder.run(&format!("monoku {command}")).code, Some(code), "{command}");
    }
    assert_eq!(folder.names(), ["r.HTM", "r.lib", "r.log"]);
}

#[test]
fn an_interrupted_review_keeps_its_work_and_the_old_file() {
    const COPIES: usize = 3000;
    let folder = Folder::new();
    folder.write("games.txt", &GAMES.repeat(COPIES));
    folder.write("r.json", "older");
    let mut child =
        folder.start("RUST_LOG=debug exec monoku review --threads 2 --depth 2 games.txt --out r.json");
    // Each search logs a line, and cannot run far ahead of this reader.
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    log.nth(100).unwrap().unwrap();
    signal(&child, "INT");
    log.for_each(drop);
    assert_eq!(exit_code(child), Some(130));

    assert_eq!(folder.names(), ["games.txt", "r.json", "r.json.resume", "r.json.~1~"]);
    let reviews = folder.read("r.json");
    assert!((10..3 * COPIES).contains(&reviews.lines().count()));
    for line in reviews.lines() {
        let review: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(review["interrupted"], review["moves"].as_array().unwrap().len() < 3, "{review}");
    }
}

#[test]
fn an_interrupt_while_waiting_for_input_leaves_the_old_file_alone() {
    for (command, name) in [("convert", "INT"), ("review", "TERM"), ("show", "INT")] {
        let folder = Folder::new();
        folder.write("c.txt", GAMES);
        let mut child = folder.start(&format!("exec monoku {command} --out c.txt"));
        folder.await_draft(&mut child, 1);
        signal(&child, name);
        assert_eq!(exit_code(child), Some(130), "{command}");
        assert_eq!((folder.names(), folder.read("c.txt")), (vec!["c.txt".into()], GAMES.into()));
    }
}

#[test]
fn an_interrupted_solve_keeps_its_proofs() {
    let folder = Folder::new();
    let mut child = folder.start("exec monoku solve --mode vcf --file - --proof p.sgf");
    writeln!(child.stdin.as_mut().unwrap(), "{FORCED_WIN}").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    signal(&child, "INT");
    assert_eq!(exit_code(child), Some(130));
    assert!(folder.run("monoku solve --verify p.sgf").stdout.starts_with("valid"));
    assert_eq!(folder.names(), ["p.sgf"]);
}

#[test]
fn an_interrupted_search_prints_its_answer_so_far() {
    let folder = Folder::new();
    for command in ["solve", "analyze --time 100000"] {
        let mut child =
            folder.start(&format!("RUST_LOG=info exec monoku {command} --json --threads 1 f5 d3"));
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        signal(&child, "INT");
        let finished = Finished::from(child.wait_with_output().unwrap());
        let answers = finished.objects();
        assert_eq!((finished.code, answers.len()), (Some(130), 1));
        assert_eq!(answers[0]["proof"], "estimate");
    }
}

#[test]
fn an_interrupt_ends_the_search_for_offers() {
    let folder = Folder::new();
    folder.write("starts.txt", "h8\nh8 h9 h7 h6\n");
    let mut child =
        folder.start("exec monoku opening --book none --offers 2 --time 100000 --json --file starts.txt");
    // The first line's error comes at once, and the second line's search would never end.
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(answers.next().unwrap().unwrap().contains("needs a position of four stones"));
    signal(&child, "INT");
    assert_eq!(exit_code(child), Some(130));
}

#[test]
fn an_ignored_hang_up_stays_ignored() {
    let folder = Folder::new();
    let mut child = folder.start("trap '' HUP; exec monoku convert --out c.txt");
    folder.await_draft(&mut child, 0);
    signal(&child, "HUP");
    child.stdin.take().unwrap().write_all(GAMES.as_bytes()).unwrap();
    assert_eq!((exit_code(child), folder.read("c.txt")), (Some(0), GAMES.into()));
}

#[test]
fn escape_codes_in_a_name_are_spelt_out_in_every_message() {
    let folder = Folder::new();
    let name = "'no/\u{1b}[2J\u{9b}.psq'";
    for command in [
        "convert --to sgf",
        "convert h8 --out",
        "review h8 --out",
        "analyze --file",
        "analyze f5 --weights",
        "analyze f5 --depth",
        "solve --verify",
        "play --resume",
        "",
    ] {
        // Clap's colours are forced, as on a terminal.
        let finished = folder.run(&format!("RUST_LOG=trace CLICOLOR_FORCE=1 monoku {command} {name}"));
        let printed = finished.stdout + &finished.stderr;
        assert!(!printed.contains("\u{1b}[2J") && !printed.contains('\u{9b}'), "{command}: {printed:?}");
        assert!(printed.contains(r"\u009b.psq"), "{command}: {printed:?}");
    }
}
