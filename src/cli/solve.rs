//! `monoku solve`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use serde_json::json;

use super::batch::{Answer, Batch, BatchItem};
use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, LimitOptions, all_cores, parse_color};
use super::proof_file::ProofFile;
use super::proof_state::StateFolder;
use super::watch::WatchOptions;
use super::{render, stderr, verify};
use crate::base::{Color, Move, ParseError, Scanner, Shard, spaced};
use crate::engine::{
    BadOptions, Engine, ExpectedScores, ForcedWin, Mode, ProofState, SolveError, SolveOptions, SolveProgress,
    Solved,
};
use crate::game::{Game, Position};
use crate::renju::{JournalStore, ProofProgress};
use crate::search::threads::Threads;
use crate::search::{Limits, StopSignal};

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeName {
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
    mode: Option<ModeName>,
    /// Go on until the shortest win is known
    #[arg(long)]
    shortest: bool,
    /// Only a win in at most so many of the attacker's moves, the five included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    within: Option<u32>,
    /// Only a win in at most so many of the attacker's turns, where a run of fours counts as one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    turns: Option<u32>,
    /// Also tell whether the win has a second solution
    #[arg(long, conflicts_with_all = ["all", "first", "defend"])]
    unique: bool,
    /// List each move that makes a four, a three or another threat
    #[arg(long, conflicts_with_all = ["mode", "shortest", "within", "turns", "unique", "first", "defend", "threat_depth", "proof", "all"])]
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
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| text.trim_end_matches('%').parse::<u8>())]
    confidence: Option<u8>,
    /// Compare with the answers on each OBF line, and exit with 1 if any differs
    #[arg(long, conflicts_with = "confidence")]
    check: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "With --mode full")]
struct FullOptions {
    /// Who is to win [default: the side to move]
    #[arg(long, value_name = "COLOR", value_parser = parse_color)]
    attacker: Option<Color>,
    /// Keep the work in this folder, and go on from what it holds
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
    /// Answer only this part of the replies to the first quiet move, such as 2/8; a run without it joins the parts
    #[arg(long, value_name = "I/N", requires = "state")]
    shard: Option<Shard>,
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
    prover: ProverOptions,
    #[command(flatten)]
    full: FullOptions,
    /// Check the proofs in a file by the plain rules; - is stdin
    #[arg(long, help_heading = "Five in a row", value_name = "FILE", conflicts_with_all = ["ProverOptions", "positions", "file", "all", "SolverOptions"])]
    verify: Option<PathBuf>,
}

/// The error in the words of the command line.
fn with_flags(error: BadOptions) -> String {
    match error {
        BadOptions::NotForOthello => "--mode and its options are for five in a row, not Othello".into(),
        BadOptions::OnlyForOthello => {
            "--wld, --check and --confidence are for Othello, not five in a row".into()
        }
        BadOptions::ThreatDepthNeedsVct => "--threat-depth is for --mode vct".into(),
        BadOptions::FullAsksOnlyWhoWins => "--mode full asks only who wins, within --time or --nodes".into(),
        BadOptions::OnlyForFull => "--attacker, --state and --shard are for --mode full".into(),
        BadOptions::FullNotForCaro => "--mode full is for renju, standard and freestyle".into(),
        other => other.to_string(),
    }
}

impl Args {
    fn options(&self) -> SolveOptions {
        let prover = &self.prover;
        SolveOptions {
            limits: Limits { confidence: self.solver.confidence, ..self.limits.limits() },
            all: self.all,
            wld: self.solver.wld,
            mode: prover.mode.map(|name| match name {
                ModeName::Vcf => Mode::Vcf,
                ModeName::Vct => Mode::Vct,
                ModeName::Full => Mode::Full,
            }),
            shortest: prover.shortest,
            within: prover.within,
            turns: prover.turns,
            unique: prover.unique,
            threats: prover.threats,
            first: prover.first,
            defend: prover.defend,
            threat_depth: prover.threat_depth,
            wants_proof: prover.proof.is_some(),
            attacker: self.full.attacker,
        }
    }

    fn check(&self, options: &SolveOptions, game: Option<Game>) -> Result<(), String> {
        if self.solver.check && matches!(game, Some(Game::FiveInARow(_))) {
            return Err(with_flags(BadOptions::OnlyForOthello));
        }
        if self.full.state.is_some() && !options.is_full() {
            return Err(with_flags(BadOptions::OnlyForFull));
        }
        options.check(game).map_err(with_flags)
    }
}

/// What the positions of one command share.
struct Solver<'a> {
    args: &'a Args,
    options: SolveOptions,
    state: ProofState,
    stop: StopSignal,
    proofs: Arc<Mutex<Option<ProofFile>>>,
    all_agree: AtomicBool,
}

