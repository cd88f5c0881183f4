//! `monoku solve --mode full`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::batch::{Batch, Task};
use super::interrupt::{Interrupt, lock};
use super::proof_file::ProofFile;
use super::proof_state::StateFolder;
use super::{render, stderr};
use crate::base::{Color, Move, ParseError, Shard};
use crate::engine::Engine;
use crate::game::{Game, Position};
use crate::renju::{FullSearch, JournalStore, ProofProgress, Question};
use crate::search::Limits;

#[derive(clap::Args)]
#[command(next_help_heading = "With --mode full")]
pub struct FullOptions {
    /// Who is to win [default: the side to move]
    #[arg(long, value_name = "COLOR", value_parser = |name: &str| Color::from_name(name).ok_or("expected black or white"))]
    attacker: Option<Color>,
    /// Keep the work in this folder, and go on from what it holds
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
    /// Answer only this part of the replies to the first quiet move, such as 2/8; a run without it joins the parts
    #[arg(long, value_name = "I/N", requires = "state")]
    shard: Option<Shard>,
}

impl FullOptions {
    pub fn is_given(&self) -> bool {
        self.attacker.is_some() || self.state.is_some()
    }
}

/// The file's own bar, or else a line of its own on a terminal.
fn progress_line(task: &Task) -> Result<ProgressBar> {
    if !task.bar.is_hidden() || !io::stderr().is_terminal() {
        return Ok(task.bar.clone());
    }
    let style = ProgressStyle::with_template("{elapsed}  {wide_msg}")?;
    Ok(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
}

fn show(bar: &ProgressBar, ProofProgress { won_positions, nodes, work_left, line }: ProofProgress) {
    let line: Vec<String> = line.iter().map(Move::to_string).collect();
    let text = format!(
        "{won_positions} positions won, {nodes} nodes, work in sight {work_left:.0}  {}",
        line.join(" ")
    );
    log::info!("{text}");
    bar.set_message(text);
}

pub fn run(
    options: &FullOptions,
    batch: &Batch,
    proof: Option<&Path>,
    limits: Limits,
    mut engine: Engine,
) -> Result<ExitCode> {
    let file = proof.map(|path| ProofFile::new(path, batch.file.as_deref(), true)).transpose()?;
    let file = Arc::new(Mutex::new(file));
    let state = options.state.as_deref().map(StateFolder::open).transpose()?;
    let unsaved = file.clone();
    let interrupt = Interrupt::catch_or_exit(move || {
        if let Some(Err(error)) = lock(&unsaved).take().map(|file| file.save(true)) {
            stderr::complain(format_args!("{error:#}"));
        }
    })?;
    let exit_code = batch.run(Some(Game::RENJU), |position, task| {
        let _searching = interrupt.postpone_exit();
        interrupt.check()?;
        let board = match position {
            Position::FiveInARow(board) if !board.rule().is_caro() => board,
            _ => return Err(ParseError::new(1, "--mode full is for renju, standard and freestyle").into()),
        };
        let attacker = options.attacker.unwrap_or(board.turn());
        lock(&file).as_ref().map_or(Ok(()), |file| file.admit(board, task.text))?;
        let bar = progress_line(task)?;
        let search = FullSearch {
            position: board,
            attacker,
            shard: options.shard.unwrap_or(Shard::WHOLE),
            journals: state.as_ref().map(|folder| folder as &dyn JournalStore),
            adviser: &|_| None,
            progress: &|status| show(&bar, status),
            stop: &interrupt.stop_signal(),
        };
        let solution = engine.solve_fully(search, limits)??;
        if let (Some(file), Some(proof)) = (lock(&file).as_mut(), &solution.proof) {
            file.add(proof, task)?;
        }
        let mut answer = render::solution(&solution, Question::VCT);
        answer.json["attacker"] = attacker.to_string().into();
        Ok(answer)
    });
    let mut file = lock(&file);
    file.take().map_or(Ok(()), |file| file.save(interrupt.is_raised()))?;
    Ok(interrupt.exit_code(exit_code?))
}
