//! The groups of options that several subcommands share.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, RangedU64ValueParser, TypedValueParser};

use super::error::UsageError;
use crate::base::{Color, ParseError};
use crate::book::{Book, BookSource};
use crate::cpu::Backend;
use crate::engine::{Assets, Engine, MAX_HASH_MEGABYTES, MAX_THREADS, Settings};
use crate::game::{Blocks, BoardError, BoardOptions, Game, Position, PositionError, Variant};
use crate::record::Hints;
use crate::search::{Budget, Limits};

/// Far more than any network takes. The rest of a longer file, which may never end, is not read.
const MAX_WEIGHTS_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct GameOptions {
    /// othello, renju, freestyle, standard, caro or caro-exact; may be left out where the input tells
    #[arg(long)]
    pub game: Option<Game>,
    /// Board size [default: 8 for Othello, otherwise 15]
    #[arg(long, value_name = "N")]
    pub size: Option<u32>,
    /// Othello: squares to block, such as a1,c7; or `random` for four or five outside the central 4x4
    #[arg(long, value_name = "SQUARES")]
    blocked: Option<Blocks>,
    /// Fixes every random choice, such as blocks and openings [default: 1 where results should repeat]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl GameOptions {
    pub fn blocks(&self) -> Option<Blocks> {
        self.blocked.clone().map(|blocks| blocks.seeded(self.seed))
    }

    pub fn hints(&self) -> Hints {
        Hints { game: self.game, size: self.size, blocks: self.blocks(), ..Hints::default() }
    }

    pub fn board(&self) -> BoardOptions {
        BoardOptions { game: self.game, size: self.size, blocks: self.blocks() }
    }

    /// The variant for `--game`, or else for `implied`, if there is either.
    pub fn variant(&self, implied: Option<Game>) -> Result<Option<Variant>, UsageError> {
        Ok(self.board().variant(implied)?)
    }

    /// Reads a position of `--game`, or else of the `implied` game, or else of the one that the text tells.
    pub fn parse(&self, implied: Option<Game>, text: &str) -> Result<Position, ParseError> {
        self.board().parse(implied, text).map_err(|error| {
            let cause = match error {
                PositionError::Text(error) => return error,
                PositionError::UnknownGame => format!("{error}; name it with --game"),
                PositionError::OtherSize => "these cells are not the board that --size gives".into(),
                PositionError::OtherBlocks => "these cells are not the board that --blocked gives".into(),
                PositionError::Board(error) => error.to_string(),
            };
            ParseError::new(1, cause)
        })
    }
}

impl From<BoardError> for UsageError {
    fn from(error: BoardError) -> UsageError {
        let flag = if matches!(error, BoardError::Size(_)) { "--size" } else { "--blocked" };
        UsageError(format!("invalid {flag}: {error}"))
    }
}

#[derive(clap::Args)]
pub struct EngineOptions {
    /// Search threads [default: one for a protocol or bench, otherwise all cores]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_THREADS))]
    threads: Option<usize>,
    /// Size of the transposition table in megabytes, for each search that runs at one time [default: 32 for each of its threads, from 64 to 2048]
    #[arg(long, value_name = "MB", value_parser = up_to(MAX_HASH_MEGABYTES))]
    pub hash: Option<usize>,
    /// Use the portable kernels even where the processor has faster ones
    #[arg(long)]
    portable: bool,
    /// Weights from `monoku train`, in place of the built-in ones; give it once for each game and board
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
    /// A book's file, built-in or none [default: built-in for playing and for openings, otherwise none]
    #[arg(long, value_name = "FILE", value_parser = parse_book())]
    pub book: Option<BookSource>,
}

pub fn parse_book() -> impl TypedValueParser<Value = BookSource> {
    PathBufValueParser::new().map(|path| match path.to_str() {
        Some("none") => BookSource::None,
        Some("built-in") => BookSource::BuiltIn,
        _ => BookSource::File(path),
    })
}

impl EngineOptions {
    pub fn settings(&self, default_threads: usize) -> Settings {
        self.settings_for(self.threads.unwrap_or(default_threads))
    }

    /// For each of several engines side by side. Its table is that of `--threads 1`, and so are its answers.
    pub fn one_thread(&self) -> Settings {
        self.settings_for(1)
    }

    fn settings_for(&self, threads: usize) -> Settings {
        let backend = if self.portable { Backend::PORTABLE } else { Backend::detect() };
        Settings { backend, ..Settings::new(threads, self.hash) }
    }

    /// With the built-in book unless another is given. A file that is no book is refused now, not in a game.
    pub fn assets(&self) -> Result<Assets> {
        if let Some(BookSource::File(path)) = &self.book {
            Book::open(path).with_context(|| format!("cannot use {}", path.display()))?;
        }
        let mut assets = self.weights()?;
        assets.book = Some(Arc::new(self.book.clone().unwrap_or(BookSource::BuiltIn)));
        Ok(assets)
    }

    /// With no book.
    pub fn weights(&self) -> Result<Assets> {
        let mut assets = Assets::default();
        for path in &self.weights {
            let mut bytes = Vec::new();
            let context = || format!("cannot use {}", path.display());
            File::open(path)
                .and_then(|file| file.take(MAX_WEIGHTS_BYTES).read_to_end(&mut bytes))
                .with_context(context)?;
            assets.load(&bytes).with_context(context)?;
        }
        Ok(assets)
    }

    /// A text that changes with the options that shape an answer, and with the files that they name.
    pub fn fingerprint(&self) -> String {
        let book = if let Some(BookSource::File(path)) = &self.book { Some(path) } else { None };
        let stamp = |path: &PathBuf| path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        let files = Vec::from_iter(self.weights.iter().chain(book).map(stamp));
        format!("{:?} {:?} {:?} {files:?}", self.hash, self.book, self.weights)
    }

    pub fn engine_on_all_cores(&self) -> Result<Engine> {
        Ok(Engine::new(self.settings(all_cores()), self.assets()?))
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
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
        Limits { time: self.time.map(Budget::fixed), depth: self.depth, nodes: self.nodes, confidence: None }
    }
}

pub fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

pub fn parse_color(name: &str) -> Result<Color, &'static str> {
    Color::from_name(name).ok_or("expected black or white")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds from 0 up")
}
