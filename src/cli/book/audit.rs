//! `monoku book audit`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::options::{ReadOption, read_lines_for};
use crate::base::spaced;
use crate::book::{Audit, Auditor, BookSource, Claim, ClaimVerdict};
use crate::cli::options::{EngineOptions, LimitOptions, all_cores};
use crate::cli::output::Output;
use crate::cli::records::RecordOptions;
use crate::cli::resume::Journal;
use crate::cli::stderr;
use crate::engine::{Engine, Pool};

#[derive(clap::Args)]
#[command(mut_arg("book", |book| book.required(true).help("The book's file. It is not changed")))]
#[command(mut_arg("inputs", |inputs| inputs.value_name("POSITION").help("The branches to test [default: the whole book]")))]
pub struct Args {
    #[command(flatten)]
    records: RecordOptions,
    /// Print one JSON object for each claim
    #[arg(long)]
    json: bool,
    /// Write to this file; after an interrupt, the same command resumes [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

fn text(Audit { position, claim, verdict, pv, unanswered, .. }: &Audit) -> String {
    let verdict = match verdict {
        ClaimVerdict::Proven => "proven",
        ClaimVerdict::Refuted => "refuted",
        ClaimVerdict::Open => "open",
    };
    let mut text = format!("{verdict:<8} {claim:>6}  {position}");
    for (name, moves) in [("by", pv), ("unanswered", unanswered)] {
        if !moves.is_empty() {
            text += &format!("  ({name}: {})", spaced(moves));
        }
    }
    text
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let source = ReadOption::of(args.engine.book.clone().unwrap_or(BookSource::None));
    source.refuse_as_output(args.out.as_deref())?;
    let (lines, exit_code) = match args.records.is_unspecified() {
        true => (Vec::new(), ExitCode::SUCCESS),
        false => read_lines_for(&source, &args.records)?,
    };
    if lines.is_empty() && !args.records.is_unspecified() {
        return Ok(exit_code);
    }
    let book = source.open(lines.first().map(|line| line.variant().game()).or(args.records.game.game))?;
    let (mut output, interrupt) = Output::keeping_partial_work(args.out.as_deref())?;
    let spinner = stderr::spinner("finding the claims");
    let claims = book.claims(&lines).with_context(|| source.context())?;
    drop(spinner);

    let limits = args.limits.limits();
    let engines = args.engine.settings(all_cores()).threads.min(claims.len());
    let mut pool = Pool::new(engines, args.engine.one_thread(), &args.engine.weights()?);
    let question = format!("{} {limits:?} {}", args.json, args.engine.fingerprint());
    let journal = Journal::open(args.out.as_deref(), claims.len(), question)?;
    let _searching = interrupt.postpone_exit();
    let bar = stderr::progress_bar(Some(claims.len() as u64), "{bar:24} {pos}/{len} claims  {eta} left");
    let (mut auditor, mut all) = (Auditor::new(limits), Vec::new());
    for stage in claims.chunk_by(|one, other| one.stage() == other.stage()) {
        // None if it was interrupted.
        let test = |engine: &mut Engine, claim: &Claim| -> Result<Option<(ClaimVerdict, String)>> {
            if let Some(result) = journal.recall(&claim.line) {
                return Ok(Some(result));
            }
            let audit = auditor.test(engine, claim, &interrupt.stop_signal())?;
            if interrupt.is_raised() {
                return Ok(None);
            }
            let result =
                (audit.verdict, if args.json { serde_json::to_string(&audit)? } else { text(&audit) });
            journal.note(&claim.line, &result)?;
            Ok(Some(result))
        };
        let mut verdicts = Vec::new();
        pool.run(stage.iter().take_while(|_| !interrupt.is_raised()), test, |result| -> Result<()> {
            let Some((verdict, line)) = result? else { return Ok(()) };
            verdicts.push(verdict);
            bar.inc(1);
            bar.suspend(|| output.write(line + "\n").and_then(|()| Ok(output.flush()?)))
        })?;
        stage.iter().zip(&verdicts).for_each(|(claim, &verdict)| auditor.note(claim, verdict));
        all.extend(verdicts);
    }
    drop(bar);
    let count = |wanted| all.iter().filter(|&&verdict| verdict == wanted).count();
    let [proven, refuted, open] =
        [ClaimVerdict::Proven, ClaimVerdict::Refuted, ClaimVerdict::Open].map(count);
    stderr::note(format_args!("claims: {proven} proven, {refuted} refuted, {open} open"));
    let exit_code = output.finish(&args.records, exit_code)?;
    journal.close(interrupt.is_raised())?;
    Ok(if refuted > 0 { interrupt.exit_code(ExitCode::FAILURE) } else { exit_code })
}
