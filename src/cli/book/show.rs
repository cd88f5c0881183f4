//! `monoku book show`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::{FilterOptions, ReadOption};
use super::table;
use crate::book::Book;
use crate::cli::batch::{Answer, Batch};
use crate::cli::opening::with_flag;
use crate::game::{GameState, OpeningReader};
use crate::renju::OpeningRule;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: ReadOption,
    /// Show what this rule lets be played: after three stones, each fourth move with its playable fifths
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    batch: Batch,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let file = args.book.path().map(|_| args.book.open(None)).transpose()?;
    let filter = args.filter.filter();
    let answer = |game: GameState| {
        let built_in;
        let book = match &file {
            Some(book) => book,
            None => {
                built_in = args.book.open(Some(game.variant().game()))?;
                &built_in
            }
        };
        let summary = book.summary_of_game(&game, &filter).with_context(|| args.book.context())?;
        Ok(Answer {
            text: table::with_board(game.position(), &summary),
            json: serde_json::to_value(summary)?,
        })
    };
    if args.opening_rule.is_some() {
        let reader =
            OpeningReader::new(&args.batch.game.board(), args.opening_rule, None).map_err(with_flag)?;
        return args.batch.run_on_texts(|item| answer(reader.read(item.text).map_err(with_flag)?.0));
    }
    let implied =
        file.as_ref().map(Book::only_variant).transpose().with_context(|| args.book.context())?.flatten();
    args.batch.run_preferring(implied.map(|variant| variant.game()), |position, _| {
        answer(GameState::new(position.clone()))
    })
}
