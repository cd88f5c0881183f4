//! `monoku show`.

use std::convert::Infallible;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use super::options::{EngineOptions, LimitOptions, all_cores};
use super::output::{self, Output};
use super::records::{RecordOptions, complain_on_stderr};
use crate::engine::{Engine, Pool, Query};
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

/// Gives each game one thread, so that its scores are the same at any `--threads`.
fn show_side_by_side(args: &Args, mut output: Output) -> Result<ExitCode> {
    let (threads, assets) = (args.engine.settings(all_cores()).threads, args.engine.assets()?);
    let mut games = Vec::new();
    let exit_code = args.records.each(complain_on_stderr, |record| {
        games.push(record);
        Ok(Ok::<(), Infallible>(()))
    })?;
    let mut pool = Pool::new(threads.min(games.len()), args.engine.one_thread(), &assets);
    let draw = |engine: &mut Engine, (index, record): (usize, Record)| -> Result<String> {
        let gap = if index == 0 { "" } else { "\n" };
        Ok(format!("{gap}{}\n", args.diagram(&record, engine)?.text()))
    };
    pool.run(games.into_iter().enumerate(), draw, |text| -> Result<()> {
        output.write(text?)?;
        Ok(output.flush()?)
    })?;
    output.finish(&args.records, exit_code)
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let form = args.form()?;
    let mut output = Output::new(args.out.as_deref())?;
    let start = args.records.game.variant(None)?.filter(|_| args.records.is_unspecified());
    let scores_repeat = args.scores && args.limits.limits().has_depth_or_nodes();
    if scores_repeat && form == Form::Text && start.is_none() && args.records.is_list() {
        return show_side_by_side(args, output);
    }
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
    let exit_code = match start {
        Some(variant) => show(Record::at(variant.start())).map(|_| ExitCode::SUCCESS)?,
        None => args.records.each(complain_on_stderr, show)?,
    };
    output.finish(&args.records, exit_code)
}
