//! `monoku solve`.

use std::process::ExitCode;

use super::UsageError;
use super::batch::Batch;
use super::options::{EngineOptions, LimitOptions};
use super::render::{self, Ticker};
use crate::base::ParseError;
use crate::game::{Game, Position};
use crate::othello::Goal;
use crate::search::{Query, StopSignal};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    /// A win by continuous fours
    Vcf,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Othello: solve every move
    #[arg(long, conflicts_with = "mode")]
    all: bool,
    /// Othello: prove only win, draw or loss
    #[arg(long, conflicts_with = "mode")]
    wld: bool,
    /// Five in a row: the kind of win to look for
    #[arg(long)]
    mode: Option<Mode>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    fn mismatch(&self, game: Game) -> Option<&'static str> {
        match (game, self.mode) {
            (Game::Othello, Some(_)) => Some("--mode is for five in a row, not Othello"),
            (Game::FiveInARow(_), None) => Some("five in a row is solved with --mode vcf"),
            _ => None,
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(mismatch) = args.batch.game.game.and_then(|game| args.mismatch(game)) {
        return Err(UsageError(mismatch.into()).into());
    }
    let mut engine = args.engine.engine_on_all_cores()?;
    let query =
        Query { lines: if args.all { usize::MAX } else { 1 }, ..Query::analysis(args.limits.limits()) };
    let goal = if args.wld { Goal::Outcome } else { Goal::Exact };
    let never = StopSignal::default();
    args.batch.run(args.mode.map(|_| Game::RENJU), |position| {
        if let Some(mismatch) = args.mismatch(position.variant().game()) {
            return Err(ParseError::new(1, mismatch).into());
        }
        Ok(match position {
            Position::Othello(position) => {
                let mut ticker = Ticker::new();
                let report = engine
                    .search_othello(position, &query, goal, &never, &mut |report| ticker.show(report))?;
                render::report(&report, args.all)
            }
            Position::FiveInARow(position) => {
                render::solution(&engine.solve_vcf(position, query.limits, &never)?)
            }
        })
    })
}
