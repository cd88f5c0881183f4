//! The NBoard protocol, version 2. It has no error reply, so a bad line gets a `status` line.

use std::io;
use std::ops::ControlFlow;

use super::options::Options;
use super::session::{NAME, Output, Request, Session};
use crate::base::{Color, LineTooLong, Move, ParseError, excerpt, split_word};
use crate::book::Book;
use crate::engine::{BadLevel, Engine, Goal, Query, ResourceError};
use crate::game::{Game, Position};
use crate::growth::{GrowthError, learn};
use crate::othello;
use crate::record::ggf::{self, move_name};
use crate::search::{Certainty, Clock, Limits, Report, StopSignal};

/// A solve costs about as much as a midgame search this many plies shorter.
const SOLVE_BONUS: u32 = 6;

pub(super) fn recognises(word: &str) -> bool {
    ["nboard", "set", "move", "go", "hint", "ping", "learn", "analyze"].contains(&word)
}

/// The move, and any score and seconds, of `F5/-1.00/0.5` or of Edax's `F5 -1.00 0.5`.
pub fn move_fields(text: &str) -> Vec<&str> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_number = |word: &&str| word.parse::<f64>().is_ok();
    if (2..=3).contains(&words.len()) && words[1..].iter().all(is_number) {
        return words;
    }
    text.split('/').map(str::trim).collect()
}

