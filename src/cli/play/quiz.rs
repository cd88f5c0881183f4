//! `play --quiz`: asking puzzles at the terminal.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::command::parse_decision;
use super::keyboard::Keyboard;
use super::screen::{self, say};
use crate::base::{Move, spaced, split_word};
use crate::cli::interrupt::Interrupt;
use crate::cli::options::GameOptions;
use crate::cli::{puzzle_file, stderr};
use crate::engine::Engine;
use crate::game::Position;
use crate::record::Record;
use crate::renju::Decision;
use crate::search::Limits;
use crate::study::{self, Diagram, JudgeError, Puzzle, Verdict};

const HELP: &str = "\
Type your move, or:
  hint        the right move
  skip        show the solution, and go on to the next puzzle
  goto N      go to puzzle N
  board       draw the board again
  quit";

/// How the pupil left a puzzle.
enum Exit {
    Solved,
    Skipped,
    /// To the puzzle with this index.
    Goto(usize),
    Quit,
}

/// One puzzle as it is played out.
struct Attempt {
    start: Position,
    moves: Vec<Move>,
    /// The pupil has needed a hint, or given a wrong answer.
    has_slipped: bool,
}

impl Attempt {
    fn record(&self) -> Record {
        Record::of_line(self.start.clone(), &self.moves)
    }

    fn draw(&self) -> Result<()> {
        Ok(screen::draw(&Diagram::of(&self.record()), true)?)
    }
}

struct Quiz {
    positions: Vec<Position>,
    engine: Engine,
    limits: Limits,
    keyboard: Keyboard,
    interrupt: Interrupt,
}

impl Quiz {
    fn run(&mut self) -> Result<()> {
        say(HELP)?;
        let (mut index, mut asked, mut solved) = (0, 0, 0);
        while let Some(start) = self.positions.get(index).cloned() {
            let heading = format!("\nPuzzle {} of {}", index + 1, self.positions.len());
            index += 1;
            let Some(puzzle) = self.pose(&start)? else {
                say(format_args!("{heading} is left out: no solution was proven within the limits"))?;
                continue;
            };
            say(format_args!("{heading}: {}", puzzle.task()))?;
            let mut attempt = Attempt { start, moves: Vec::new(), has_slipped: false };
            let exit = self.ask(&mut attempt)?;
            asked += usize::from(attempt.has_slipped || matches!(exit, Exit::Solved | Exit::Skipped));
            match exit {
                Exit::Solved => solved += usize::from(!attempt.has_slipped),
                Exit::Skipped => {}
                Exit::Goto(wanted) => index = wanted,
                Exit::Quit => break,
            }
        }
        Ok(say(format_args!("\nSolved {solved} of {asked} with no hint or wrong answer"))?)
    }

    fn pose(&mut self, position: &Position) -> Result<Option<Puzzle>> {
        let puzzle = study::pose(&mut self.engine, position, self.limits, &self.interrupt.stop_signal())?;
        self.interrupt.check()?;
        Ok(puzzle)
    }

    /// From where the pupil stands. Empty if none is found.
    fn solution(&mut self, position: &Position) -> Result<Vec<Move>> {
        Ok(self.pose(position)?.map(|puzzle| puzzle.pv).unwrap_or_default())
    }

    fn ask(&mut self, attempt: &mut Attempt) -> Result<Exit> {
        attempt.draw()?;
        loop {
            let position = attempt.record().end();
            let Some(line) = self.keyboard.wait_for_line(&format!("{}> ", position.turn()))? else {
                return Ok(Exit::Quit);
            };
            let (word, rest) = split_word(&line);
            match (word.to_ascii_lowercase().as_str(), rest) {
                ("", _) => {}
                ("quit" | "exit", "") => return Ok(Exit::Quit),
                ("help" | "?", "") => say(HELP)?,
                ("board", "") => attempt.draw()?,
                ("hint", "") => {
                    attempt.has_slipped = true;
                    let first = self.solution(&position)?.first().map(Move::to_string);
                    say(format_args!("hint: {}", first.as_deref().unwrap_or("none was found")))?;
                }
                ("skip" | "next" | "solution", "") => {
                    say(format_args!("solution: {}", spaced(&self.solution(&position)?)))?;
                    return Ok(Exit::Skipped);
                }
                ("goto", number) => match number.parse::<usize>() {
                    Ok(number) if (1..=self.positions.len()).contains(&number) => {
                        return Ok(Exit::Goto(number - 1));
                    }
                    _ => say(format_args!("goto needs a number from 1 to {}", self.positions.len()))?,
                },
                _ => match parse_decision(&line, None) {
                    Ok(Decision::Place(mv)) => {
                        if self.answer(attempt, &position, mv)? {
                            return Ok(Exit::Solved);
                        }
                    }
                    _ => say("expected a move; help lists the commands")?,
                },
            }
        }
    }

    /// Tells the verdict, and plays a right move with its defence. Whether the puzzle is now solved.
    fn answer(&mut self, attempt: &mut Attempt, position: &Position, mv: Move) -> Result<bool> {
        let judged = study::judge(&mut self.engine, position, mv, self.limits, &self.interrupt.stop_signal());
        self.interrupt.check()?;
        let judgement = match judged {
            Err(illegal @ JudgeError::IllegalMove { .. }) => return Ok(say(illegal).map(|()| false)?),
            judged => judged?,
        };
        say(&judgement.text)?;
        if judgement.verdict != Verdict::Right {
            attempt.has_slipped |= judgement.verdict == Verdict::Wrong;
            say("try again, or type hint or skip")?;
            return Ok(false);
        }
        attempt.moves.push(mv);
        for reply in judgement.replies {
            say(format_args!("{}: {reply}", attempt.record().end().turn()))?;
            attempt.moves.push(reply);
        }
        attempt.draw()?;
        if judgement.solved {
            say("solved")?;
        }
        Ok(judgement.solved)
    }
}

pub fn run(path: &Path, options: &GameOptions, engine: Engine, limits: Limits) -> Result<ExitCode> {
    ensure!(path.as_os_str() != "-", "the answers come from stdin, so the puzzles must be in a file");
    let (mut positions, mut exit_code) = (Vec::new(), ExitCode::SUCCESS);
    for entry in puzzle_file::read(path, options)? {
        match entry {
            Ok(position) if position.must_pass() => positions.push(position.after(Move::Pass)?),
            Ok(position) => positions.push(position),
            Err(fault) => {
                stderr::complain(format_args!("{}: {fault}", path.display()));
                exit_code = ExitCode::FAILURE;
            }
        }
    }
    ensure!(
        !positions.is_empty(),
        "{} holds no puzzle; `monoku puzzles` finds them in games",
        path.display()
    );
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    Quiz { positions, engine, limits, keyboard: Keyboard::new()?, interrupt: interrupt.clone() }.run()?;
    Ok(interrupt.exit_code(exit_code))
}
