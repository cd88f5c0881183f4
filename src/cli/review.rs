//! `monoku review`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;

use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, all_cores, parse_color};
use super::output::{self, Output};
use super::records::RecordOptions;
use super::stderr;
use crate::base::Color;
use crate::engine::Pool;
use crate::record::{Format, Record, Writer};
use crate::study::{self, Collection, Commentary, Origin, Review, ReviewOptions, html_page, page_data};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
    #[value(alias = "txt")]
    Table,
    /// One object for each game
    #[value(alias = "jsonl")]
    Json,
    /// The games with comments and better lines
    Sgf,
    /// Likewise, as one RenLib tree
    Lib,
    /// One page, with an index of the games, and for each a board and a graph
    #[value(alias = "htm")]
    Html,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: RecordOptions,
    /// [default: by the extension of --out, otherwise table]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Leave out the first N moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Othello: solve from so many empty squares, whatever the other limits
    #[arg(long, value_name = "N", default_value_t = ReviewOptions::default().exact)]
    exact: u32,
    /// The side whose scores are given
    #[arg(long, value_name = "COLOR", default_value = "black", value_parser = parse_color)]
    view: Color,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    fn form(&self) -> Result<Form, UsageError> {
        if self.json {
            return Ok(Form::Json);
        }
        if let Some(form) = self.to {
            return Ok(form);
        }
        let Some(path) = &self.out else { return Ok(Form::Table) };
        let extension = output::extension(path).unwrap_or_default();
        if let Ok(form) = Form::from_str(&extension, true) {
            return Ok(form);
        }
        output::check_extension(path, &["txt", "json", "sgf", "lib", "html"])?;
        Ok(Form::Table)
    }
}

/// Writes reviews in one form, as they come.
struct Printer {
    output: Output,
    form: Form,
    view: Color,
    /// For the forms that are records.
    writer: Writer,
    /// HTML is written at the end, as one page.
    page: Collection,
    printed: usize,
}

impl Printer {
    fn new(output: Output, form: Form, view: Color, page: Collection) -> Printer {
        let writer = Writer::new(if form == Form::Lib { Format::Lib } else { Format::Sgf });
        Printer { output, form, view, writer, page, printed: 0 }
    }

    fn print(&mut self, origin: Origin, review: Review) -> Result<()> {
        let commentary = Commentary { review: &review, view: self.view };
        match self.form {
            Form::Table => {
                let gap = if self.printed == 0 { "" } else { "\n" };
                self.output.write(format!("{gap}{}\n", commentary.table()))?;
            }
            Form::Json => self.output.write(format!("{}\n", json!(commentary.report())))?,
            Form::Sgf | Form::Lib => {
                let bytes = self.writer.add(&commentary.annotated()).map_err(anyhow::Error::msg)?;
                self.output.write(bytes)?;
            }
            Form::Html => {
                self.page.games.push((origin, page_data(&review, self.view)));
                self.page.unreviewed -= 1;
            }
        }
        self.printed += 1;
        Ok(self.output.flush()?)
    }

    fn finish(mut self) -> Result<Output> {
        for warning in self.writer.warnings() {
            stderr::warn(warning);
        }
        match self.form {
            _ if self.printed == 0 => {}
            Form::Table | Form::Json => {}
            Form::Sgf | Form::Lib => self.output.write(self.writer.finish())?,
            Form::Html => self.output.write(html_page(self.page))?,
        }
        Ok(self.output)
    }
}

/// What the inputs hold.
struct Games {
    /// Those that can be reviewed in the chosen form.
    readable: Vec<(Origin, Record)>,
    /// The files' names and their faults, with no game yet.
    page: Collection,
    /// What the faults have earned.
    exit_code: ExitCode,
}

fn read_games(args: &Args, form: Form, output: &mut Output, interrupt: &Interrupt) -> Result<Games> {
    let faults_are_objects = form == Form::Json && args.out.is_none();
    let (mut readable, mut page, mut exit_code) = (Vec::new(), Collection::default(), ExitCode::SUCCESS);
    let mut trial_library = Writer::new(Format::Lib);
    let mut fault_objects = Vec::new();
    for (file, input) in (1..).zip(args.records.sources()?) {
        page.files.push(input.short_name());
        let complain = |fault: String| {
            page.faults.push(fault.replacen(input.name(), &input.short_name(), 1));
            exit_code = ExitCode::FAILURE;
            if faults_are_objects {
                fault_objects.push(json!({"error": fault}));
            } else {
                stderr::complain(fault);
            }
            Ok(())
        };
        args.records.each_numbered_in(&input, complain, |number, record| {
            interrupt.check()?;
            // A game that RenLib cannot hold is refused before any time is spent on it.
            if form == Form::Lib
                && let Err(cause) = trial_library.add(&record)
            {
                return Ok(Err(cause));
            }
            readable.push((Origin { file, number }, record));
            Ok(Ok(()))
        })?;
    }
    for object in fault_objects {
        output.write(format!("{object}\n"))?;
    }
    page.unreviewed = readable.len();
    Ok(Games { readable, page, exit_code })
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let form = args.form()?;
    let (mut output, interrupt) = Output::keeping_partial_work(args.out.as_deref())?;
    let Games { readable: games, page, exit_code } = read_games(args, form, &mut output, &interrupt)?;
    let settings = args.engine.settings(all_cores());
    let assets = if args.engine.book.is_some() { args.engine.assets()? } else { args.engine.weights()? };
    let limits = args.limits.limits();
    let options = ReviewOptions { limits, exact: args.exact, skip: args.skip, view: args.view };

    let _reviewing = interrupt.postpone_exit();
    let mut printer = Printer::new(output, form, args.view, page);
    let moves = games.iter().map(|(_, game)| options.plies(game).len() as u64).sum();
    let bar = stderr::progress_bar(Some(moves), "{bar:24} {pos}/{len} moves  {eta} left");
    let mut pool = if limits.has_depth_or_nodes() {
        Pool::new(settings.threads.min(games.len()), args.engine.one_thread(), &assets)
    } else {
        let engines = settings.threads.min(games.len()).max(1);
        Pool::new(engines, settings.divided(engines), &assets)
    };
    pool.run(
        games.into_iter().take_while(|_| !interrupt.is_raised()),
        |engine, (origin, game)| {
            let stop = interrupt.stop_signal();
            (origin, study::review(engine, game, &options, form == Form::Html, &stop, || bar.inc(1)))
        },
        |(origin, review)| match review? {
            review if review.is_interrupted && review.moves.is_empty() => Ok(()),
            review => bar.suspend(|| printer.print(origin, review)),
        },
    )?;
    drop(bar);
    printer.finish()?.finish(&args.records, exit_code)
}
