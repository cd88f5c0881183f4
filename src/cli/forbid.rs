//! `monoku forbid`.

use std::process::ExitCode;

use serde_json::json;

use super::batch::{Answer, Batch};
use super::error::UsageError;
use crate::game::{Fouls, Game};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.batch.run(Some(Game::RENJU), |position, _| {
        let answer = Fouls::of(position).map_err(|error| UsageError(error.to_string()))?;
        let texts: Vec<_> =
            answer.fouls.iter().map(|foul| format!("{} {}", foul.point, foul.reason.name())).collect();
        Ok(Answer {
            text: if texts.is_empty() { "none".into() } else { texts.join(", ") },
            json: json!(answer),
        })
    })
}
