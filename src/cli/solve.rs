//! `monoku solve`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::batch::Batch;
use super::error::UsageError;
use super::interrupt::{Interrupt, lock};
use super::options::{EngineOptions, LimitOptions};
use super::render::{self, Ticker};
use super::{output, stderr, verify};
use crate::base::{Move, ParseError, Scanner, replace_file};
use crate::engine::{Goal, Query};
use crate::game::{Game, Position};
use crate::record::sgf;
use crate::renju::{Ask, Question};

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
        let mut question = Question::VCT;
        if self.all {
            question.ask = Ask::AllMoves;
        }
        let Some(options) = &self.prover else { return Ok(question) };
        if let Some(mv) = options.first {
            question.ask = Ask::Move(mv);
        } else if options.defend {
            question.ask = Ask::Defences;
        }
        question.threat_fours = match (options.mode, options.threat_depth) {
            (Some(Mode::Vcf), Some(_)) => return Err(UsageError("--threat-depth is for --mode vct".into())),
            (Some(Mode::Vcf), None) => Question::VCF.threat_fours,
            (_, depth) => depth.unwrap_or(Question::VCT.threat_fours),
        };
        question.shortest = options.shortest;
        question.wants_proof = options.proof.is_some();
        Ok(question)
    }

    /// An error if the options do not suit this position.
    fn goal(&self, position: &Position, question: Question) -> Result<Goal, ParseError> {
        if let Some(mismatch) = self.mismatch(position.variant().game()) {
            return Err(ParseError::new(1, mismatch));
        }
        if let Ask::Move(mv) = question.ask {
            position.after(mv).map_err(|cause| ParseError::illegal(1, mv, cause))?;
        }
        let lines = if self.all { usize::MAX } else { 1 };
        Ok(match position {
            Position::Othello(_) if self.wld => Goal::Outcome(lines),
            Position::Othello(_) => Goal::Solve(lines),
            Position::FiveInARow(_) => Goal::Prove(question),
        })
    }

    fn proof_file(&self) -> Result<Option<ProofFile>, UsageError> {
        let Some(path) = self.prover.as_ref().and_then(|options| options.proof.clone()) else {
            return Ok(None);
        };
        output::check_extension(&path, &["sgf"])?;
        let is_input = self.batch.file.as_ref().is_some_and(|input| output::is_read_from(input, &path));
        Ok(Some(ProofFile { path, is_input, trees: Vec::new() }))
    }
}

/// The proofs found so far, which are kept however the run ends.
struct ProofFile {
    path: PathBuf,
    is_input: bool,
    trees: Vec<String>,
}

impl ProofFile {
    fn save(self, is_interrupted: bool) -> Result<()> {
        if self.trees.is_empty() {
            stderr::note(format_args!("no win, so {} was not written", self.path.display()));
            return Ok(());
        }
        if self.is_input || is_interrupted {
            output::keep_backup(&self.path)?;
        }
        replace_file(&self.path, self.trees).with_context(|| output::cannot_write(&self.path))?;
        Ok(())
    }
}

/// Only the first call finds anything to save.
fn save_once(shared: &Mutex<Option<ProofFile>>, is_interrupted: bool) -> Result<()> {
    let mut file = lock(shared);
    file.take().map_or(Ok(()), |file| file.save(is_interrupted))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(path) = &args.verify {
        return verify::run(path, args.batch.game.game.unwrap_or(Game::RENJU), args.batch.json);
    }
    if let Some(mismatch) = args.batch.game.game.and_then(|game| args.mismatch(game)) {
        return Err(UsageError(mismatch.into()).into());
    }
    let question = args.question()?;
    let mut engine = args.engine.engine_on_all_cores()?;
    let proofs = Arc::new(Mutex::new(args.proof_file()?));
    let unsaved = proofs.clone();
    let interrupt = Interrupt::catch_or_exit(move || {
        if let Err(error) = save_once(&unsaved, true) {
            stderr::complain(format_args!("{error:#}"));
        }
    })?;

    let implied_game = args.prover.is_some().then_some(Game::RENJU);
    let exit_code = args.batch.run(implied_game, |position| {
        let _searching = interrupt.postpone_exit();
        interrupt.check()?;
        let query = Query::new(args.goal(position, question)?, args.limits.limits());
        let mut ticker = Ticker::new();
        let result =
            engine.search(position, &query, &interrupt.stop_signal(), &mut |report| ticker.show(report))?;
        let Some(solution) = result.solution else { return Ok(render::report(&result.report, args.all)) };
        if let (Some(file), Some(tree)) = (lock(&proofs).as_mut(), &solution.proof) {
            file.trees.push(sgf::proof::write(tree));
        }
        Ok(render::solution(&solution, question))
    });
    save_once(&proofs, interrupt.is_raised())?;
    Ok(interrupt.exit_code(exit_code?))
}
