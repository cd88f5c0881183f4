//! `monoku book add`.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::{WriteOption, cannot_use, inputs_for, open_for_writing};
use crate::base::printable;
use crate::book::{Changes, InputKind};
use crate::cli::interrupt::Interrupt;
use crate::cli::records::{Input, RecordOptions, complain_on_stderr};
use crate::cli::stderr;
use crate::sys::is_same_file;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: WriteOption,
    #[command(flatten)]
    records: RecordOptions,
    /// Print the counts as a JSON object
    #[arg(long)]
    json: bool,
}

/// What cannot be opened, or read twice, is left to the readers of records.
fn kind_of(input: &Input) -> InputKind {
    let path = input.path().unwrap_or(Path::new(""));
    let head = if input.is_stdin() {
        io::stdin().lock().fill_buf().map(<[u8]>::to_vec)
    } else if path.is_file() {
        File::open(path).and_then(|file| BufReader::new(file).fill_buf().map(<[u8]>::to_vec))
    } else {
        return InputKind::Records { is_library: false };
    };
    head.map_or(InputKind::Records { is_library: false }, |head| InputKind::of(&head, path))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let path = &args.book.book;
    let mut inputs = inputs_for(path, &args.records)?;
    inputs.retain(|input| !input.path().is_some_and(|input| is_same_file(input, path)));
    let kinds: Vec<InputKind> = inputs.iter().map(kind_of).collect();
    let book = open_for_writing(path)?;
    // It is all one edit, so an interrupt adds nothing and the command can be given again.
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let bar = stderr::progress_bar(None, "{pos} games  {wide_msg}");
    let mut edit = book.edit().with_context(|| cannot_use(path))?;
    let mut exit_code = ExitCode::SUCCESS;
    for (input, kind) in inputs.iter().zip(kinds) {
        edit.begin_file().with_context(|| cannot_use(path))?;
        match kind {
            InputKind::Records { is_library } => {
                let read = args.records.each_in(input, complain_on_stderr, |record| {
                    interrupt.check()?;
                    bar.inc(1);
                    edit.add_record(&record, is_library).with_context(|| cannot_use(path))?;
                    Ok(Ok::<(), Infallible>(()))
                })?;
                exit_code = if read == ExitCode::SUCCESS { exit_code } else { read };
            }
            InputKind::Book(format) => {
                let name = input.path().unwrap_or(Path::new("stdin")).display();
                bar.set_message(format!("reading {}", printable(&name.to_string())));
                match edit.add_file(input.path(), format) {
                    Ok(0) => {}
                    Ok(count) => stderr::warn(format_args!(
                        "{name}: {count} records with a pass or an unknown board are left out"
                    )),
                    Err(error) if edit.is_undone() => return Err(error).with_context(|| cannot_use(path)),
                    Err(error) => {
                        bar.suspend(|| stderr::complain(format_args!("{name}: {error}")));
                        exit_code = ExitCode::FAILURE;
                    }
                }
            }
        }
    }
    interrupt.check()?;
    bar.set_message("sorting, and backing up the scores");
    let counts @ Changes { games, changes } = edit.commit().with_context(|| cannot_use(path))?;
    drop(bar);
    let line = match args.json {
        true => serde_json::to_string(&counts)?,
        false => format!("{games} new games, {changes} changes to positions"),
    };
    writeln!(io::stdout(), "{line}")?;
    Ok(exit_code)
}
