//! The groups of options that several subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;

use super::UsageError;
use crate::cpu::Backend;
use crate::engine::{Engine, Evaluators, MOST_HASH_MEGABYTES, MOST_THREADS, Settings};
use crate::game::{Game, Variant};
use crate::search::{Budget, Limits};

#[derive(clap::Args)]
pub struct GameOptions {
    /// othello, renju, freestyle, standard, caro or caro-exact; may be left out where the input tells
    #[arg(long)]
    pub game: Option<Game>,
    /// Board size [default: 8 for Othello, otherwise 15]
    #[arg(long, value_name = "N")]
    pub size: Option<u32>,
}

impl GameOptions {
    /// The variant for `--game`, or else for `implied`, if there is either.
    pub fn variant(&self, implied: Option<Game>) -> Result<Option<Variant>, UsageError> {
        let variant = self.game.or(implied).map(|game| Variant::new(game, self.size)).transpose();
        variant.map_err(|error| UsageError(format!("invalid --size: {error}")))
    }
}

#[derive(clap::Args)]
pub struct EngineOptions {
    /// Search threads [default: one for a protocol or bench, otherwise all cores]
    #[arg(long, value_name = "N", value_parser = up_to(MOST_THREADS))]
    threads: Option<usize>,
    /// Size of the transposition table in megabytes
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = up_to(MOST_HASH_MEGABYTES))]
    hash: usize,
    /// Use the portable kernels even where the processor has faster ones
    #[arg(long)]
    portable: bool,
    /// Weights from `monoku train`, in place of the built-in ones; give it once for each game
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
}

impl EngineOptions {
    pub fn settings(&self, default_threads: usize) -> Settings {
        Settings {
            threads: self.threads.unwrap_or(default_threads),
            hash_bytes: self.hash.saturating_mul(1 << 20),
            backend: if self.portable { Backend::PORTABLE } else { Backend::detect() },
        }
    }

    pub fn evaluators(&self) -> Result<Evaluators> {
        let mut evaluators = Evaluators::default();
        for path in &self.weights {
            evaluators.load(path).with_context(|| format!("cannot use {}", path.display()))?;
        }
        Ok(evaluators)
    }

    pub fn engine_on_all_cores(&self) -> Result<Engine> {
        Ok(Engine::new(self.settings(all_cores()), self.evaluators()?))
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
}

#[derive(clap::Args)]
pub struct LimitOptions {
    /// Most seconds for each search; may be fractional
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Most plies for each search
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Most nodes for each search
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl LimitOptions {
    pub fn limits(&self) -> Limits {
        Limits { time: self.time.map(Budget::fixed), depth: self.depth, nodes: self.nodes }
    }
}

pub fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds from 0 up")
}
