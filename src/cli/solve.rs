//! `monoku solve`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::batch::Batch;
use super::check::Expected;
use super::error::UsageError;
use super::full::{self, FullOptions};
use super::interrupt::{Interrupt, lock};
use super::options::{EngineOptions, LimitOptions, all_cores};
use super::proof_file::ProofFile;
use super::watch::WatchOptions;
use super::{render, stderr, verify};
use crate::base::{Move, ParseError, Scanner};
use crate::engine::{Goal, Query};
use crate::game::{Game, Position};
use crate::othello::Selectivity;
use crate::renju::{Ask, Question};
use crate::search::Limits;
use crate::search::threads::Threads;

/// One thread solves such an Othello position in a fraction of a second, and more threads gain little on it.
const QUICK_EMPTIES: u32 = 22;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Mode {
    /// A win by continuous fours
    Vcf,
    /// A win by fours, threes, and quiet moves that threaten a VCF
    Vct,
    /// A win by any moves
    Full,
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
    /// Only a win in at most so many of the attacker's moves, the five included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    within: Option<u32>,
    /// List each move that makes a four, a three or another threat
    #[arg(long, conflicts_with_all = ["mode", "shortest", "within", "first", "defend", "threat_depth", "proof", "all"])]
    threats: bool,
    /// Prove or refute this first move
    #[arg(long = "move", value_name = "MOVE", value_parser = |text: &str| Scanner::new(text).one_move(), conflicts_with_all = ["all", "defend"])]
    first: Option<Move>,
    /// Find the opponent's forced win, and every move that stops it
    #[arg(long, conflicts_with = "all")]
    defend: bool,
    /// Count a move as a threat only if its VCF has at most so many fours [default: any]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threat_depth: Option<u32>,
    /// Write the proof of each win to this file: a tree if it ends in .sgf or .lib; otherwise SGF, or with --mode full the compact format
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Othello")]
#[group(conflicts_with = "ProverOptions")]
struct SolverOptions {
    /// Prove only win, draw or loss
    #[arg(long)]
    wld: bool,
    /// Stop once the solve is this sure: 73, 87, 95, 98, 99 or 100
    #[arg(long, value_name = "PERCENT", value_parser = parse_confidence)]
    confidence: Option<u8>,
    /// Compare with the answers on each OBF line, and exit with 1 if any differs
    #[arg(long, conflicts_with = "confidence")]
    check: bool,
}

fn parse_confidence(text: &str) -> Result<u8, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    let level = percent.filter(|&percent| Selectivity::with_confidence(percent).confidence() == percent);
    level.ok_or("expected 73, 87, 95, 98, 99 or 100")
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Othello: solve every move. Five in a row: find every winning move
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    watch: WatchOptions,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    solver: SolverOptions,
    #[command(flatten)]
    prover: Option<ProverOptions>,
    #[command(flatten)]
    full: FullOptions,
    /// Check the proofs in a file by the plain rules; - is stdin
    #[arg(long, help_heading = "Five in a row", value_name = "FILE", conflicts_with_all = ["ProverOptions", "positions", "file", "all", "SolverOptions"])]
    verify: Option<PathBuf>,
}

impl Args {
    fn mismatch(&self, game: Game) -> Option<&'static str> {
        match game {
            Game::Othello if self.prover.is_some() => {
                Some("--mode and its options are for five in a row, not Othello")
            }
            Game::FiveInARow(_) if self.solver.wld => Some("--wld is for Othello, not five in a row"),
            Game::FiveInARow(_) if self.solver.check || self.solver.confidence.is_some() => {
                Some("--check and --confidence are for Othello, not five in a row")
            }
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
        question.within = options.within.map(|moves| 2 * moves - 1);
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
            Position::Othello(_) if self.solver.wld => Goal::Outcome(lines),
            Position::Othello(_) => Goal::Solve(lines),
            Position::FiveInARow(_) => Goal::Prove(question),
        })
    }

    fn proof_file(&self) -> Result<Option<ProofFile>> {
        let path = self.prover.as_ref().and_then(|options| options.proof.as_deref());
        path.map(|path| ProofFile::new(path, self.batch.file.as_deref(), false)).transpose()
    }
}

