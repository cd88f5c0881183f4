//! Input past the limits of `docs/limits.md` is refused, within a cap on memory, stack and processor time.

use crate::child::{Finished, MONOKU, run_program};

/// With the one megabyte of stack that Windows gives a program. The time only turns a hang into a failure.
fn capped(megabytes: usize, command: &str, input: impl Into<Vec<u8>>) -> Finished {
    let script =
        format!("ulimit -v {}; ulimit -s 1024; ulimit -t 120; exec \"$0\" {command}", megabytes << 10);
    run_program("sh", &["-c", &script, MONOKU], input)
}

fn convert(record: impl Into<Vec<u8>>) -> Finished {
    capped(1000, "convert --to moves", record)
}

#[track_caller]
fn assert_refused(finished: Finished, cause: &str) {
    assert_eq!(finished.code, Some(1), "{cause}: {}", finished.stderr);
    assert!(finished.stderr.starts_with("error: ") && finished.stderr.contains(cause), "{}", finished.stderr);
}

#[test]
fn oversized_records_are_refused() {
    let attributes: String = (0..101).map(|number| format!(" a{number}=\"\"")).collect();
    let cases = [
        ("(;GM[4]", "(;", 1_000_000, "2000 nodes at most"),
        ("(;GM[4]", "(;)", 5_000_000, "4000000 nodes and values at most"),
        ("(;GM[4]", "A", 1_000_000, "100 letters at most"),
        ("(;GM[4]", "(;AB[aa])", 100_001, "100000 set-ups at most"),
        ("(;GM[Othello]", "B[PA]", 1_000_000, "10000 properties at most"),
        ("<database>", "<a>", 1_000_000, "100 elements inside each other at most"),
        ("<database>", &format!("<a{attributes}>"), 1, "100 attributes on an element at most"),
        ("f5", " ", 33 << 20, "longer than 32 MB"),
    ];
    for (start, part, count, cause) in cases {
        let end = if start.contains("Othello") { ";)" } else { ")" };
        assert_refused(convert(format!("{start}{}{end}", part.repeat(count))), cause);
    }
    let header = &include_bytes!("../data/seeds/records/renju.lib")[..20];
    assert_refused(convert([header, &b"\x11\xc0".repeat(3_000_000)].concat()), "4000000 nodes and values");
}

#[test]
fn records_that_are_awkward_within_the_limits_are_read() {
    let long_text = "x".repeat(1 << 20);
    let records = [
        format!("(;GM[4]{}{}", "(;C[a]".repeat(1990), ")".repeat(1991)),
        format!("(;GM[4]C[{long_text}]{})", "(;C[y])".repeat(300_000)),
        format!("(;GM[4]PB[{long_text}]{})", "(;AB[aa])".repeat(2000)),
        format!("(;GM[4]AB{})", "[aa:bb]".repeat(300_000)),
        format!("(;GM[2]BLOCKED{})", "[aa:bb]".repeat(300_000)),
    ];
    for record in records {
        let finished = convert(record);
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        assert!(finished.stderr.lines().all(|line| line.starts_with("warning: ")), "{}", finished.stderr);
    }
}

#[test]
fn an_endless_file_is_refused_wherever_a_file_is_read() {
    let cases = [
        ("convert --to sgf", "not a game record"),
        ("play --resume", "not a game record"),
        ("analyze --file", "longer than 32 MB"),
        ("analyze f5 --weights", "not a file of weights"),
        ("solve --verify", "256 MB"),
        ("match --game renju --engine cmd=a --engine cmd=b --openings", "longer than 65536 bytes"),
    ];
    for (command, cause) in cases {
        assert_refused(capped(1000, &format!("{command} /dev/zero"), ""), cause);
    }
}

#[test]
fn threads_and_tables_shrink_to_the_memory_that_there_is() {
    for position in ["f5", "h8"] {
        let finished =
            capped(300, &format!("analyze --json --threads 256 --hash 65536 --depth 4 {position}"), "");
        assert_eq!((finished.code, &finished.objects()[0]["depth"]), (Some(0), &4.into()));
    }
}

#[test]
fn every_command_that_searches_fits_its_threads_under_any_limit() {
    let commands = [
        "analyze --time 0.01 f5d6",
        "analyze --nodes 3000 h8",
        "solve --nodes 3000 'h8 h9 i9'",
        "review --depth 2 f5 f5d6 c4 'h8 a1 i8 a5 g8 a9 o15' h8 d3 e6",
        "show --scores --depth 2 --size 10 --game othello",
        "perft --depth 3 h8",
    ];
    for megabytes in [160, 293, 345, 500, 1100] {
        for command in commands {
            let finished = capped(megabytes, &format!("{command} --threads 64"), "");
            assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""), "{megabytes} MB: {command}");
        }
    }
}

#[test]
fn a_failed_allocation_is_an_error() {
    let record = format!("(;GM[4]{})", "(;B[aa])".repeat(1_000_000));
    assert_refused(capped(150, "convert --to moves", record), "out of memory");
}
