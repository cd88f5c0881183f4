//! `monoku samples`.

use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::output::check_writable;
use crate::cpu::Backend;
use crate::train::Renju;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a file's positions and labels to stdout, in binary
    #[command(after_help = "Example:\n  monoku samples planes run/round-01/00001.samples >planes.bin")]
    Planes {
        /// Five-in-a-row samples from `monoku train`
        file: PathBuf,
    },
    /// Write positions to stdout, read a teacher's answers from stdin, and save them as samples
    #[command(after_help = "Example:\n  monoku samples relabel 00001.samples --out labelled/00001.samples")]
    Relabel {
        /// Five-in-a-row samples from `monoku train`
        file: PathBuf,
        /// The new samples
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// The share of the open positions from which a random walk starts
        #[arg(long, value_name = "PERCENT", default_value_t = 50, value_parser = clap::value_parser!(u8).range(..=100))]
        walks: u8,
        /// Fixes the walks
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
    },
}

pub fn run(command: &Command) -> Result<ExitCode> {
    const BUFFER_BYTES: usize = 1 << 20;
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let trainer = Renju(Backend::detect());
    match command {
        Command::Planes { file } => trainer.write_planes(file, &mut output)?,
        Command::Relabel { file, out, walks, seed } => {
            check_writable(out)?;
            trainer.relabel([file, out], (*walks).into(), *seed, &mut output, &mut io::stdin().lock())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
