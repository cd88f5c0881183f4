//! `monoku review`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, all_cores, parse_color};
use super::output::{self, Output};
use super::records::RecordOptions;
use super::resume::Journal;
use super::stderr;
use crate::base::Color;
use crate::engine::{Engine, Pool};
use crate::record::{self, Format, Hints, Record, Writer, sgf};
use crate::renju::OpeningRule;
use crate::study::{
    self, Collection, Commentary, Origin, PlayerSummary, Review, ReviewOptions, Summary, html_page,
    page_data, summary_csv, summary_table,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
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
    /// Only for --summary
    Csv,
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
    /// Write to this file; after an interrupt, the same command resumes [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Give only a row for each player: games, loss and mistakes, in all and by phase
    #[arg(long)]
    summary: bool,
    /// Judge the opening under this rule, in games whose record names none
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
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
        let chosen = self.to.or(self.json.then_some(Form::Json));
        let written: &[&str] =
            if self.summary { &["txt", "json", "csv"] } else { &["txt", "json", "sgf", "lib", "html"] };
        match output::choose_form(chosen, self.out.as_deref(), written)?.unwrap_or(Form::Table) {
            Form::Csv if !self.summary => Err(UsageError("CSV is written only with --summary".into())),
            Form::Sgf | Form::Lib | Form::Html if self.summary => {
                Err(UsageError("a summary is written as a table, JSON or CSV".into()))
            }
            form => Ok(form),
        }
    }

    fn options(&self) -> ReviewOptions {
        let &Args { exact, skip, view, opening_rule, .. } = self;
        ReviewOptions { limits: self.limits.limits(), exact, skip, view, opening_rule }
    }

    /// Under a limit on depth or nodes each game gets one thread, so that its review is the same in every run.
    fn pool(&self, games: usize) -> Result<Pool> {
        let settings = self.engine.settings(all_cores());
        let assets =
            if self.engine.book.is_some() { self.engine.assets()? } else { self.engine.weights()? };
        let engines = settings.threads.min(games).max(1);
        let is_counted = self.limits.limits().has_depth_or_nodes();
        Ok(Pool::new(
            engines,
            if is_counted { self.engine.one_thread() } else { settings.divided(engines) },
            &assets,
        ))
    }
}

/// One game's part of the output, in a shape that an interrupted job can keep.
#[derive(Serialize, Deserialize)]
enum Part {
    Table(String),
    Json(Value),
    /// The annotated game.
    Sgf(String),
    Page(Value),
    Rows(Vec<PlayerSummary>),
}

impl Part {
    /// None if an interrupt has left nothing worth showing.
    fn of(review: &Review, args: &Args, form: Form) -> Option<Part> {
        if review.is_interrupted && (args.summary || review.moves.is_empty()) {
            return None;
        }
        let commentary = Commentary { review, view: args.view };
        Some(match form {
            _ if args.summary => Part::Rows(study::summarize([&commentary.report()])),
            Form::Table | Form::Csv => Part::Table(commentary.table()),
            Form::Json => Part::Json(json!(commentary.report())),
            Form::Sgf | Form::Lib => Part::Sgf(sgf::write(&commentary.annotated())),
            Form::Html => Part::Page(page_data(review, args.view)),
        })
    }
}

/// Writes reviews in one form, as they come.
struct Printer {
    output: Output,
    form: Form,
    /// These three are written at the end.
    library: Writer,
    page: Collection,
    summary: Summary,
    printed: usize,
}

impl Printer {
    fn new(output: Output, form: Form, page: Collection) -> Printer {
        Printer {
            output,
            form,
            library: Writer::new(Format::Lib),
            page,
            summary: Summary::default(),
            printed: 0,
        }
    }

    fn print(&mut self, origin: Origin, part: Part) -> Result<()> {
        match part {
            Part::Table(table) => {
                let gap = if self.printed == 0 { "" } else { "\n" };
                self.output.write(format!("{gap}{table}\n"))?;
            }
            Part::Json(report) => self.output.write(format!("{report}\n"))?,
            Part::Sgf(text) if self.form == Form::Lib => {
                for game in record::read(text.as_bytes(), &Hints::default()) {
                    self.library.add(&game?)?;
                }
            }
            Part::Sgf(text) => self.output.write(text)?,
            Part::Page(data) => {
                self.page.games.push((origin, data));
                self.page.unreviewed -= 1;
            }
            Part::Rows(rows) => rows.into_iter().for_each(|row| self.summary.add(row)),
        }
        self.printed += 1;
        Ok(self.output.flush()?)
    }

    fn finish(mut self) -> Result<Output> {
        for warning in self.library.warnings() {
            stderr::warn(warning);
        }
        let rows = self.summary.rows();
        match self.form {
            _ if self.printed == 0 => {}
            Form::Table => self.output.write(summary_table(&rows))?,
            Form::Json => {
                self.output.write(String::from_iter(rows.iter().map(|row| format!("{}\n", json!(row)))))?
            }
            Form::Csv => self.output.write(summary_csv(&rows))?,
            Form::Sgf => {}
            Form::Lib => self.output.write(self.library.finish())?,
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
    let mut trial = Writer::new(if form == Form::Lib { Format::Lib } else { Format::Sgf });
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
            if matches!(form, Form::Lib | Form::Sgf)
                && let Err(cause) = trial.add(&record)
            {
                return Ok(Err(cause));
            }
            readable.push((Origin { file, number }, record));
            Ok(Ok(()))
        })?;
    }
    if form == Form::Sgf {
        trial.warnings().into_iter().for_each(stderr::warn);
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
    let (options, mut pool) = (args.options(), args.pool(games.len())?);

    let _reviewing = interrupt.postpone_exit();
    let question = format!("{form:?} {} {options:?} {}", args.summary, args.engine.fingerprint());
    let journal = Journal::open(args.out.as_deref(), games.len(), question)?;
    let mut printer = Printer::new(output, form, page);
    let moves_of = |game: &Record| options.plies(game).len() as u64;
    let moves = games.iter().map(|(_, game)| moves_of(game)).sum();
    let bar = stderr::progress_bar(Some(moves), "{bar:24} {pos}/{len} moves  {eta} left");
    let part_of = |engine: &mut Engine, game: Record| -> Result<Option<Part>> {
        if let Some(part) = journal.recall(&game) {
            bar.inc(moves_of(&game));
            bar.reset_eta();
            return Ok(Some(part));
        }
        let stop = interrupt.stop_signal();
        let review = study::review(engine, game, &options, form == Form::Html, &stop, || bar.inc(1))?;
        let part = Part::of(&review, args, form);
        if let Some(part) = part.as_ref().filter(|_| !review.is_interrupted) {
            journal.note(&review.record, part)?;
        }
        Ok(part)
    };
    pool.run(
        games.into_iter().take_while(|_| !interrupt.is_raised()),
        |engine, (origin, game)| (origin, part_of(engine, game)),
        |(origin, part)| match part? {
            Some(part) => bar.suspend(|| printer.print(origin, part)),
            None => Ok(()),
        },
    )?;
    drop(bar);
    let exit_code = printer.finish()?.finish(&args.records, exit_code)?;
    journal.close(interrupt.is_raised())?;
    Ok(exit_code)
}
