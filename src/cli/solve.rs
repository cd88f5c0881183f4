//! `monoku solve`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::batch::Batch;
use super::options::{EngineOptions, LimitOptions};
use super::render::{self, Ticker};
use super::{UsageError, verify};
use crate::base::{Move, ParseError, Scanner, replace_file};
use crate::game::{Game, Position};
use crate::othello::Goal;
use crate::record::sgf;
use crate::renju::{Ask, Question};
use crate::search::{Query, StopSignal};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Mode {
    /// A win by continuous fours
    Vcf,
    /// A win by fours, threes, and quiet moves that threaten a VCF
    Vct,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Five in a row")]
struct ProverOptions {
    /// The kind of win to look for [default: vct]
    #[arg(long)]
    mode: Option<Mode>,
    /// Go on until the shortest win is known
    #[arg(long)]
    shortest: bool,
    /// Prove or refute this first move
    #[arg(long = "move", value_name = "MOVE", value_parser = |text: &str| Scanner::new(text).one_move(), conflicts_with_all = ["all", "defend"])]
    first: Option<Move>,
    /// Find the opponent's forced win, and every move that stops it
    #[arg(long, conflicts_with = "all")]
    defend: bool,
    /// Count a move as a threat only if its VCF has at most so many fours [default: any]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threat_depth: Option<u32>,
    /// Write the proof tree of each win to this SGF file
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Othello: solve every move. Five in a row: find every winning move
    #[arg(long)]
    all: bool,
    /// Othello: prove only win, draw or loss
    #[arg(long, conflicts_with = "ProverOptions")]
    wld: bool,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    prover: Option<ProverOptions>,
    /// Check the proof trees in an SGF file by the plain rules; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ProverOptions", "positions", "file", "all", "wld"])]
    verify: Option<PathBuf>,
}

impl Args {
    fn mismatch(&self, game: Game) -> Option<&'static str> {
        match game {
            Game::Othello if self.prover.is_some() => {
                Some("--mode and its options are for five in a row, not Othello")
            }
            Game::FiveInARow(_) if self.wld => Some("--wld is for Othello, not five in a row"),
            _ => None,
        }
    }

    fn question(&self) -> Result<Question, UsageError> {
        let plain = Question { ask: if self.all { Ask::AllMoves } else { Ask::Win }, ..Question::VCT };
        let Some(options) = &self.prover else { return Ok(plain) };
        Ok(Question {
            ask: options.first.map(Ask::Move).unwrap_or(if options.defend {
                Ask::Defences
            } else {
                plain.ask
            }),
            threat_fours: match (options.mode, options.threat_depth) {
                (Some(Mode::Vcf), Some(_)) => {
                    return Err(UsageError("--threat-depth is for --mode vct".into()));
                }
                (Some(Mode::Vcf), None) => Question::VCF.threat_fours,
                (_, depth) => depth.unwrap_or(plain.threat_fours),
            },
            shortest: options.shortest,
            wants_proof: options.proof.is_some(),
        })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(path) = &args.verify {
        return verify::run(path, args.batch.game.game.unwrap_or(Game::RENJU), args.batch.json);
    }
    if let Some(mismatch) = args.batch.game.game.and_then(|game| args.mismatch(game)) {
        return Err(UsageError(mismatch.into()).into());
    }
    let (question, mut engine) = (args.question()?, args.engine.engine_on_all_cores()?);
    let query =
        Query { lines: if args.all { usize::MAX } else { 1 }, ..Query::analysis(args.limits.limits()) };
    let goal = if args.wld { Goal::Outcome } else { Goal::Exact };
    let never = StopSignal::default();
    let mut proofs = Vec::new();
    let exit_code = args.batch.run(args.prover.as_ref().map(|_| Game::RENJU), |position| {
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
                if let Ask::Move(mv) = question.ask {
                    position.after(mv).map_err(|cause| ParseError::illegal(1, mv, cause))?;
                }
                let solution = engine.prove(position, question, query.limits, &never)?;
                proofs.extend(solution.proof.as_ref().map(sgf::proof::write));
                render::solution(&solution, question)
            }
        })
    });
    // Proofs that were found are kept even if the run ends badly.
    match args.prover.as_ref().and_then(|options| options.proof.as_ref()) {
        Some(path) if proofs.is_empty() => {
            render::note(format_args!("no win, so {} was not written", path.display()))
        }
        Some(path) => {
            drop(replace_file(path, proofs).with_context(|| format!("cannot write {}", path.display()))?)
        }
        None => {}
    }
    exit_code
}
