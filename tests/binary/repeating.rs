//! Under a limit on depth or nodes, a file's answers depend neither on its order nor on the number of threads.

use serde_json::Value;

use crate::child::{Engine, run};

const OTHELLO: &str = "f5d6c4d3c3f4f6f3e6e7f7c5e3e2g3b4g5g6d8h5b5b3h4f2d2e1h6c2c6e8d7c8c7a4a2a3a5b8b6h3g4h7";
const RENJU: &str = "h8 h9 j10 g7 i9 k11 i8 g8 ";

fn openings(game: &str, lengths: impl Iterator<Item = usize>) -> Vec<&str> {
    lengths.map(|length| &game[..length]).collect()
}

/// Without the time that each took.
fn answers(command: &str, lines: &[&str]) -> Vec<Value> {
    let finished = run(&command.split(' ').collect::<Vec<_>>(), lines.join("\n"));
    assert_eq!(finished.code, Some(0), "{command}: {}", finished.stderr);
    let mut objects = finished.objects();
    objects.iter_mut().for_each(|object| object["seconds"] = Value::Null);
    assert_eq!(objects.len(), lines.len(), "{command}");
    objects
}

#[test]
fn order_and_threads_change_no_answer() {
    let othello = openings(OTHELLO, (2..OTHELLO.len()).step_by(4));
    let renju = openings(RENJU, RENJU.match_indices(' ').map(|(index, _)| index));
    let mixed = [&othello[..], &renju[..]].concat();
    let cases = [
        ("analyze --depth 5 --file -", &mixed[..]),
        ("analyze --nodes 3000 --multipv 3 --hash 1 --file -", &mixed),
        ("solve --nodes 3000 --file -", &mixed),
        ("opening --nodes 3000 --multipv 2 --book none --file -", &mixed),
        ("review --depth 3 --exact 0 -", &mixed[..4]),
        ("review --nodes 1000 --game renju -", &renju[3..]),
    ];
    for (command, lines) in cases {
        let reversed: Vec<&str> = lines.iter().rev().copied().collect();
        let mut on_many = answers(&format!("{command} --json --threads 5"), &reversed);
        on_many.reverse();
        assert_eq!(on_many, answers(&format!("{command} --json --threads 1"), lines), "{command}");
    }
}

#[test]
fn threads_change_no_diagram_of_a_file() {
    let games = openings(RENJU, RENJU.match_indices(' ').map(|(index, _)| index)).join("\n");
    let diagrams = |threads| {
        run(&["show", "--scores", "--nodes", "3000", "--lines", "games", "--threads", threads], games.clone())
    };
    assert_eq!(diagrams("1").stdout.matches(" to move").count(), 8);
    assert_eq!(diagrams("5").stdout, diagrams("1").stdout);
}

#[test]
fn a_script_may_wait_for_each_answer() {
    let mut engine = Engine::start(&["analyze", "--json", "--depth", "3", "--threads", "3", "--file", "-"]);
    for position in openings(OTHELLO, (2..20).step_by(2)) {
        engine.send(position);
        assert!(engine.line().contains(&format!("\"{position}\"")));
    }
    assert!(engine.finish().is_empty());
}
