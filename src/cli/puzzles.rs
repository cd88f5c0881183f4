//! `monoku puzzles`.

use std::collections::HashSet;
use std::convert::Infallible;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::error::UsageError;
use super::options::{EngineOptions, LimitOptions, all_cores};
use super::output::{self, Output};
use super::puzzle_file::{self, Form};
use super::records::RecordOptions;
use super::resume::Journal;
use super::stderr;
use crate::base::Move;
use crate::engine::Pool;
use crate::game::Position;
use crate::record::{Record, Tags};
use crate::study::{Puzzle, PuzzleOptions, find_puzzles};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    records: RecordOptions,
    /// [default: by the extension of --out, otherwise text]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file; after an interrupt, the same command resumes [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Only the positions in which the game's player went wrong
    #[arg(long)]
    missed: bool,
    /// Othello: the most empty squares that a puzzle has
    #[arg(long, value_name = "N", default_value_t = PuzzleOptions::default().empties)]
    empties: u32,
    /// Five in a row: ask for the quickest win, where it takes at most N of the attacker's moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(3..=1000))]
    within: Option<u32>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    fn form(&self) -> Result<Form, UsageError> {
        let chosen = self.to.or(self.json.then_some(Form::Json));
        Ok(output::choose_form(chosen, self.out.as_deref(), &["txt", "json", "sgf"])?.unwrap_or(Form::Text))
    }
}

/// A game's main line, in a small part of the memory that its record takes.
struct MainLine {
    start: Position,
    moves: Vec<Move>,
    tags: Tags,
}

impl MainLine {
    fn into_record(self) -> Record {
        Record { tags: self.tags, ..Record::of_line(self.start, &self.moves) }
    }
}

/// A puzzle that is ready to be written.
#[derive(Serialize, Deserialize)]
struct Found {
    /// The same for its reflections and rotations.
    identity: String,
    text: String,
}

impl Found {
    fn new(puzzle: &Puzzle, game: &Record, form: Form) -> Result<Found> {
        let position = game.variant().parse(&puzzle.position)?;
        let identity = format!("{} {} {}", puzzle.game, puzzle.size, position.canonical().0);
        Ok(Found { identity, text: puzzle_file::write(puzzle, &position, form) })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let form = args.form()?;
    let (mut output, interrupt) = Output::keeping_partial_work(args.out.as_deref())?;
    let (mut games, mut fault_objects) = (Vec::new(), String::new());
    let complain = |fault: String| {
        if form == Form::Json && args.out.is_none() {
            fault_objects += &format!("{}\n", json!({"error": fault}));
        } else {
            stderr::complain(fault);
        }
        Ok(())
    };
    let exit_code = args.records.each(complain, |record| {
        interrupt.check()?;
        games.push(MainLine { moves: record.moves(), start: record.start, tags: record.tags });
        Ok(Ok::<(), Infallible>(()))
    })?;
    output.write(fault_objects)?;
    let options = PuzzleOptions {
        limits: args.limits.limits(),
        empties: args.empties,
        missed: args.missed,
        within: args.within,
    };
    let engines = args.engine.settings(all_cores()).threads.min(games.len());
    let mut pool = Pool::new(engines, args.engine.one_thread(), &args.engine.weights()?);

    let _searching = interrupt.postpone_exit();
    let question = format!("{form:?} {options:?} {}", args.engine.fingerprint());
    let journal = Journal::open(args.out.as_deref(), games.len(), question)?;
    let bar = stderr::progress_bar(Some(games.len() as u64), "{bar:24} {pos}/{len} games  {eta} left  {msg}");
    let mut seen = HashSet::new();
    pool.run(
        games.into_iter().take_while(|_| !interrupt.is_raised()),
        |engine, game| -> Result<Vec<Found>> {
            let game = game.into_record();
            if let Some(found) = journal.recall(&game) {
                bar.reset_eta();
                return Ok(found);
            }
            let puzzles = find_puzzles(engine, &game, &options, &interrupt.stop_signal())?;
            let found =
                puzzles.iter().map(|puzzle| Found::new(puzzle, &game, form)).collect::<Result<_>>()?;
            if !interrupt.is_raised() {
                journal.note(&game, &found)?;
            }
            Ok(found)
        },
        |found| -> Result<()> {
            for Found { identity, text } in found? {
                if seen.insert(identity) {
                    bar.suspend(|| output.write(text).and_then(|()| Ok(output.flush()?)))?;
                }
            }
            bar.set_message(format!("{} found", seen.len()));
            bar.inc(1);
            Ok(())
        },
    )?;
    drop(bar);
    stderr::note(format_args!("puzzles found: {}", seen.len()));
    let exit_code = output.finish(&args.records, exit_code)?;
    journal.close(interrupt.is_raised())?;
    Ok(exit_code)
}
