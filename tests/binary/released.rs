//! Files that release 0.1.0 stored still open whole.

use std::fs;

use crate::child::run;

fn stored(name: &str) -> String {
    format!("{}/tests/data/release-0.1.0/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn json_games_keep_every_field() {
    let converted = run(&["convert", "--to", "json", &stored("games.json")], "").objects();
    let text = fs::read_to_string(stored("games.json")).unwrap();
    assert_eq!(converted.len(), text.lines().count());
    for (game, line) in converted.iter().zip(text.lines()) {
        let original: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        original.iter().for_each(|(name, value)| assert_eq!(&game[name], value, "{name}"));
    }
}

#[test]
fn othello_weights_give_the_same_score() {
    let weights = stored("othello-4x4.weights");
    let args =
        ["analyze", "--json", "--depth", "1", "--game", "othello", "--size", "4", "--weights", &weights];
    assert_eq!(run(&args, "").objects()[0]["score"], -2.62);
}

#[test]
fn renju_weights_give_the_same_move_and_score() {
    let weights = stored("renju.weights");
    let args = ["analyze", "--json", "--depth", "1", "--game", "renju", "--weights", &weights, "h8 i9 j7 g7"];
    let answer = &run(&args, "").objects()[0];
    assert_eq!((answer["move"].as_str(), answer["score"].as_i64()), (Some("i11"), Some(10)));
}

#[test]
fn a_proof_goes_on_from_its_state() {
    let folder = tempfile::tempdir().unwrap();
    let solve = || {
        let options = ["solve", "--json", "--mode", "full", "--threads", "1", "--nodes", "1000", "--state"];
        let finished = run(&[&options[..], &[folder.path().to_str().unwrap(), "h8 h9 i9 a1"]].concat(), "");
        finished.objects()[0]["result"].clone()
    };
    assert_eq!(solve(), "unknown");
    for journal in fs::read_dir(stored("state")).unwrap().map(Result::unwrap) {
        fs::copy(journal.path(), folder.path().join(journal.file_name())).unwrap();
    }
    assert_eq!(solve(), "win");
}
