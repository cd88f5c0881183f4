//! `monoku book check`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::ReadOption;
use crate::cli::stderr;
use crate::game::Game;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: ReadOption,
    /// Whose built-in book is meant
    #[arg(long)]
    game: Option<Game>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let book = args.book.open(args.game)?;
    let (entries, games) = book.size().with_context(|| args.book.context())?;
    let bar = stderr::progress_bar(Some(entries + games), "{bar:24} {pos}/{len} checked  {eta} left");
    let faults = book.snapshot(|| book.faults(|| bar.inc(1))).with_context(|| args.book.context())?;
    bar.finish_and_clear();
    if !faults.is_empty() {
        faults.iter().for_each(stderr::complain);
        return Ok(ExitCode::FAILURE);
    }
    writeln!(io::stdout(), "sound: {entries} positions with a score or a note, {games} games")?;
    Ok(ExitCode::SUCCESS)
}
