//! `monoku opening`.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::batch::{Answer, Batch, BatchItem};
use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, up_to};
use super::render;
use crate::base::ParseError;
use crate::engine::{
    BestDecision, Engine, Offer, OpeningError, OpeningOptions, OpeningReport, RankedDecision,
};
use crate::game::{OpeningName, OpeningReader, OpeningTextError, Seat};
use crate::renju::{Decision, MAX_OFFERS, OpeningRule};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Advise on the next decision: rif, yamaguchi, soosorv-N, tarannikov, taraguchi-N or swap2
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
    /// After four moves, the best so many fifth moves of which no two are symmetric
    #[arg(long, value_name = "N", value_parser = up_to(MAX_OFFERS))]
    offers: Option<usize>,
    /// Rank so many of the next decisions, or without an opening rule of the next moves
    #[arg(long, value_name = "N", value_parser = up_to(usize::MAX))]
    multipv: Option<usize>,
    /// Rank these decisions or moves, and no others, such as h9,i8 or swap,stay
    #[arg(long, value_name = "DECISIONS", value_parser = parse_decisions)]
    only: Option<Box<[Decision]>>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

fn parse_decisions(text: &str) -> Result<Box<[Decision]>, ParseError> {
    Decision::read_all(text).map(Vec::into)
}

fn text(name: Option<&OpeningName>, report: &OpeningReport) -> String {
    let mut lines = vec![name.map_or("unnamed".into(), OpeningName::to_string)];
    if let Some(Some(BestDecision { player, color, decision, score })) = &report.advice {
        let player = if *player == Seat::First { "first" } else { "second" };
        lines.push(format!("the {player} player, as {color}: {decision}  {score}"));
    }
    let choices = report.choices.as_deref().unwrap_or_default();
    let width = choices.iter().map(|choice| choice.decision.len()).max().unwrap_or(0).max(4);
    for RankedDecision { decision, score, .. } in choices {
        lines.push(format!("{decision:<width$} {}", render::score_text(*score)));
    }
    for Offer { point, score } in &report.offers {
        lines.push(format!("{point:<4} {score:>6}"));
    }
    lines.join("\n")
}

pub fn with_flag(error: OpeningTextError) -> anyhow::Error {
    match error {
        OpeningTextError::Board(error) => UsageError::from(error).into(),
        OpeningTextError::Rule(error) => UsageError(error.to_string()).into(),
        OpeningTextError::Text(error) => error.into(),
        OpeningTextError::Offers(cause) => ParseError::new(1, format!("--offers: {cause}")).into(),
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let reader =
        OpeningReader::new(&args.batch.game.board(), args.opening_rule, args.offers).map_err(with_flag)?;
    let options = OpeningOptions {
        limits: args.limits.limits(),
        offers: args.offers,
        multipv: args.multipv,
        only: args.only.clone().unwrap_or_default().into(),
        seed: args.batch.game.seed,
    };
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let answer = |engine: &mut Engine, item: &BatchItem| {
        let (game, name) = reader.read(item.text).map_err(with_flag)?;
        match engine.report_on_opening(&game, name.clone(), &options, &interrupt.stop_signal()) {
            Ok(report) => Ok(Answer { text: text(name.as_ref(), &report), json: json!(report) }),
            Err(OpeningError::NotFourStones) => {
                Err(ParseError::new(1, "--offers needs a position of four stones").into())
            }
            Err(OpeningError::Only(cause)) => Err(ParseError::new(1, format!("--only: {cause}")).into()),
            Err(error) => Err(error.into()),
        }
    };
    let takes_one_thread = |_: &str| options.limits.has_depth_or_nodes();
    let exit_code = args.batch.search((&args.engine, &interrupt), false, takes_one_thread, answer)?;
    Ok(interrupt.exit_code(exit_code))
}
