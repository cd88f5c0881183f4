//! `monoku book add`.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;

use super::shelf::{WriteOption, cannot_use, open_for_writing, progress_bar};
use crate::base::is_same_file;
use crate::book::foreign::{edax, egaroucid};
use crate::book::yixin::{self, Database};
use crate::book::{Book, BookError, Edit, add_proof};
use crate::cli::interrupt::Interrupt;
use crate::cli::records::{Records, complain_on_stderr};
use crate::cli::{output, stderr};
use crate::{record, renju};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    book: WriteOption,
    #[command(flatten)]
    records: Records,
    /// Print the counts as a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Records,
    Library,
    Monoku,
    Edax,
    Egaroucid,
    Yixin,
    Proof,
}

impl Kind {
    /// What cannot be opened, or read twice, is left to the readers of records.
    fn of(path: &Path) -> Kind {
        let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten().map(BufReader::new)
        else {
            return Kind::Records;
        };
        match file.fill_buf().unwrap_or_default() {
            head if Book::recognises(head) => Kind::Monoku,
            head if head.starts_with(b"monoku proof ") => Kind::Proof,
            head if edax::recognises(head) => Kind::Edax,
            head if egaroucid::recognises(head) => Kind::Egaroucid,
            head if yixin::recognises(head) || output::extension(path).as_deref() == Some("db") => {
                Kind::Yixin
            }
            head if record::is_library(head) => Kind::Library,
            _ => Kind::Records,
        }
    }
}

fn add_book(edit: &mut Edit, path: &Path, kind: Kind) -> Result<(), BookError> {
    let source = || File::open(path).map(BufReader::new);
    match kind {
        Kind::Edax => edax::read(source()?, edit),
        Kind::Egaroucid => egaroucid::read(source()?, edit),
        Kind::Proof => {
            let proofs =
                renju::read_proofs(source()?).map_err(|error| BookError::Storage(error.to_string()))?;
            proofs.iter().try_for_each(|proof| add_proof(edit, proof))
        }
        Kind::Yixin => {
            let left_out = Database::read(source()?)?.add_to(edit)?;
            if left_out > 0 {
                stderr::warn(format_args!(
                    "{}: {left_out} records with a pass or an unknown board are left out",
                    path.display()
                ));
            }
            Ok(())
        }
        _ => edit.add_book(&Book::open(path)?),
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let path = &args.book.book;
    let sources = args.records.sources()?;
    let book = open_for_writing(path)?;
    // It is all one edit, so an interrupt adds nothing and the command can be given again.
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let bar = progress_bar(None, "games")?;
    let mut edit = book.edit().with_context(|| cannot_use(path))?;
    let mut exit_code = ExitCode::SUCCESS;
    for source in &sources {
        edit.begin_file().with_context(|| cannot_use(path))?;
        let kind = source.path().map_or(Kind::Records, Kind::of);
        match (source.path(), kind) {
            (Some(input), _) if is_same_file(input, path) => {}
            (None, _) | (_, Kind::Records | Kind::Library) => {
                let read = args.records.each_in(source, complain_on_stderr, |record| {
                    interrupt.check()?;
                    bar.inc(1);
                    edit.add_record(&record, kind == Kind::Library).with_context(|| cannot_use(path))?;
                    Ok(Ok::<(), Infallible>(()))
                })?;
                exit_code = if read == ExitCode::SUCCESS { exit_code } else { read };
            }
            (Some(input), _) => {
                bar.set_message(format!("reading {}", crate::base::printable(&input.to_string_lossy())));
                match edit.attempt(|edit| add_book(edit, input, kind)) {
                    Ok(()) => {}
                    Err(error) if edit.is_undone() => return Err(error).with_context(|| cannot_use(path)),
                    Err(error) => {
                        bar.suspend(|| stderr::complain(format_args!("{}: {error}", input.display())));
                        exit_code = ExitCode::FAILURE;
                    }
                }
            }
        }
    }
    interrupt.check()?;
    bar.set_message("sorting, and backing up the scores");
    let (games, positions) = (edit.new_games, edit.changed_entries);
    edit.commit().with_context(|| cannot_use(path))?;
    drop(bar);
    let line = match args.json {
        true => json!({"games": games, "changes": positions}).to_string(),
        false => format!("{games} new games, {positions} changes to positions"),
    };
    writeln!(io::stdout(), "{line}")?;
    Ok(exit_code)
}
