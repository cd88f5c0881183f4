//! The conversation at the terminal: prompts, commands and the engine's turns.

use std::fmt::Display;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::analyst::Analyst;
use super::command::{Command, HELP, STUDY_HELP, parse_decision};
use super::drill::Drill;
use super::keyboard::Keyboard;
use super::saved;
use super::saver::Saver;
use super::screen::{self, say};
use super::side::Side;
use super::table::Table;
use crate::base::{Color, Move, Random, Scanner, plain};
use crate::book::{BookSource, GameFilter};
use crate::cli::book::table;
use crate::cli::interrupt::Interrupt;
use crate::engine::{Engine, Goal, Level, Query, Skill};
use crate::game::GameState;
use crate::record::Record;
use crate::renju::{Decision, Notation};
use crate::search::Limits;

pub struct Terminal {
    pub table: Table,
    pub engine: Engine,
    pub book: BookSource,
    pub drill: Option<Drill>,
    pub limits: Limits,
    pub seed: u64,
    /// The user has chosen the seed, so a new game keeps it.
    pub seed_is_given: bool,
    /// Where the game is saved after every step.
    pub out: Option<PathBuf>,
    /// The last save there has failed.
    pub is_unsaved: bool,
    pub saver: Saver,
    pub keyboard: Keyboard,
    pub interrupt: Interrupt,
}

fn refuse(cause: impl Display) -> io::Result<()> {
    say(format_args!("{cause}; help lists the commands"))
}

