//! Writing the games or the lines that a book gives.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use indicatif::ProgressBar;

use super::options::ReadOption;
use crate::base::spaced;
use crate::cli::output::Output;
use crate::cli::stderr;
use crate::record::{Format, Record, Writer};

#[derive(clap::Args)]
pub struct ListingOptions {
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

pub struct Listing {
    /// None for a row of facts for each game.
    writer: Option<Writer>,
    output: Output,
    bar: ProgressBar,
    has_faults: bool,
}

fn row(record: &Record) -> String {
    let [black, white] = &record.tags.players;
    let moves = spaced(&record.moves());
    let cells = [&record.tags.date, black, white, &record.result_text(), &record.tags.event, &moves];
    cells.map(|cell| cell.replace(char::is_control, " ")).join("\t") + "\n"
}

impl Listing {
    /// The `usual` format is for when the options name none.
    pub fn new(options: &ListingOptions, book: &ReadOption, usual: Option<Format>) -> Result<Listing> {
        let out = options.out.as_deref();
        book.refuse_as_output(out)?;
        let format = options.to.or(options.json.then_some(Format::Json)).or(out.and_then(Format::of_path));
        // On a terminal the lines themselves show the progress.
        let bar =
            if out.is_some() { stderr::progress_bar(None, "{pos} written") } else { ProgressBar::hidden() };
        Ok(Listing {
            writer: format.or(usual).map(Writer::new),
            output: Output::new(out)?,
            bar,
            has_faults: false,
        })
    }

    pub fn add(&mut self, game: &Record) -> Result<()> {
        self.bar.inc(1);
        match self.writer.as_mut().map(|writer| writer.add(game)) {
            None => self.output.write(row(game)),
            Some(Ok(bytes)) => self.output.write(bytes),
            Some(Err(cause)) => {
                stderr::complain(cause);
                self.has_faults = true;
                Ok(())
            }
        }
    }

    pub fn finish(mut self, inputs: &[PathBuf], exit_code: ExitCode) -> Result<ExitCode> {
        drop(self.bar);
        if let Some(writer) = self.writer {
            writer.warnings().iter().for_each(stderr::warn);
            self.output.write(writer.finish())?;
        }
        self.output.finish_reading(inputs, false, if self.has_faults { ExitCode::FAILURE } else { exit_code })
    }
}
