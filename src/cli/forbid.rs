//! `monoku forbid`.

use std::process::ExitCode;

use serde_json::{Value, json};

use super::batch::{Answer, Batch};
use super::error::UsageError;
use crate::game::{Game, Position};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.batch.run(Some(Game::RENJU), |position, _| {
        let Position::FiveInARow(position) = position else {
            return Err(UsageError("Othello has no fouls".into()).into());
        };
        let fouls = position.fouls();
        let texts: Vec<String> =
            fouls.iter().map(|(point, foul)| format!("{point} {}", foul.name())).collect();
        let objects =
            fouls.iter().map(|(point, foul)| json!({"move": point.to_string(), "reason": foul.name()}));
        Ok(Answer {
            text: if texts.is_empty() { "none".into() } else { texts.join(", ") },
            json: json!({"fouls": objects.collect::<Value>()}),
        })
    })
}
