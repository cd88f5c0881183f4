//! `monoku book games`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::listing::{Listing, ListingOptions};
use super::options::{FilterOptions, ReadOption};
use crate::cli::batch::{parse_position, rejoined};
use crate::cli::error::UsageError;
use crate::cli::options::GameOptions;
use crate::cli::stderr;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: ReadOption,
    /// The position that they reach, by any move order and in any orientation [default: all games]
    #[arg(value_name = "POSITION", num_args = 0..=2)]
    position: Vec<String>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    listing: ListingOptions,
}

/// Such as `12 games: black won 50%, 8% were drawn, white won 42%`, of those that have a result.
fn totals(games: u64, [black, draws, white]: [u64; 3]) -> String {
    let percent = |count: u64| format!("{:.0}%", 100.0 * count as f64 / (black + draws + white) as f64);
    match black + draws + white {
        0 => format!("{games} games"),
        _ => format!(
            "{games} games: black won {}, {} were drawn, white won {}",
            percent(black),
            percent(draws),
            percent(white)
        ),
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let book = args.book.open(Some(crate::game::Game::Othello))?;
    let implied = book.only_variant().with_context(|| args.book.context())?;
    let position = match &rejoined(&args.position)[..] {
        [] => None,
        [text] => Some(
            parse_position(&args.game, implied.map(|variant| variant.game()), text).context("position")?,
        ),
        _ => return Err(UsageError("give one position, in quotes if it has spaces".into()).into()),
    };
    let mut listing = Listing::new(&args.listing, &args.book, None)?;
    let (mut games, mut results) = (0, [0; 3]);
    for game in book.games(position.as_ref(), &args.filter.filter()).with_context(|| args.book.context())? {
        let game = game.with_context(|| args.book.context())?;
        listing.add(&game)?;
        games += 1;
        if let Some(ending) = game.ending() {
            results[ending.winner.map_or(1, |winner| 2 * winner.index())] += 1;
        }
    }
    let exit_code = listing.finish(&[], ExitCode::SUCCESS)?;
    stderr::note(totals(games, results));
    Ok(exit_code)
}
