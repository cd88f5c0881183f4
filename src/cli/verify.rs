//! `monoku solve --verify`.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::batch::open;
use crate::game::Game;
use crate::record::sgf;
use crate::renju;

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
        let checked = tree.map_err(|error| error.to_string()).and_then(|tree| {
            renju::verify(&tree).map_err(|flaw| flaw.to_string())?;
            Ok((
                tree.position.turn(),
                tree.attacks.iter().map(|step| step.mv.to_string()).collect::<Vec<_>>(),
            ))
        });
        let (text, json) = match checked {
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
