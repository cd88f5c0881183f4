//! The conversation at the terminal: prompts, commands and the engine's turns.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::keyboard::Keyboard;
use super::saved;
use super::saver::Saver;
use super::side::Side;
use crate::base::{Color, Move, ParseError, Scanner, plain, printable, split_word};
use crate::cli::interrupt::Interrupt;
use crate::engine::{Engine, Goal, Level, Query, Skill};
use crate::game::GameState;
use crate::protocol::nboard::move_fields;
use crate::record::Record;
use crate::renju::{Decision, Notation, Task};
use crate::search::Limits;
use crate::study::Diagram;

const HELP: &str = "\
Type a move such as f5, or:
  hint        the engine's choice, at full strength
  undo        take back your last move
  now         make the engine move at once
  save FILE   save the game; resume it with --resume FILE
  board       draw the board again
  quit";

pub struct Terminal {
    pub game: GameState,
    /// By seat.
    pub sides: [Side; 2],
    pub engine: Engine,
    pub limits: Limits,
    pub seed: u64,
    /// Where the game is saved after every step.
    pub out: Option<PathBuf>,
    /// The last save there has failed.
    pub is_unsaved: bool,
    pub saver: Saver,
    pub keyboard: Keyboard,
    pub interrupt: Interrupt,
}

fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(&text.to_string()))
}

/// The move alone, of one that was copied from another engine as `f5 -1.00 0.5` or `F5/-1.00/0.5`.
fn without_score_and_time(text: &str) -> &str {
    let is_number = |field: &str| field.is_empty() || field.parse::<f64>().is_ok();
    match move_fields(text)[..] {
        [mv, score, seconds] if is_number(score) && is_number(seconds) => mv,
        _ => text,
    }
}

/// One decision as a person types it, where `offer`, `keep` and `declare` may be left out.
fn parse_decision(text: &str, task: Option<Task>) -> Result<Decision, ParseError> {
    const WORDS: [&str; 6] = ["swap", "stay", "add", "declare", "offer", "keep"];
    let text = plain(text);
    let text = without_score_and_time(&text);
    let has_word = WORDS.iter().any(|word| Scanner::new(text).eat(word));
    let implied_word = match task {
        _ if has_word => "",
        Some(Task::Offer(_) | Task::SwapOrOffer(_)) => "offer ",
        Some(Task::Keep) => "keep ",
        Some(Task::Declare(_)) => "declare ",
        _ => "",
    };
    let text = format!("{implied_word}{text}");
    let mut scanner = Scanner::new(&text);
    let decision = Decision::read(&mut scanner, Notation::USUAL)?;
    scanner.finish()?;
    Ok(decision)
}

impl Terminal {
    pub fn run(&mut self) -> Result<()> {
        let has_human = self.sides.contains(&Side::Human);
        say(HELP)?;
        self.draw()?;
        while !self.interrupt.is_raised() {
            let engines_level = if self.game.is_over() { None } else { self.side_to_act().level() };
            let line = match (has_human, engines_level) {
                (true, None) => {
                    self.prompt()?;
                    self.keyboard.wait_for_line()
                }
                (true, Some(_)) => None,
                // Between engines, commands are obeyed between the moves.
                (false, _) => self.keyboard.line_if_typed(),
            };
            if let Some(line) = line {
                if self.obey(&line)?.is_break() {
                    return Ok(());
                }
            } else if let Some(level) = engines_level {
                self.take_engines_turn(level)?;
            } else {
                return Ok(say("")?);
            }
        }
        Ok(())
    }

    fn side_to_act(&self) -> Side {
        self.sides[self.game.seat_to_act().index()]
    }

    fn prompt(&self) -> io::Result<()> {
        let mut stdout = io::stdout();
        let color = self.game.turn();
        match self.game.pending_task() {
            _ if self.game.is_over() => write!(stdout, "game over> ")?,
            Some(task) => write!(stdout, "{color}, {task}> ")?,
            None => write!(stdout, "{color}> ")?,
        }
        stdout.flush()
    }