impl Terminal {
    pub fn run(&mut self) -> Result<()> {
        say(HELP)?;
        self.draw()?;
        while !self.interrupt.is_raised() {
            let is_paused = self.table.game.is_over() || self.table.is_studying();
            let engines_level = if is_paused { None } else { self.table.side_to_act().level() };
            let has_human = self.table.sides.contains(&Side::Human) || self.table.is_studying();
            if let (Some(drill), None, false) = (&mut self.drill, engines_level, is_paused) {
                drill.announce_end(&self.table.game)?;
            }
            let line = match (has_human, engines_level) {
                (true, None) => self.keyboard.wait_for_line(&self.prompt())?,
                (true, Some(_)) => None,
                // Between engines, commands are obeyed between the moves.
                (false, _) => self.keyboard.line_if_typed(),
            };
            if let Some(line) = line {
                if self.obey(Command::parse(&line))?.is_break() {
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

    fn prompt(&self) -> String {
        let (game, color) = (&self.table.game, self.table.game.turn());
        match game.pending_task() {
            _ if self.table.is_studying() => format!("study, {}> ", self.table.position().turn()),
            _ if game.is_over() => "game over> ".into(),
            Some(task) => format!("{color}, {task}> "),
            None => format!("{color}> "),
        }
    }

    fn obey(&mut self, command: Command) -> Result<ControlFlow<()>> {
        let is_studying = self.table.is_studying();
        match command {
            Command::Quit => return Ok(ControlFlow::Break(())),
            Command::Nothing => {}
            Command::Help => say(format_args!("{HELP}\n{STUDY_HELP}"))?,
            Command::Book => self.show_book()?,
            Command::Again => self.drill_again()?,
            Command::Board => self.draw()?,
            Command::Save("") => say("save needs a file name")?,
            Command::Save(path) => {
                if self.save(Path::new(path))? {
                    say(format_args!("saved in {path}"))?;
                }
            }
            Command::Undo if is_studying => self.step(-1)?,
            Command::Undo => self.undo()?,
            Command::Step(moves) => self.step(moves)?,
            Command::Try(moves) => self.try_moves(moves)?,
            Command::Return => {
                self.table.return_to_game();
                self.draw()?;
            }
            Command::Adopt => match self.table.adopt() {
                Ok(()) => self.save_and_draw()?,
                Err(cause) => say(cause)?,
            },
            Command::Switch => {
                self.table.sides.reverse();
                self.save_and_draw()?;
            }
            Command::Seat(color, side) => {
                self.table.seat(color, side);
                self.save_and_draw()?;
            }
            Command::Position("") => say(self.table.position())?,
            Command::Position(text) => self.begin(saved::from_text(text, self.table.game.variant()))?,
            Command::Load("") => say("load needs a file name")?,
            Command::Load(text) => self.begin(saved::load_named(text))?,
            _ if self.table.position().outcome().is_some() => say("the game is over; undo, save or quit")?,
            Command::Scores => {
                let diagram = self.table.diagram();
                self.analyst().show_scores(diagram)?;
            }
            Command::Analyze => self.analyst().analyze()?,
            Command::Solve => self.analyst().solve()?,
            _ if !is_studying && self.table.side_to_act() != Side::Human => say("the engines are playing")?,
            Command::Hint => {
                let hint = self.think(Level::FULL)?;
                say(format_args!("hint: {hint}"))?;
            }
            Command::Go if is_studying => {
                let choice = self.think(Level::FULL)?;
                self.try_moves(&choice.to_string())?;
            }
            Command::Go => self.take_engines_turn(Level::FULL)?,
            Command::Play(moves) if is_studying => self.try_moves(moves)?,
            Command::Play(text) => self.take_persons_turn(text)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn analyst(&mut self) -> Analyst<'_> {
        let position = self.table.position();
        Analyst { engine: &mut self.engine, keyboard: &mut self.keyboard, limits: self.limits, position }
    }

    fn show_book(&self) -> Result<()> {
        let studied = self.table.is_studying().then(|| GameState::new(self.table.position()));
        let game = studied.as_ref().unwrap_or(&self.table.game);
        self.say_opening()?;
        let book = self.book.open(game.variant().game());
        Ok(match book.and_then(|book| book.summary_of_game(game, &GameFilter::default())) {
            Ok(summary) if summary.is_empty() => say("the book does not have this position"),
            Ok(summary) => say(table::text(&summary)),
            Err(error) => say(format_args!("cannot read the book: {error}")),
        }?)
    }

    fn say_opening(&self) -> io::Result<()> {
        self.table.opening_name().map_or(Ok(()), |name| say(format_args!("opening: {name}")))
    }

    fn drill_again(&mut self) -> io::Result<()> {
        let Some(drill) = &mut self.drill else { return say("again is for play --drill") };
        self.table = Table::new(drill.again(), self.table.sides);
        self.saver.begin(self.table.record());
        self.draw()
    }

    fn undo(&mut self) -> io::Result<()> {
        let sides = self.table.sides;
        if self.table.game.undo_last_step_of(|seat| sides[seat.index()] == Side::Human) {
            self.save_and_draw()
        } else {
            say("there is nothing to undo")
        }
    }

    fn step(&mut self, moves: isize) -> io::Result<()> {
        self.table.study().step(moves);
        self.draw()
    }

    /// Plays them in a variation, as far as they are legal.
    fn try_moves(&mut self, text: &str) -> io::Result<()> {
        let moves = match Scanner::new(&plain(text)).all_moves() {
            Ok(moves) => moves,
            Err(error) => return refuse(error.cause),
        };
        self.table.study();
        let variant = self.table.game.variant();
        for mv in moves.into_iter().filter(|&mv| variant.is_numbered(mv)) {
            if let Err(cause) = self.table.play_in_variation(mv) {
                refuse(format_args!("{mv} {cause}"))?;
                break;
            }
        }
        self.save_and_draw()
    }

    /// Another game, in which the person has the side to move.
    fn begin(&mut self, record: Result<Record>) -> io::Result<()> {
        let [first, second] = self.table.sides;
        let seat = |game: &GameState, _| {
            let is_persons_turn = [first, second][game.seat_to_act().index()] == Side::Human;
            if is_persons_turn { [first, second] } else { [second, first] }
        };
        self.table = match record.and_then(|record| Table::resumed(record, seat)) {
            Ok(table) => table,
            Err(error) => return say(format_args!("{error:#}")),
        };
        if !self.seed_is_given {
            self.seed = Random::fresh_seed();
        }
        self.saver.begin(self.table.record());
        self.draw()
    }

    fn take_persons_turn(&mut self, text: &str) -> Result<()> {
        let mut game = self.table.game.clone();
        let color = game.turn();
        let decision = match parse_decision(text, game.pending_task()) {
            Ok(decision) => decision,
            Err(error) => return Ok(refuse(error.cause)?),
        };
        if let Err(cause) = game.decide(&decision, Notation::USUAL) {
            return Ok(refuse(cause)?);
        }
        if let Some(drill) = &mut self.drill
            && !drill.lets_pass(&self.table.game, &decision)?
        {
            return Ok(());
        }
        self.table.game = game;
        Ok(self.finish_turn(color, &decision)?)
    }

    fn take_engines_turn(&mut self, level: Level) -> Result<()> {
        let color = self.table.game.turn();
        let decision = self.think(level)?;
        self.table.game.decide(&decision, Notation::USUAL)?;
        Ok(self.finish_turn(color, &decision)?)
    }

    fn think(&mut self, level: Level) -> Result<Decision> {
        if let Some(drill) = self.drill.as_mut().filter(|_| !self.table.is_studying())
            && let Some(decision) =
                drill.reply(&self.table.game, self.seed, self.table.side_to_act() == Side::Human)?
        {
            return Ok(decision);
        }
        let skill = Skill { seed: self.seed, at_random: false, level };
        let opening = self.table.game.pending_opening().filter(|_| !self.table.is_studying());
        self.keyboard.until_now(|stop| {
            if let Some(opening) = opening
                && let Some(advice) = self.engine.advise(opening, skill, self.limits, stop)?
            {
                return Ok(advice.decision);
            }
            let query = Query::new(Goal::BestMove(skill), self.limits);
            let report = self.engine.search(&self.table.position(), &query, stop, &mut |_| {})?;
            if report.is_from_book {
                say(format_args!("from the book"))?;
            }
            Ok(Decision::Place(report.best_move().unwrap_or(Move::Pass)))
        })?
    }

    /// What follows a step by the holder of `color`: any forced pass, saving, and the board.
    fn finish_turn(&mut self, color: Color, decision: &Decision) -> io::Result<()> {
        say(format_args!("{color}: {decision}"))?;
        if self.table.game.pass_if_forced() {
            say(format_args!("{} has no move and passes", !color))?;
        }
        self.save_to_out()?;
        if matches!(decision, Decision::Place(_) | Decision::Offer(_) | Decision::Keep(_)) {
            self.draw()?;
        }
        Ok(())
    }

    fn save_and_draw(&mut self) -> io::Result<()> {
        self.save_to_out()?;
        self.draw()
    }

    fn save_to_out(&mut self) -> io::Result<()> {
        if let Some(out) = self.out.clone() {
            self.is_unsaved = !self.save(&out)?;
        }
        Ok(())
    }

    /// Whether it worked. A failure is told, and the game goes on.
    fn save(&mut self, path: &Path) -> io::Result<bool> {
        let result = self.saver.save(&self.table.record(), path);
        if let Err(error) = &result {
            say(format_args!("{error:#}"))?;
        }
        Ok(result.is_ok())
    }

    fn draw(&self) -> io::Result<()> {
        let is_studying = self.table.is_studying();
        screen::draw(&self.table.diagram(), is_studying || self.table.game.pending_opening().is_none())?;
        self.say_opening()?;
        if is_studying { say(self.table.whereabouts()) } else { Ok(()) }
    }
}