#[derive(Debug, thiserror::Error)]
enum CommandError {
    #[error(transparent)]
    TooLong(#[from] LineTooLong),
    #[error("expected a number from 1 up, found {}", excerpt(.0))]
    NotPositive(String),
    #[error(transparent)]
    Level(#[from] BadLevel),
    #[error("game, {0}")]
    Game(ParseError),
    #[error(transparent)]
    Move(Box<dyn std::error::Error>),
    #[error(transparent)]
    Resources(#[from] ResourceError),
    #[error("cannot learn: {0}")]
    Learn(#[from] GrowthError),
    #[error(transparent)]
    Output(#[from] io::Error),
}

pub(super) struct NBoard {
    options: Options,
    engine: Engine,
    game: ggf::Game,
    depth: Option<u32>,
    /// The position after the last move that the engine chose.
    answered: Option<othello::Position>,
}

impl Session for NBoard {
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>> {
        let result = match &request.line {
            Ok(line) if line.trim().eq_ignore_ascii_case("quit") => return Ok(ControlFlow::Break(())),
            Ok(line) => self.execute(line, &request.stop, output),
            &Err(error) => Err(error.into()),
        };
        match result {
            Err(CommandError::Output(error)) => return Err(error),
            Err(error) => output.line(format_args!("status error: {error}"))?,
            Ok(()) => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn ponder(&mut self, stop: &StopSignal) {
        if let Some(position) = self.answered.filter(|_| self.options.ponder) {
            self.engine.ponder(&Position::Othello(position), stop);
        }
    }
}

impl NBoard {
    pub fn new(options: Options, engine: Engine) -> NBoard {
        NBoard { options, engine, game: ggf::Game::new(), depth: None, answered: None }
    }

    fn execute(&mut self, line: &str, stop: &StopSignal, output: &mut Output) -> Result<(), CommandError> {
        let (command, argument) = split_word(line);
        match command.to_ascii_lowercase().as_str() {
            "nboard" => output.line(format_args!("set myname {NAME}"))?,
            "set" => self.set(argument)?,
            "move" => self.play(argument)?,
            "go" => self.go(stop, output)?,
            "hint" => self.hint(positive(argument)?, stop, output)?,
            "analyze" => self.analyze(stop, output)?,
            "ping" => output.line(format!("pong {argument}").trim_end())?,
            "learn" => self.learn(stop, output)?,
            _ => {}
        }
        // The GUI sends the engine's move back; any other change of position ends the opponent's turn.
        let changes_position = ["move", "set"].iter().any(|word| command.eq_ignore_ascii_case(word));
        self.answered.take_if(|answered| changes_position && *answered != self.game.position());
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), CommandError> {
        let with_slashes = move_fields(text).join("/");
        self.game.play(None, &with_slashes).map_err(|cause| CommandError::Move(cause.into()))
    }

    fn set(&mut self, setting: &str) -> Result<(), CommandError> {
        let (key, value) = split_word(setting);
        match key.to_ascii_lowercase().as_str() {
            "depth" => self.depth = Some(positive(value)?),
            "level" => self.options.skill.level = value.parse()?,
            "game" => {
                self.game = ggf::Game::parse(value).map_err(CommandError::Game)?;
                self.options.reseed();
            }
            _ => {}
        }
        Ok(())
    }

    fn limits(&self, position: othello::Position, clock: Clock) -> Limits {
        let solvable = |depth: u32| position.empties() <= depth.saturating_add(SOLVE_BONUS);
        let depth =
            self.depth.map(|depth| if solvable(depth) { depth.max(position.empties()) } else { depth });
        self.options.move_limits(clock, Position::Othello(position).moves_ahead(), depth, None)
    }

    fn go(&mut self, stop: &StopSignal, output: &mut Output) -> Result<(), CommandError> {
        let board = self.game.position();
        let position = Position::Othello(board);
        let query = self.options.scored_move(&position, self.limits(board, self.game.clock()));
        let report = self.engine.search(&position, &query, stop, &mut |_| {})?;
        self.answered = report.best_move().and_then(|mv| board.after(mv).ok());

        let mv = move_name(report.best_move().unwrap_or(Move::Pass));
        let score = report.best().score.number();
        if report.is_from_book {
            self.show_book(report.best_move(), output)?;
        }
        output.line(node_stats(&report))?;
        Ok(output.line(format_args!("=== {mv}/{score:.2}/{:.3}", report.elapsed.as_secs_f64()))?)
    }

    fn hint(&mut self, lines: u32, stop: &StopSignal, output: &mut Output) -> Result<(), CommandError> {
        let position = self.game.position();
        let query = Query::new(Goal::Lines(lines as usize), self.limits(position, Clock::default()));
        let mut shown = Vec::new();
        let mut show = |report: &Report, output: &mut Output| {
            if shown == report.lines {
                return Ok(());
            }
            shown.clone_from(&report.lines);
            search_lines(report).try_for_each(|line| output.line(line))
        };
        output.line("status thinking")?;
        self.show_book(None, output)?;
        // A failed write shows again in the lines after the search.
        let mut progress = |report: &Report| drop(show(report, output));
        let report = self.engine.search(&Position::Othello(position), &query, stop, &mut progress)?;
        show(&report, output)?;
        output.line(node_stats(&report))?;
        Ok(output.line("status")?)
    }

    /// A line for each move that has a score in the book, or `only` for one.
    fn show_book(&mut self, only: Option<Move>, output: &mut Output) -> io::Result<()> {
        let position = Position::Othello(self.game.position());
        let Some(book) = self.engine.book() else { return Ok(()) };
        for known in book.probe(&position).moves {
            if !only.map_or(known.score.is_some(), |mv| mv == known.mv) {
                continue;
            }
            let (mv, score) = (move_name(known.mv), known.line(Game::Othello).score.number());
            let games = position.after(known.mv).ok().and_then(|next| book.games(&next)).unwrap_or(0);
            let depth =
                if known.proof >= Certainty::Outcome { "100%".into() } else { known.depth.to_string() };
            output.line(format_args!("book {mv} {score:.2} {} {depth}", games.min(i32::MAX as u64)))?;
        }
        Ok(())
    }

    /// Only a book of the user's own can learn.
    fn learn(&mut self, stop: &StopSignal, output: &mut Output) -> Result<(), CommandError> {
        let mut learnt = Ok(());
        if let Some(path) = self.engine.book().and_then(|book| Some(book.file()?.to_owned())) {
            let limits = self.limits(self.game.positions()[0], Clock::default());
            let book = Book::open_or_create(&path).map_err(GrowthError::from);
            learnt = book.and_then(|book| learn(&mut self.engine, &book, &self.game.record(), limits, stop));
        }
        output.line("learned")?;
        Ok(learnt?)
    }

    /// Scores the game's positions from the last to the first, so that each search helps the next.
    fn analyze(&mut self, stop: &StopSignal, output: &mut Output) -> Result<(), CommandError> {
        let positions = self.game.positions();
        let limits: Vec<Limits> =
            positions.iter().map(|&position| self.limits(position, Clock::default())).collect();
        self.engine.in_series(|engine| {
            for (moves_made, &position) in positions.iter().enumerate().rev() {
                let query = Query::new(Goal::Lines(1), limits[moves_made]);
                let report = engine.search(&Position::Othello(position), &query, stop, &mut |_| {})?;
                if stop.is_raised() {
                    break;
                }
                // NBoard's graph is drawn from Black's side. A subtraction cannot give the `-0.00` of a negation.
                let score = report.best().score.number();
                let for_black = if position.turn() == Color::Black { score } else { 0.0 - score };
                output.line(format_args!("analysis {moves_made} {for_black:.2}"))?;
            }
            Ok(())
        })
    }
}

fn positive(text: &str) -> Result<u32, CommandError> {
    let number = text.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| CommandError::NotPositive(text.into()))
}

fn node_stats(report: &Report) -> String {
    format!("nodestats {} {:.3}", report.nodes, report.elapsed.as_secs_f64())
}

fn search_lines(report: &Report) -> impl Iterator<Item = String> {
    report.lines.iter().filter(|line| !line.pv.is_empty()).map(|line| {
        let pv: String = line.pv.iter().copied().map(move_name).collect();
        let depth = match line.proof {
            Certainty::Exact => "100%".into(),
            Certainty::Outcome => "100%W".into(),
            Certainty::Selective(percent) => format!("{}@{percent}%", report.depth),
            Certainty::Estimate => report.depth.to_string(),
        };
        format!("search {pv} {:.2} 0 {depth}", line.score.number())
    })
}
