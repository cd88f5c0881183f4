//! `monoku solve --verify`.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::batch::open;
use crate::base::Color;
use crate::game::Game;
use crate::record::{RecordError, sgf};
use crate::renju::{self, ProofTree};

const LONGEST_FILE_MEGABYTES: u64 = 256;

pub fn run(path: &Path, game: Game, as_json: bool) -> Result<ExitCode> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let longest = LONGEST_FILE_MEGABYTES << 20;
    open(path)
        .and_then(|file| file.take(longest + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= longest, "{name} is longer than {LONGEST_FILE_MEGABYTES} MB");
    // Only comments can hold anything but ASCII.
    let text = String::from_utf8_lossy(&bytes);
    let mut trees = sgf::proof::read(&text, game).peekable();
    ensure!(trees.peek().is_some(), "{name} holds no SGF tree");

    let mut exit_code = ExitCode::SUCCESS;
    for (number, tree) in (1..).zip(trees) {
        let (text, json) = match winning_moves(tree) {
            Ok((winner, moves)) => (
                format!("valid  {winner} wins: {}", moves.join(" ")),
                json!({"valid": true, "winner": winner, "moves": moves}),
            ),
            Err(cause) => {
                exit_code = ExitCode::FAILURE;
                let error = format!("proof {number}, {cause}");
                (format!("invalid  {error}"), json!({"valid": false, "error": error}))
            }
        };
        writeln!(io::stdout(), "{}", if as_json { json.to_string() } else { text })?;
    }
    Ok(exit_code)
}

/// Who wins, and by which first moves, if the tree proves it.
fn winning_moves(tree: Result<ProofTree, RecordError>) -> Result<(Color, Vec<String>)> {
    let tree = tree?;
    renju::verify(&tree)?;
    let moves = tree.attacks.iter().map(|step| step.mv.to_string()).collect();
    Ok((tree.position.turn(), moves))
}