    fn obey(&mut self, line: &str) -> Result<ControlFlow<()>> {
        let (word, rest) = split_word(line);
        match (word.to_ascii_lowercase().as_str(), rest) {
            ("quit" | "exit", "") => return Ok(ControlFlow::Break(())),
            ("" | "now", "") | ("move", "now") => {}
            ("help" | "?", "") => say(HELP)?,
            ("board", "") => self.draw()?,
            ("save", "") => say("save needs a file name")?,
            ("save", path) => {
                if self.save(Path::new(path))? {
                    say(format_args!("saved in {path}"))?;
                }
            }
            ("undo", "") => self.undo()?,
            _ if self.game.is_over() => say("the game is over; undo, save or quit")?,
            _ if self.side_to_act() != Side::Human => say("the engines are playing")?,
            ("hint", "") => {
                let hint = self.think(Level::FULL)?;
                say(format_args!("hint: {}", hint.text(Notation::USUAL)))?;
            }
            _ => self.take_persons_turn(line.trim())?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn undo(&mut self) -> io::Result<()> {
        if self.game.undo_last_step_of(|seat| self.sides[seat.index()] == Side::Human) {
            self.save_to_out()?;
            self.draw()
        } else {
            say("there is nothing to undo")
        }
    }

    fn take_persons_turn(&mut self, text: &str) -> io::Result<()> {
        let refuse = |cause: &dyn Display| say(format_args!("{cause}; help lists the commands"));
        let color = self.game.turn();
        let decision = match parse_decision(text, self.game.pending_task()) {
            Ok(decision) => decision,
            Err(error) => return refuse(&error.cause),
        };
        match self.game.decide(&decision, Notation::USUAL) {
            Ok(()) => self.finish_turn(color, &decision),
            Err(cause) => refuse(&cause),
        }
    }

    fn take_engines_turn(&mut self, level: Level) -> Result<()> {
        let color = self.game.turn();
        let decision = self.think(level)?;
        self.game.decide(&decision, Notation::USUAL)?;
        Ok(self.finish_turn(color, &decision)?)
    }

    fn think(&mut self, level: Level) -> Result<Decision> {
        let skill = Skill { seed: self.seed, at_random: false, level };
        let stop = self.keyboard.stop();
        if let Some(opening) = self.game.pending_opening()
            && let Some(advice) = self.engine.advise(opening, skill, self.limits, &stop)?
        {
            return Ok(advice.decision);
        }
        let query = Query::new(Goal::BestMove(skill), self.limits);
        let report = self.engine.search(self.game.position(), &query, &stop, &mut |_| {})?.report;
        Ok(Decision::Place(report.best_move().unwrap_or(Move::Pass)))
    }

    /// What follows a step by the holder of `color`: any forced pass, saving, and the board.
    fn finish_turn(&mut self, color: Color, decision: &Decision) -> io::Result<()> {
        say(format_args!("{color}: {}", decision.text(Notation::USUAL)))?;
        if self.game.pass_if_forced() {
            say(format_args!("{} has no move and passes", !color))?;
        }
        self.save_to_out()?;
        if matches!(decision, Decision::Place(_) | Decision::Offer(_) | Decision::Keep(_)) {
            self.draw()?;
        }
        Ok(())
    }

    fn record(&self) -> Record {
        saved::record_of(&self.game, self.sides.map(Side::name))
    }

    fn save_to_out(&mut self) -> io::Result<()> {
        if let Some(out) = self.out.clone() {
            self.is_unsaved = !self.save(&out)?;
        }
        Ok(())
    }

    /// Whether it worked. A failure is told, and the game goes on.
    fn save(&mut self, path: &Path) -> io::Result<bool> {
        let result = self.saver.save(&self.record(), path);
        if let Err(error) = &result {
            say(format_args!("{error:#}"))?;
        }
        Ok(result.is_ok())
    }

    fn draw(&self) -> io::Result<()> {
        let mut diagram = Diagram::of(&self.record());
        match self.game.pending_opening() {
            Some(opening) => {
                diagram.add_offers(opening.offers());
                say(format_args!("\n{}", diagram.board_text()))
            }
            None => say(format_args!("\n{}", diagram.text())),
        }
    }
}
