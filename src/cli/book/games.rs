//! `monoku book games`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::{FilterOptions, ReadOption};
use crate::cli::batch::{parse_position, rejoined};
use crate::cli::error::UsageError;
use crate::cli::options::GameOptions;
use crate::cli::output::Output;
use crate::cli::render::spaced;
use crate::cli::stderr;
use crate::record::{Format, Record, Writer};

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
    /// The format to write [default: by the extension of --out, otherwise a line for each game]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn summary(record: &Record) -> String {
    let [black, white] = &record.tags.players;
    let moves = spaced(&record.moves());
    let cells = [&record.tags.date, black, white, &record.result_text(), &record.tags.event, &moves];
    cells.map(|cell| cell.replace(char::is_control, " ")).join("\t") + "\n"
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.book.refuse_as_output(args.out.as_deref())?;
    let book = args.book.open(Some(crate::game::Game::Othello))?;
    let implied = book.only_variant().with_context(|| args.book.context())?;
    let position = match &rejoined(&args.position)[..] {
        [] => None,
        [text] => Some(
            parse_position(&args.game, implied.map(|variant| variant.game()), text).context("position")?,
        ),
        _ => return Err(UsageError("give one position, in quotes if it has spaces".into()).into()),
    };
    let format =
        args.to.or(args.json.then_some(Format::Json)).or(args.out.as_deref().and_then(Format::of_path));
    let mut writer = format.map(Writer::new);
    let mut output = Output::new(args.out.as_deref())?;
    let filter = args.filter.filter();
    let mut exit_code = ExitCode::SUCCESS;
    for game in book.games(position.as_ref(), &filter).with_context(|| args.book.context())? {
        let game = game.with_context(|| args.book.context())?;
        match writer.as_mut().map(|writer| writer.add(&game)) {
            None => output.write(summary(&game))?,
            Some(Ok(bytes)) => output.write(bytes)?,
            Some(Err(cause)) => {
                stderr::complain(cause);
                exit_code = ExitCode::FAILURE;
            }
        }
    }
    if let Some(writer) = writer {
        writer.warnings().iter().for_each(stderr::warn);
        output.write(writer.finish())?;
    }
    output.finish_reading(&[], false, exit_code)
}
