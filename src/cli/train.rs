//! `monoku train`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;
use serde_json::json;

use super::error::UsageError;
use super::options::{all_cores, up_to};
use super::output::{cannot_write, check_writable};
use super::stderr::progress_bar;
use crate::base::Shard;
use crate::cpu::Backend;
use crate::engine::MAX_THREADS;
use crate::game::{Game, Variant};
use crate::othello::Family;
use crate::sys::replace_file;
use crate::train::{
    Error, Folder, Observer, Othello, Renju, Round, RoundError, Run, Start, Trainer, find_samples,
};

#[derive(clap::Args)]
pub struct Args {
    /// othello, or renju for all the five-in-a-row games at once
    #[arg(long)]
    game: Game,
    /// Othello: the size of the board, each of which has weights of its own [default: 8]
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// Othello: train the weights for 8x8 with blocked squares; those for other sizes always know blocks
    #[arg(long)]
    blocked: bool,
    /// The folder of the run; repeat the command to resume it
    #[arg(long, value_name = "FOLDER")]
    dir: PathBuf,
    /// A round, such as games=50000,depth=4,exact=12,epochs=3,window=2; repeat for each
    /// [default: rounds that train good weights from nothing]
    #[arg(long = "round", value_name = "KEY=VALUE,...")]
    rounds: Vec<String>,
    /// Start from this file of weights, or from the built-in ones [default: from nothing]
    #[arg(long, value_name = "WEIGHTS|built-in")]
    from: Option<PathBuf>,
    /// Also fit the samples in this folder of an older run; may be repeated
    #[arg(long, value_name = "FOLDER")]
    samples: Vec<PathBuf>,
    /// Measure every round on the samples in this folder [default: on a part of its own games]
    #[arg(long, value_name = "FOLDER")]
    validation: Option<PathBuf>,
    /// Fixes the games and the fit
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Only play this share of the games of the first unfinished round
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Copy the last round's weights to this file
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    out: Option<PathBuf>,
    /// Threads to use; the weights do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_THREADS))]
    threads: Option<usize>,
    /// Print one JSON object for each round
    #[arg(long)]
    json: bool,
}

impl Observer for ProgressBar {
    fn begin(&self, stage: &str, steps: usize) {
        log::info!("{stage}: {steps} steps");
        self.set_message(stage.to_string());
        self.set_length(steps as u64);
        self.reset();
    }

    fn advance(&self, steps: usize) {
        self.inc(steps as u64);
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or_else(all_cores)).build()?;
    let variant =
        Variant::new(args.game, args.size).map_err(|error| UsageError(format!("invalid --size: {error}")))?;
    let backend = Backend::detect();
    pool.install(|| match variant.geometry().map(|geometry| geometry.family()) {
        Some(Family::Plain) if args.blocked => train(&Othello { family: Family::Blocked, backend }, args),
        Some(family) => train(&Othello { family, backend }, args),
        None if args.blocked || args.size.is_some() => Err(UsageError(
            "--size and --blocked are for Othello; one network serves all five in a row".into(),
        )
        .into()),
        None => train(&Renju(backend), args),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn with_hint(error: Error) -> anyhow::Error {
    match error {
        Error::OtherPlan(_) => anyhow!("{error}; repeat --from, --seed and --round, or choose another --dir"),
        other => other.into(),
    }
}

fn train<T: Trainer>(trainer: &T, args: &Args) -> Result<()> {
    let texts = if args.rounds.is_empty() {
        trainer.rounds().to_vec()
    } else {
        args.rounds.iter().map(String::as_str).collect()
    };
    let rounds: Result<Vec<Round>, RoundError> =
        texts.into_iter().map(|text| Round::parse(text, T::GAME)).collect();
    let rounds = &rounds.map_err(|cause| UsageError(format!("invalid --round: {cause}")))?;
    if let Some(out) = &args.out {
        // The file may be inside the run's folder.
        std::fs::create_dir_all(&args.dir).with_context(|| cannot_write(&args.dir))?;
        check_writable(out)?;
    }
    let bar = progress_bar(Some(0), "{bar:24} {pos}/{len}  {eta} left  {wide_msg}");
    let start = match &args.from {
        None => Start::Nothing,
        Some(path) if path.as_os_str() == "built-in" => Start::BuiltIn,
        Some(path) => Start::File(path.clone()),
    };
    let run = Run {
        folder: Folder(args.dir.clone()),
        seed: args.seed,
        start,
        rounds,
        older_samples: find_samples(&args.samples)?,
        validation_samples: find_samples(args.validation.as_slice())?,
        observer: &bar,
    };
    for number in 1..=rounds.len() {
        let Some(summary) = run.finish_round(trainer, number, args.shard).map_err(with_hint)? else {
            return Ok(());
        };
        let line = if args.json { json!(summary).to_string() } else { summary.to_string() };
        bar.suspend(|| writeln!(io::stdout(), "{line}"))?;
    }
    if let Some(out) = &args.out {
        let last = run.weights_file(rounds.len());
        let bytes = std::fs::read(&last).with_context(|| format!("cannot read {}", last.display()))?;
        replace_file(out, [bytes]).with_context(|| cannot_write(out))?;
    }
    Ok(())
}
