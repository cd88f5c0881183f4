//! `monoku solve --verify`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::batch::open;
use crate::base::Color;
use crate::game::Game;
use crate::record::{self, sgf};
use crate::renju::{self, Position, Proof, Verifier};
use crate::search::StopSignal;

pub fn run(path: &Path, game: Game, as_json: bool) -> Result<ExitCode> {
    let name = path.display();
    let bytes = open(path).and_then(renju::read_proof_file).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !record::is_library(&bytes),
        "{name} is a RenLib library, which names no rule and no winner, and is only for viewing"
    );
    let verifier = Verifier::for_file(bytes.len(), &StopSignal::default());
    if renju::is_proof_file(&bytes) {
        let proofs = renju::read_proofs(&bytes).with_context(|| format!("cannot read {name}"))?;
        return report(proofs.iter().map(|proof| check(&verifier, proof, true)), as_json);
    }
    // Only comments can hold anything but ASCII.
    let text = String::from_utf8_lossy(&bytes);
    let mut trees = sgf::proof::read(&text, game).peekable();
    ensure!(trees.peek().is_some(), "{name} holds no SGF tree");
    report(trees.map(|proof| check(&verifier, &proof?, false)), as_json)
}

/// What a valid proof shows.
struct Shown {
    winner: Color,
    /// The first moves that win. None if the loser is to move.
    moves: Vec<String>,
    /// For a file in which nobody can see it.
    position: Option<Position>,
}

fn report(results: impl Iterator<Item = Result<Shown>>, as_json: bool) -> Result<ExitCode> {
    let mut exit_code = ExitCode::SUCCESS;
    for (number, result) in (1..).zip(results) {
        let (text, json) = match result {
            Ok(Shown { winner, moves, position }) => {
                let how = if moves.is_empty() { "against any move".into() } else { moves.join(" ") };
                let mut text = format!("valid  {winner} wins: {how}");
                let mut json = json!({"valid": true, "winner": winner, "moves": moves});
                if let Some(position) = position {
                    let (game, size) = (Game::FiveInARow(position.rule()).name(), position.size());
                    text += &format!("  ({game} {size}x{size}; {position})");
                    (json["game"], json["size"]) = (game.into(), size.into());
                    json["position"] = position.to_string().into();
                }
                (text, json)
            }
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

fn check(verifier: &Verifier, proof: &Proof, shows_position: bool) -> Result<Shown> {
    verifier.verify(proof)?;
    let moves = proof.first_moves().iter().map(ToString::to_string).collect();
    Ok(Shown { winner: proof.attacker(), moves, position: shows_position.then(|| proof.position.clone()) })
}
