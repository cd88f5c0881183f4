//! `monoku solve --mode full`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::batch::{Batch, Task};
use super::interrupt::{Interrupt, lock};
use super::{output, render, stderr};
use crate::base::{Color, Move, ParseError, Scanner, Shard, plain, replace_file};
use crate::engine::Engine;
use crate::game::{Game, Position, SpeltOut};
use crate::record::{Branch, Format, Notes, PlayedMove, Record, Writer};
use crate::renju::{self, Finding, FullProof, FullQuestion, Question, Solution, Status, Step};
use crate::search::Limits;

/// Of a tree for viewers: as many as monoku reads back.
const MOST_TREE_MOVES: usize = 2_000_000;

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

/// The proofs found so far, each with the moves that lead to its position. They are kept however the run ends.
struct ProofFile {
    path: PathBuf,
    is_input: bool,
    proofs: Vec<(FullProof, Option<Vec<Move>>)>,
}

fn branches(steps: Vec<Step>) -> Vec<Branch> {
    let branch = |step: Step| {
        let comment = if step.mv == Move::Pass { "Or any other move" } else { "" };
        let notes = Notes { comment: comment.into(), ..Notes::default() };
        Branch { played: PlayedMove::unchosen(step.mv), notes, next: branches(step.next) }
    };
    steps.into_iter().map(branch).collect()
}

/// The moves of a position's text, or else its stones in turns, if they make it from an empty board.
fn moves_to(position: &Position, text: &str) -> Option<Vec<Move>> {
    let Position::FiveInARow(board) = position else { return None };
    let text = SpeltOut::for_variant(&plain(text), position.variant())
        .map_or(plain(text).into(), |spelt| spelt.text);
    let moves = Scanner::new(&text).all_moves().unwrap_or_else(|_| {
        let mut stones = Color::BOTH.map(|color| board.stones().filter(move |stone| stone.1 == color));
        (0..).map_while(|ply| stones[ply % 2].next()).map(|(point, _)| Move::Place(point)).collect()
    });
    let end = moves.iter().try_fold(position.variant().start(), |position, &mv| position.after(mv).ok());
    (end.as_ref() == Some(position)).then_some(moves)
}

impl ProofFile {
    fn bytes(&self) -> Result<Vec<u8>> {
        let Some(format @ (Format::Sgf | Format::Lib)) = Format::of_path(&self.path) else {
            return Ok(renju::write_proofs(&Vec::from_iter(
                self.proofs.iter().map(|(proof, _)| proof.clone()),
            )));
        };
        let (mut writer, mut bytes) = (Writer::new(format), Vec::new());
        for (proof, moves) in &self.proofs {
            let steps = renju::steps(proof, MOST_TREE_MOVES);
            let tree =
                branches(steps.ok_or_else(|| {
                    anyhow!("the tree has over {MOST_TREE_MOVES} moves; name a .proof file")
                })?);
            let position = Position::FiveInARow(proof.position.clone());
            let record = match moves {
                Some(moves) => {
                    let played = moves.iter().map(|&mv| (PlayedMove::unchosen(mv), Notes::default()));
                    Record::of_branches(position.variant().start(), Branch::line_before(played, tree))
                }
                None => Record::of_branches(position, tree),
            };
            bytes.extend(writer.add(&record)?);
        }
        Ok([bytes, writer.finish()].concat())
    }

    fn save(self, is_interrupted: bool) -> Result<()> {
        if self.proofs.is_empty() {
            stderr::note(format_args!("no win, so {} was not written", self.path.display()));
            return Ok(());
        }
        let bytes = self.bytes().with_context(|| output::cannot_write(&self.path))?;
        if self.is_input || is_interrupted {
            output::keep_backup(&self.path)?;
        }
        replace_file(&self.path, [bytes]).map(drop).with_context(|| output::cannot_write(&self.path))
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

fn show(bar: &ProgressBar, Status { won_positions, nodes, work_left, line }: Status) {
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
    if let Some(path) = proof {
        output::check_extension(path, &["proof", "sgf", "lib"])?;
    }
    let is_input = |path| batch.file.as_ref().is_some_and(|input| output::is_read_from(input, path));
    let file = Arc::new(Mutex::new(proof.map(|path| ProofFile {
        path: path.into(),
        is_input: is_input(path),
        proofs: Vec::new(),
    })));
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
        let question = FullQuestion {
            attacker,
            state: options.state.clone(),
            shard: options.shard.unwrap_or(Shard::WHOLE),
        };
        let bar = progress_line(task)?;
        let found = engine.solve_fully(board, &question, limits, &interrupt.stop_signal(), &|status| {
            show(&bar, status)
        })??;

        let pv = found.proof.as_ref().map(renju::longest_line).unwrap_or_default();
        if let (Some(file), Some(proof)) = (lock(&file).as_mut(), found.proof) {
            file.proofs.push((proof, moves_to(position, task.text)));
        }
        let main = Finding { verdict: found.verdict, pv, is_shortest: false };
        let solution =
            Solution { main, moves: Vec::new(), proof: None, nodes: found.nodes, elapsed: found.elapsed };
        let mut answer = render::solution(&solution, Question::VCT);
        answer.json["attacker"] = attacker.to_string().into();
        Ok(answer)
    });
    let mut file = lock(&file);
    file.take().map_or(Ok(()), |file| file.save(interrupt.is_raised()))?;
    Ok(interrupt.exit_code(exit_code?))
}
