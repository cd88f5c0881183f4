//! `monoku show`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use super::options::{EngineOptions, LimitOptions};
use super::output::{self, Output};
use super::records::{RecordOptions, complain_on_stderr};
use crate::engine::{Engine, Query};
use crate::record::Record;
use crate::search::StopSignal;
use crate::study::Diagram;

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Form {
    Text,
    Svg,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: RecordOptions,
    /// [default: svg if --out ends so, otherwise text]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Number the moves
    #[arg(long)]
    numbers: bool,
    /// Search, and put the score on each move; in five in a row, on the best 12
    #[arg(long)]
    scores: bool,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    fn form(&self) -> Result<Form> {
        match (self.to, &self.out) {
            (Some(form), _) => Ok(form),
            (None, None) => Ok(Form::Text),
            (None, Some(out)) => {
                output::check_extension(out, &["txt", "svg"])?;
                let is_svg = output::extension(out).as_deref() == Some("svg");
                Ok(if is_svg { Form::Svg } else { Form::Text })
            }
        }
    }

    fn diagram(&self, record: &Record, engine: &mut Engine) -> Result<Diagram> {
        let mut diagram = Diagram::of(record);
        if self.numbers {
            diagram.add_numbers(record);
        }
        if self.scores {
            let position = record.end();
            let goal = Diagram::goal_for_scores(&position);
            let query = Query::new(goal, self.limits.limits().or_time(DEFAULT_TIME));
            let report = engine.search(&position, &query, &StopSignal::default(), &mut |_| {})?;
            diagram.add_scores(&report.lines);
        }
        Ok(diagram)
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let form = args.form()?;
    let mut output = Output::new(args.out.as_deref())?;
    let mut engine = args.engine.engine_on_all_cores()?;
    let mut games = 0;
    let mut show = |record: Record| {
        games += 1;
        let text = match (form, games) {
            (Form::Svg, 1) => args.diagram(&record, &mut engine)?.svg(),
            (Form::Svg, 2) => return Ok(Err("an SVG file holds one diagram; choose the game with --pick")),
            // Once is enough to say so.
            (Form::Svg, _) => return Ok(Ok(())),
            (Form::Text, 1) => args.diagram(&record, &mut engine)?.text(),
            (Form::Text, _) => format!("\n{}", args.diagram(&record, &mut engine)?.text()),
        };
        output.write(text + "\n")?;
        output.flush()?;
        Ok(Ok(()))
    };
    let exit_code = match args.records.game.variant(None)? {
        Some(variant) if args.records.is_unspecified() => {
            let start = Record::at(variant.start());
            show(start).map(|_| ExitCode::SUCCESS)?
        }
        _ => args.records.each(complain_on_stderr, show)?,
    };
    output.finish(&args.records, exit_code)
}
