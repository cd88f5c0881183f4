//! The command line: parse, call one subcommand, set the exit code.

mod analyze;
mod batch;
mod bench;
mod book;
mod convert;
mod error;
mod forbid;
mod interrupt;
mod opening;
mod options;
mod output;
mod perft;
mod play;
mod proof_file;
mod proof_state;
mod puzzle_file;
mod puzzles;
mod records;
mod render;
mod resume;
mod review;
mod samples;
mod serve;
mod show;
mod solve;
mod stderr;
mod tournament;
mod train;
mod verify;
mod watch;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::base::{IS_GOMOCUP_ONLY, printable};
use error::UsageError;
use interrupt::Interrupted;

/// An Othello and Renju engine.
///
/// With no subcommand it plays over stdin and stdout, in the protocol of the first line that it reads:
/// Gomocup, GTP, NBoard or JSON.
#[derive(Parser)]
#[command(name = "monoku", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  echo 'genmove black' | monoku --game othello")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Best moves, with scores and lines
    #[command(after_help = "Example:\n  monoku analyze --time 0.5 --multipv 3 f5d6c3")]
    Analyze(analyze::Args),
    /// Prove a result: Othello's exact score, or a forced win in five in a row
    #[command(
        after_help = "Example:\n  monoku solve --mode vcf 'black: e8 f8 g8 h9 h10; white: d8; turn: black'"
    )]
    Solve(solve::Args),
    /// Black's foul points in Renju, each with its reason
    #[command(after_help = "Example:\n  monoku forbid 'g8 a1 i8 a3 h7 a5 h9 a7'")]
    Forbid(forbid::Args),
    /// An opening's name; in Renju also the best fifth moves, and advice under an opening rule
    #[command(after_help = "Example:\n  monoku opening --opening-rule taraguchi-10 'h8 h9 h7 h6'")]
    Opening(opening::Args),
    /// Score every move of a game, and show the better ones
    #[command(after_help = "Example:\n  monoku review games.pgn --pick 1 --out review.html")]
    Review(review::Args),
    /// Find positions with one clearly right move: Othello endgames, and forced wins in five in a row
    #[command(
        after_help = "Example:\n  monoku puzzles games.pgn --out puzzles.txt && monoku play --quiz puzzles.txt"
    )]
    Puzzles(puzzles::Args),
    /// Write games in another format
    #[command(after_help = "Example:\n  monoku convert games.wtb --to sgf --out games.sgf")]
    Convert(convert::Args),
    /// Keep games, analysis and notes by position, and grow opening books
    #[command(subcommand, after_help = "Example:\n  monoku book show f5d6")]
    Book(Box<book::Command>),
    /// Draw a position as text or SVG
    #[command(after_help = "Example:\n  monoku show --numbers 'h8 h9 i10 g8'")]
    Show(show::Args),
    /// Play and study a game in the terminal
    #[command(after_help = "Example:\n  monoku play --game renju --level 3")]
    Play(play::Args),
    /// Play matches and tournaments between any engines
    #[command(after_help = tournament::ENGINE_HELP)]
    Match(Box<tournament::Args>),
    /// Kill a match's engines if the match itself is killed
    #[command(name = crate::arena::WATCHDOG_COMMAND, hide = true)]
    Watchdog,
    /// Make evaluation weights by self-play
    #[command(
        after_help = "Example:\n  monoku train --game othello --dir run --round games=2000,depth=2 --out my.weights"
    )]
    Train(train::Args),
    /// Hand five-in-a-row samples to a teacher network, and take its labels
    #[command(
        subcommand,
        after_help = "Example:\n  monoku samples planes run/round-01/00001.samples >planes.bin"
    )]
    Samples(samples::Command),
    /// Count the lines of play to a given depth
    #[command(after_help = "Example:\n  monoku perft --game othello --depth 11")]
    Perft(perft::Args),
    /// Run a fixed search, and print its node signature and speed
    #[command(after_help = "Example:\n  monoku bench --game renju")]
    Bench(bench::Args),
    /// Print the script that makes a shell complete monoku's commands
    #[command(after_help = "Example:\n  source <(monoku completions bash)")]
    Completions { shell: clap_complete::Shell },
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "monoku", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// Runs the program with the process's arguments and standard streams.
pub fn run() -> ExitCode {
    run_hosted(std::env::args_os().collect(), Vec::new())
}

/// Runs the program inside another, such as Python. `arguments` begin with its name. `launcher` is the command line
/// that starts it in a new process.
pub fn run_hosted(arguments: Vec<OsString>, launcher: Vec<OsString>) -> ExitCode {
    // The deepest records need more than the one megabyte that Windows gives the main thread.
    const STACK_BYTES: usize = 16 << 20;
    crate::cpu::share_heap_if_limited();
    match std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || run_command(&arguments, &launcher))
    {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => {
            stderr::complain(format_args!("cannot start a thread: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Exits after `--help`, `--version` or wrong usage.
fn parse_arguments(arguments: &[OsString]) -> Cli {
    let has_escape_codes =
        arguments.iter().any(|argument| argument.to_string_lossy().contains(char::is_control));
    match Cli::try_parse_from(arguments.iter().cloned().map(batch::shield_board)) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && has_escape_codes => {
            // Clap quotes arguments as they are, among its own colours.
            let _ = write!(io::stderr(), "{}", printable(&error.render().to_string()));
            std::process::exit(error.exit_code())
        }
        Err(error) => error.exit(),
    }
}

fn run_command(arguments: &[OsString], launcher: &[OsString]) -> ExitCode {
    stderr::start_log();
    let cli = parse_arguments(arguments);
    let result = match cli.command {
        None => serve::run(&cli.serve),
        Some(_) if IS_GOMOCUP_ONLY => {
            Err(UsageError("this build of monoku speaks only Gomocup".into()).into())
        }
        Some(Command::Analyze(args)) => analyze::run(&args),
        Some(Command::Solve(args)) => solve::run(&args),
        Some(Command::Forbid(args)) => forbid::run(&args),
        Some(Command::Opening(args)) => opening::run(&args),
        Some(Command::Review(args)) => review::run(&args),
        Some(Command::Puzzles(args)) => puzzles::run(&args),
        Some(Command::Convert(args)) => convert::run(&args),
        Some(Command::Book(command)) => book::run(&command),
        Some(Command::Show(args)) => show::run(&args),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Completions { shell }) => print_completions(shell),
        Some(Command::Match(args)) => tournament::run(&args, launcher),
        Some(Command::Watchdog) => Ok(crate::arena::run_watchdog()),
        Some(Command::Train(args)) => train::run(&args),
        Some(Command::Samples(command)) => samples::run(&command),
        Some(Command::Perft(args)) => perft::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
    };
    result.unwrap_or_else(report_failure)
}

fn report_failure(error: anyhow::Error) -> ExitCode {
    if let Some(UsageError(usage)) = error.downcast_ref() {
        Cli::command().error(ErrorKind::ArgumentConflict, printable(usage)).exit();
    }
    if error.is::<Interrupted>() {
        return Interrupted.into();
    }
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    stderr::complain(format_args!("{error:#}"));
    ExitCode::FAILURE
}