/// Only the first call finds anything to save.
fn save_once(shared: &Mutex<Option<ProofFile>>, is_interrupted: bool) -> Result<()> {
    let mut file = lock(shared);
    file.take().map_or(Ok(()), |file| file.save(is_interrupted))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(path) = &args.verify {
        let threads = Threads::start(args.engine.settings(all_cores()).threads)?;
        return threads
            .install(|| verify::run(path, args.batch.game.game.unwrap_or(Game::RENJU), args.batch.json));
    }
    if let Some(mismatch) = args.batch.game.game.and_then(|game| args.mismatch(game)) {
        return Err(UsageError(mismatch.into()).into());
    }
    if let Some(options) = args.prover.as_ref().filter(|options| options.mode == Some(Mode::Full)) {
        let ProverOptions { shortest, within, first, defend, threat_depth, proof, .. } = options;
        let limits = args.limits.limits();
        if *shortest
            || *defend
            || args.all
            || first.is_some()
            || within.or(*threat_depth).or(limits.depth).is_some()
        {
            return Err(UsageError("--mode full asks only who wins, within --time or --nodes".into()).into());
        }
        return full::run(
            &args.full,
            &args.batch,
            proof.as_deref(),
            limits,
            args.engine.engine_on_all_cores()?,
        );
    }
    if args.full.is_given() {
        return Err(UsageError("--attacker, --state and --shard are for --mode full".into()).into());
    }
    let question = args.question()?;
    let proofs = Arc::new(Mutex::new(args.proof_file()?));
    let unsaved = proofs.clone();
    let interrupt = Interrupt::catch_or_exit(move || {
        if let Err(error) = save_once(&unsaved, true) {
            stderr::complain(format_args!("{error:#}"));
        }
    })?;

    let implied_game = args.prover.is_some().then_some(Game::RENJU);
    let limits = Limits { confidence: args.solver.confidence, ..args.limits.limits() };
    let parse = args.batch.parser(implied_game)?;
    let is_quick = |text: &str| match parse(text) {
        Ok(position @ Position::Othello(_)) => position.is_othello_within(QUICK_EMPTIES),
        _ => question.threat_fours == 0,
    };
    let takes_one_thread = |text: &str| {
        limits.has_depth_or_nodes() || (limits.time.is_none() && !args.watch.stream && is_quick(text))
    };
    let all_agree = AtomicBool::new(true);
    let exit_code =
        args.batch.search((&args.engine, &interrupt), args.watch.stream, takes_one_thread, |engine, task| {
            let position = &parse(task.text)?;
            let query = Query::new(args.goal(position, question)?, limits);
            let stop = interrupt.stop_signal();
            if let (Position::FiveInARow(board), Some(ProverOptions { threats: true, .. })) =
                (position, &args.prover)
            {
                return Ok(args.watch.marked(render::threats(&engine.threats(board, limits, &stop)?), true));
            }
            if let (Position::FiveInARow(board), Some(file)) = (position, lock(&proofs).as_ref()) {
                let attacker = if question.ask == Ask::Defences { !board.turn() } else { board.turn() };
                file.admit(&board.with_turn(attacker), task.text)?;
            }
            let expected = args.solver.check.then(|| Expected::parse(task.text)).transpose()?;
            let result = args.watch.search(engine, (position, &query), task, args.all, &stop)?;
            let mut answer = match &result.solution {
                Some(solution) => render::solution(solution, question),
                None => render::report(&result.report, args.all),
            };
            if let Some(expected) = expected {
                all_agree.fetch_and(expected.judge(&result.report, args.solver.wld, &mut answer), Relaxed);
            }
            if let (Some(file), Some(proof)) =
                (lock(&proofs).as_mut(), result.solution.and_then(|found| found.proof))
            {
                file.add(&proof, task)?;
            }
            Ok(args.watch.marked(answer, true))
        });
    save_once(&proofs, interrupt.is_raised())?;
    let exit_code = exit_code?;
    Ok(interrupt.exit_code(if all_agree.into_inner() { exit_code } else { ExitCode::FAILURE }))
}
