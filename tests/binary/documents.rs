//! The examples in the manual are true.

use std::path::Path;

use crate::child::{Engine, run};

/// Whether `text` matches a pattern in which `*` stands for anything.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len()).any(|skip| text.get(skip..).is_some_and(|tail| matches(rest, tail)))
        }),
    }
}

/// The fenced blocks of a kind, each with the rest of its opening line.
fn blocks<'a>(document: &'a str, kind: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    document.split("```").filter_map(move |block| block.strip_prefix(kind)?.split_once('\n'))
}

#[test]
fn the_protocol_transcripts_replay() {
    let mut replayed = 0;
    for (args, transcript) in blocks(include_str!("../../protocol.md"), "transcript") {
        let mut engine = Engine::start(&args.split_whitespace().collect::<Vec<_>>());
        for line in transcript.lines() {
            match line.split_at(2) {
                ("> ", command) => engine.send(command),
                (_, pattern) => {
                    let reply = engine.line_where(|line| !line.is_empty());
                    assert!(
                        matches(pattern, reply.trim_end()),
                        "{reply:?} is not {pattern:?} in\n{transcript}"
                    );
                }
            }
        }
        assert_eq!(engine.finish().concat(), "", "{transcript}");
        replayed += 1;
    }
    assert!(replayed >= 9);
}

#[test]
fn every_gtp_command_is_documented() {
    let listed = run(&[], "list_commands\n").stdout;
    for command in listed.trim_start_matches("= ").split_whitespace() {
        let name = command.strip_prefix("gogui-rules").unwrap_or(command);
        assert!(include_str!("../../protocol.md").contains(name), "{command}");
    }
}

#[test]
fn the_shell_examples_replay() {
    let pages = [
        include_str!("../../README.md"),
        include_str!("../../docs/shell.md"),
        include_str!("../../docs/proofs.md"),
        include_str!("../../docs/study.md"),
        include_str!("../../docs/puzzles.md"),
        include_str!("../../docs/openings.md"),
        include_str!("../../docs/books.md"),
    ];
    let sessions: Vec<_> = pages.into_iter().flat_map(|page| blocks(page, "console")).collect();
    assert!(sessions.len() >= 5);
    for example in sessions.into_iter().flat_map(|(_, session)| session.split("$ monoku ").skip(1)) {
        let (command, expected) = example.split_once('\n').unwrap();
        // Every second piece between quotes is one argument.
        let pieces = command.split('\'').enumerate();
        let args: Vec<&str> = pieces
            .flat_map(|(i, piece)| if i % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() })
            .collect();
        let finished = run(&args, "");
        let printed = finished.stdout + &finished.stderr;
        assert_eq!(printed.lines().count(), expected.lines().count(), "{command}:\n{printed}");
        for (pattern, line) in expected.lines().zip(printed.lines()) {
            assert!(matches(&pattern.replace("...", "*"), line), "{command}:\n{printed}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs jq; .ci/run runs it"]
fn the_recipes_for_a_collection_replay() {
    let folder = crate::folder::Folder::new();
    let othello = include_str!("../data/club-games.pgn");
    folder.write("2024.pgn", othello);
    folder.write("renju.sgf", "(;GM[4]PB[Ann]PW[Bob];B[hh];W[bn];B[ih];W[bm];B[gh];W[bl];B[oa];W[bk])");
    // Any format will do, whatever its name.
    folder.write("WTH_2024.wtb", othello);
    let pages = [include_str!("../../docs/recipes.md"), include_str!("../../docs/preparation.md")];
    let recipes: Vec<_> = pages.into_iter().flat_map(|page| blocks(page, "sh replayed")).collect();
    assert!(recipes.len() >= 7);
    for (_, recipe) in recipes {
        let (commands, expected): (Vec<&str>, Vec<&str>) =
            recipe.lines().partition(|line| !line.starts_with("# "));
        let finished = folder.run(&format!("set -e\n{}", commands.join("\n")));
        assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""), "{recipe}");
        let pattern =
            expected.iter().map(|line| line[2..].replace("...", "*")).collect::<Vec<_>>().join("\n");
        assert!(matches(&pattern, finished.stdout.trim_end()), "{recipe}\n{}", finished.stdout);
    }
}

/// The text of each `code span`.
fn code_spans(page: &str) -> impl Iterator<Item = &str> {
    let prose = page.split("```").step_by(2);
    prose.flat_map(|text| text.split('`').skip(1).step_by(2))
}

#[test]
fn the_source_files_that_the_guides_name_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = [include_str!("../../docs/architecture.md"), include_str!("../../docs/extending.md")];
    let mut checked = 0;
    for name in pages.into_iter().flat_map(code_spans).filter(|span| span.ends_with(".rs")) {
        assert!(root.join("src").join(name).exists() || root.join(name).exists(), "{name}");
        checked += 1;
    }
    assert!(checked > 0);
}
