//! `monoku review`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::options::{EngineOptions, LimitOptions, all_cores};
use super::records::{Output, Records, complain_on_stderr};
use crate::base::Color;
use crate::engine::{Engine, Settings};
use crate::record::{Record, sgf};
use crate::study::{Review, Reviewer, Summary, html_page};

const DEFAULT_TIME: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
    Table,
    /// One object for each game
    Json,
    /// The games with comments and better lines
    Sgf,
    /// One page, with a board and a graph
    Html,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: Records,
    /// [default: by the extension of --out, otherwise table]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Do not judge the first N moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// The side whose scores are given
    #[arg(long, value_name = "COLOR", default_value = "black", value_parser = |name: &str| Color::from_name(name).ok_or("expected black or white"))]
    view: Color,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    fn form(&self) -> Form {
        let by_extension = || Form::from_str(self.out.as_ref()?.extension()?.to_str()?, true).ok();
        self.json.then_some(Form::Json).or(self.to).or_else(by_extension).unwrap_or(Form::Table)
    }

    /// Reviews several games at a time, and hands them to `take` in order.
    fn review_all(
        &self,
        records: &[Record],
        bar: &ProgressBar,
        mut take: impl FnMut(Review) -> Result<()>,
    ) -> Result<()> {
        let (whole, evaluators) = (self.engine.settings(all_cores()), self.engine.evaluators()?);
        let workers = whole.threads.min(records.len());
        let (cursor, limits) = (AtomicUsize::new(0), self.limits.limits().or_time(DEFAULT_TIME));
        std::thread::scope(|scope| {
            let (sender, finished) = channel();
            for _ in 0..workers {
                let settings = Settings {
                    threads: whole.threads / workers,
                    hash_bytes: whole.hash_bytes / workers,
                    ..whole
                };
                let [engine, prover] = [(); 2].map(|()| Engine::new(settings, evaluators.clone()));
                let mut reviewer = Reviewer { engine, prover, limits, skip: self.skip };
                let (sender, cursor) = (sender.clone(), &cursor);
                // A worker ends when nobody listens any more.
                std::thread::Builder::new().spawn_scoped(scope, move || {
                    while let index = cursor.fetch_add(1, Relaxed)
                        && let Some(record) = records.get(index)
                        && sender.send((index, reviewer.review(record.clone(), || bar.inc(1)))).is_ok()
                    {
                    }
                })?;
            }
            drop(sender);
            let (mut early, mut next) = (BTreeMap::new(), 0);
            for (index, review) in finished {
                early.insert(index, review?);
                while let Some(review) = early.remove(&next) {
                    bar.suspend(|| take(review))?;
                    next += 1;
                }
            }
            Ok(())
        })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (form, mut output) = (args.form(), Output::new(args.out.as_deref())?);
    let (mut records, mut faults) = (Vec::new(), Vec::new());
    let complain = |fault| {
        if form == Form::Json && args.out.is_none() {
            faults.push(fault);
            Ok(())
        } else {
            complain_on_stderr(fault)
        }
    };
    let exit_code = args.records.each(complain, |record| {
        records.push(record);
        Ok(Ok::<(), &str>(()))
    })?;
    faults.into_iter().try_for_each(|fault| output.write(format!("{}\n", json!({"error": fault}))))?;

    let judged = |record: &Record| {
        record.moves().into_iter().filter(|&mv| record.variant().is_numbered(mv)).skip(args.skip).count()
    };
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} moves  {eta} left")?;
    let bar = ProgressBar::new(records.iter().map(judged).sum::<usize>() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let (mut pages, mut gap) = (Vec::new(), "");
    args.review_all(&records, &bar, |review| {
        let summary = Summary { review: &review, view: args.view };
        match form {
            Form::Table => {
                output.write(format!("{}{}\n", std::mem::replace(&mut gap, "\n"), summary.table()))?
            }
            Form::Json => output.write(format!("{}\n", summary.json()))?,
            Form::Sgf => output.write(sgf::write(&summary.annotated()))?,
            Form::Html => pages.push(review),
        }
        Ok(output.flush()?)
    })?;
    drop(bar);
    if !pages.is_empty() {
        output.write(html_page(
            &pages.iter().map(|review| Summary { review, view: args.view }).collect::<Vec<_>>(),
        ))?;
    }
    output.finish(&args.records, exit_code)
}
