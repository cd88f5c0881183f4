//! `monoku play`.

mod analyst;
mod colored;
mod command;
mod drill;
mod editor;
mod facts;
mod keyboard;
mod quiz;
mod saved;
mod saver;
mod screen;
mod script;
mod side;
mod table;
mod terminal;
mod variations;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};

use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, GameOptions, LimitOptions};
use crate::base::Random;
use crate::book::{Book, BookSource};
use crate::engine::Level;
use crate::game::{Game, GameState, Seat, Variant};
use crate::renju::OpeningRule;
use drill::Drill;
use keyboard::Keyboard;
use saver::Saver;
use side::Side;
use table::Table;
use terminal::Terminal;

const DEFAULT_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameOptions,
    /// Who begins as Black: human, engine, or the engine's level [default: human, unless --white is]
    #[arg(long, value_name = "WHO", value_parser = Side::parse)]
    black: Option<Side>,
    /// Likewise for White [default: engine, unless --black is]
    #[arg(long, value_name = "WHO", value_parser = Side::parse)]
    white: Option<Side>,
    /// The engine's strength, from 1 for a beginner [default: 10]
    #[arg(long, value_name = "1..10")]
    level: Option<Level>,
    /// Negotiate the opening: rif, yamaguchi, soosorv-N, tarannikov, taraguchi-N or swap2
    #[arg(long, value_name = "RULE", conflicts_with = "resume")]
    opening_rule: Option<OpeningRule>,
    /// Go on with the first game of this file, in any format
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Let the other side play the moves of --book, as often as its games did, and say when you leave them
    #[arg(long)]
    drill: bool,
    /// In a drill, the other side plays as this player did
    #[arg(long, value_name = "NAME", requires = "drill")]
    player: Option<String>,
    /// Save the game to this file after every move; other games in it are first kept as FILE.~N~
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Ask the puzzles of this file: from `monoku puzzles`, or any positions, one to a line or in SGF
    #[arg(long, value_name = "FILE", conflicts_with_all = ["black", "white", "level", "opening_rule", "resume", "out", "drill"])]
    quiz: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    fn new_game(&self) -> Result<GameState, UsageError> {
        let implied = self.opening_rule.map_or(Game::Othello, |rule| Game::FiveInARow(rule.usual_game()));
        let variant = self.game.variant(Some(implied))?.unwrap_or(Variant::usual(implied));
        let variant = self.drilled_variant().unwrap_or(variant);
        GameState::at_start(variant, self.opening_rule).map_err(|error| UsageError(error.to_string()))
    }

    fn book(&self) -> BookSource {
        self.engine.book.clone().unwrap_or(BookSource::BuiltIn)
    }

    /// The game of a drill's book, unless the options choose one.
    fn drilled_variant(&self) -> Option<Variant> {
        let is_chosen = self.game.game.is_some() || self.game.size.is_some() || self.opening_rule.is_some();
        match self.book() {
            BookSource::File(path) if self.drill && !is_chosen && self.game.blocks().is_none() => {
                Book::open(&path).ok()?.only_variant().ok()?
            }
            _ => None,
        }
    }

    fn drill(&self, game: &GameState) -> Result<Option<Drill>> {
        let book = self.drill.then(|| self.book().open(game.variant().game())).transpose()?;
        Ok(book.map(|book| Drill::new(book, self.player.clone(), game.clone())))
    }

    /// With the saved sides, if it was saved by `play`.
    fn resumed_table(&self, path: &Path) -> Result<Table> {
        let at_the_given_level = |side| match side {
            Side::Engine(_) if self.level.is_some() => Side::Engine(None),
            side => side,
        };
        Table::resumed(saved::load(path, 1, &self.game.hints())?, |game, saved| {
            self.sides(game, saved.map(|sides| sides.map(at_the_given_level)))
        })
    }

    /// By seat: those of the options, or else the saved ones, or else a person to act against the engine.
    fn sides(&self, game: &GameState, saved: Option<[Side; 2]>) -> [Side; 2] {
        let sides = match (self.black, self.white, saved) {
            (Some(black), Some(white), _) => [black, white],
            (Some(black), None, _) => [black, black.usual_opponent()],
            (None, Some(white), _) => [white.usual_opponent(), white],
            (None, None, Some(saved)) => saved,
            (None, None, None) if game.seat_to_act() == Seat::First => [Side::Human, Side::Engine(None)],
            (None, None, None) => [Side::Engine(None), Side::Human],
        };
        sides.map(|side| if side == Side::Engine(None) { Side::Engine(self.level) } else { side })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(path) = &args.quiz {
        return quiz::run(path, &args.game, args.engine.engine_on_all_cores()?, args.limits.limits());
    }
    let table = match &args.resume {
        Some(path) => {
            args.resumed_table(path).with_context(|| format!("cannot resume {}", path.display()))?
        }
        None => {
            let game = args.new_game()?;
            let sides = args.sides(&game, None);
            Table::new(game, sides)
        }
    };
    // Every step is saved as it is taken, so there is nothing to wind up.
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let saver = Saver::new(table.record(), interrupt.clone());
    if let Some(out) = &args.out {
        saver.check_format(out)?;
        super::output::check_writable(out)?;
    }
    let mut terminal = Terminal {
        engine: args.engine.engine_on_all_cores()?,
        book: args.book(),
        drill: args.drill(&table.game)?,
        table,
        limits: args.limits.limits().or_time(DEFAULT_TIME),
        seed: args.game.seed.unwrap_or_else(Random::fresh_seed),
        seed_is_given: args.game.seed.is_some(),
        out: args.out.clone(),
        is_unsaved: false,
        saver,
        keyboard: Keyboard::new()?,
        interrupt: interrupt.clone(),
    };
    terminal.run()?;
    Ok(interrupt.exit_code(if terminal.is_unsaved { ExitCode::FAILURE } else { ExitCode::SUCCESS }))
}