impl Solver<'_> {
    fn answer(&self, engine: &mut Engine, position: &Position, item: &BatchItem) -> Result<Answer> {
        let (args, options) = (self.args, &self.options);
        args.check(options, Some(position.variant().game())).map_err(|cause| ParseError::new(1, cause))?;
        if let (Position::FiveInARow(board), Some(file)) = (position, self.proofs.lock().as_ref()) {
            let mover = if options.defend { !board.turn() } else { board.turn() };
            file.admit(&board.with_turn(mover), item.text)?;
        }
        let expected = args.solver.check.then(|| ExpectedScores::parse(item.text)).transpose()?;

        let bar = if options.is_full() { progress_line(item) } else { item.bar.clone() };
        let solved = args.watch.follow(item, &self.stop, |stop, show| {
            engine.solve_with_state(position, options, &self.state, stop, &mut |progress| match progress {
                SolveProgress::Iteration(analysis) => show(analysis),
                SolveProgress::Proof(so_far) => show_proof_progress(&bar, so_far),
            })
        })?;
        let solved = solved.map_err(|error| match error {
            SolveError::IllegalMove { mv, cause } => ParseError::illegal(1, mv, cause).into(),
            other => anyhow::Error::from(other),
        })?;
        let mut answer = render::solved(&solved);
        if let (Solved::Othello(analysis), Some(expected)) = (&solved, expected) {
            let agreement = expected.compare(analysis, options.wld);
            self.all_agree.fetch_and(agreement.agrees, Relaxed);
            answer.json["agrees"] = json!(agreement.agrees);
            answer.json["difference"] = json!(agreement.difference);
            answer.text += &agreement.difference.map_or("  ok".into(), |how| format!("  DIFFERS: {how}"));
        }
        if let Solved::ForcedWin(ForcedWin { proof: Some(proof), .. }) = &solved
            && let Some(file) = self.proofs.lock().as_mut()
        {
            file.add(proof, item)?;
        }
        Ok(args.watch.marked(answer, true))
    }
}

/// The file's own bar, or else a line of its own on a terminal.
fn progress_line(item: &BatchItem) -> ProgressBar {
    if !item.bar.is_hidden() || !io::stderr().is_terminal() {
        return item.bar.clone();
    }
    stderr::progress_bar(None, "{elapsed}  {wide_msg}")
}

fn show_proof_progress(bar: &ProgressBar, so_far: ProofProgress) {
    let ProofProgress { won_positions, nodes, work_left, line, answered, replies } = so_far;
    let mut text = format!("{won_positions} positions won, {nodes} nodes, work in sight {work_left:.0}");
    text += &format!("  {}", spaced(line));
    if replies > 0 {
        // The latest come first, since a terminal cuts the line short.
        text += &format!("  answered {} of {replies}: {}", answered.len(), spaced(answered));
    }
    log::info!("{text}");
    bar.set_message(text);
}

/// Only the first call finds anything to save.
fn save_once(shared: &Mutex<Option<ProofFile>>, is_interrupted: bool) -> Result<()> {
    let mut file = shared.lock();
    file.take().map_or(Ok(()), |file| file.save(is_interrupted))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let game = args.batch.game.game;
    if let Some(path) = &args.verify {
        let threads = Threads::start(args.engine.settings(all_cores()).threads)?;
        return threads.install(|| verify::run(path, game.unwrap_or(Game::RENJU), args.batch.json));
    }
    let state = args.full.state.clone().map(StateFolder);
    let options = args.options();
    args.check(&options, game).map_err(UsageError)?;
    let parse = args.batch.parser(options.implies_five_in_a_row().then_some(Game::RENJU))?;

    let new_file = |path| ProofFile::new(path, args.batch.file.as_deref(), options.is_full());
    let proofs = Arc::new(Mutex::new(args.prover.proof.as_deref().map(new_file).transpose()?));
    state.as_ref().map_or(Ok(()), StateFolder::prepare)?;
    let unsaved = proofs.clone();
    let interrupt = Interrupt::catch_or_exit(move || {
        if let Err(error) = save_once(&unsaved, true) {
            stderr::complain(format_args!("{error:#}"));
        }
    })?;

    let journals = state.clone().map(|folder| Arc::new(folder) as Arc<dyn JournalStore>);
    let solver = Solver {
        args,
        options,
        state: ProofState { journals, shard: args.full.shard },
        stop: interrupt.stop_signal(),
        proofs,
        all_agree: AtomicBool::new(true),
    };
    let (limits, streams) = (solver.options.limits, args.watch.stream);
    let takes_one_thread = |text: &str| {
        let is_quick = parse(text).ok().is_none_or(|position| solver.options.is_quick(&position));
        // With a state, each position goes on from the work of the one before.
        state.is_none() && (limits.has_depth_or_nodes() || (limits.time.is_none() && !streams && is_quick))
    };
    let answer = |engine: &mut Engine, item: &BatchItem| solver.answer(engine, &parse(item.text)?, item);
    let exit_code = args.batch.search((&args.engine, &interrupt), streams, takes_one_thread, answer);
    save_once(&solver.proofs, interrupt.is_raised())?;
    let exit_code = exit_code?;
    Ok(interrupt.exit_code(if solver.all_agree.into_inner() { exit_code } else { ExitCode::FAILURE }))
}
