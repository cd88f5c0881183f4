//! `monoku solve --verify`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::batch::open;
use crate::base::spaced;
use crate::engine::{ProvenPosition, Verification};
use crate::game::Game;
use crate::record::{self, sgf};
use crate::renju::{self, Verifier};
use crate::search::StopSignal;

pub fn run(path: &Path, game: Game, as_json: bool) -> Result<ExitCode> {
    let name = path.display();
    let bytes = open(path).and_then(renju::read_proof_file).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !record::is_library(&bytes),
        "{name} is a RenLib library: it names no rule, and is only for viewing"
    );
    let verifier = Verifier::for_file(bytes.len(), &StopSignal::default());
    if renju::is_proof_file(&bytes) {
        let proofs = renju::read_proofs(&bytes).with_context(|| format!("cannot read {name}"))?;
        return report(proofs.iter().map(|proof| Verification::of(proof, &verifier)), as_json);
    }
    // Only comments can hold anything but ASCII.
    let text = String::from_utf8_lossy(&bytes);
    let mut trees = sgf::proof::read(&text, game).peekable();
    ensure!(trees.peek().is_some(), "{name} holds no SGF tree");
    let results = trees.map(|proof| match proof {
        // Any viewer shows a tree's position, so it is not repeated.
        Ok(proof) => Verification { subject: None, ..Verification::of(&proof, &verifier) },
        Err(cause) => Verification::invalid(cause),
    });
    report(results, as_json)
}

fn report(results: impl Iterator<Item = Verification>, as_json: bool) -> Result<ExitCode> {
    let mut exit_code = ExitCode::SUCCESS;
    for (number, mut result) in (1..).zip(results) {
        if let Some(cause) = &mut result.error {
            *cause = format!("proof {number}, {cause}");
            exit_code = ExitCode::FAILURE;
        }
        writeln!(io::stdout(), "{}", if as_json { json!(result).to_string() } else { text(result) })?;
    }
    Ok(exit_code)
}

fn text(result: Verification) -> String {
    let (Some(winner), Some(moves)) = (result.winner, result.moves) else {
        return format!("invalid  {}", result.error.unwrap_or_default());
    };
    let how = if moves.is_empty() { "against any move".into() } else { spaced(&moves) };
    match result.subject {
        Some(ProvenPosition { game, size, position }) => {
            format!("valid  {winner} wins: {how}  ({game} {size}x{size}; {position})")
        }
        None => format!("valid  {winner} wins: {how}"),
    }
}
