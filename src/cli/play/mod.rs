//! `monoku play`.

mod keyboard;
mod saved;
mod saver;
mod side;
mod terminal;

use std::fs::File;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, GameOptions, LimitOptions};
use crate::base::Random;
use crate::engine::Level;
use crate::game::{Game, GameState, Seat, Variant};
use crate::record::{self, Found, Hints, Record};
use crate::renju::OpeningRule;
use keyboard::Keyboard;
use saver::Saver;
use side::Side;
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
    /// Save the game to this file after every move; other games in it are first kept as FILE.~N~
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    fn load(&self, path: &Path) -> Result<Record> {
        let hints = Hints {
            game: self.game.game,
            size: self.game.size,
            blocks: self.game.blocks(),
            ..Hints::default()
        };
        let mut first = Err(anyhow!("it holds no game"));
        record::read(File::open(path)?, None, &hints, &mut |found| {
            first = match found {
                Found::Game(_, record) => Ok(*record),
                Found::Fault(_, cause) => Err(anyhow!(cause)),
                Found::Guess(_) | Found::Warning(_) => return ControlFlow::Continue(()),
            };
            ControlFlow::Break(())
        });
        first
    }

    fn new_game(&self) -> Result<GameState, UsageError> {
        let implied = self.opening_rule.map_or(Game::Othello, |rule| Game::FiveInARow(rule.usual_game()));
        let variant = self.game.variant(Some(implied))?.unwrap_or(Variant::usual(implied));
        GameState::at_start(variant, self.opening_rule).map_err(|error| UsageError(error.to_string()))
    }

    /// The game, and its sides by seat if it was saved by `play`.
    fn resumed_game(&self, path: &Path) -> Result<(GameState, Option<[Side; 2]>)> {
        let record = self.load(path)?;
        let game = saved::resume(&record)?;
        let saved_side = |seat| match Side::named(&record.tags.players[game.color_of(seat).index()])? {
            Side::Engine(_) if self.level.is_some() => Some(Side::Engine(None)),
            side => Some(side),
        };
        let sides = saved_side(Seat::First).zip(saved_side(Seat::Second)).map(<[Side; 2]>::from);
        Ok((game, sides))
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
    let (game, saved_sides) = match &args.resume {
        Some(path) => args.resumed_game(path).with_context(|| format!("cannot resume {}", path.display()))?,
        None => (args.new_game()?, None),
    };
    let sides = args.sides(&game, saved_sides);
    // Every step is saved as it is taken, so there is nothing to wind up.
    let interrupt = Interrupt::catch_or_exit(|| {})?;
    let saver = Saver::new(saved::record_of(&game, sides.map(Side::name)), interrupt.clone());
    if let Some(out) = &args.out {
        saver.check_format(out)?;
    }
    let mut terminal = Terminal {
        sides,
        game,
        engine: args.engine.engine_on_all_cores()?,
        limits: args.limits.limits().or_time(DEFAULT_TIME),
        seed: args.game.seed.unwrap_or_else(Random::fresh_seed),
        out: args.out.clone(),
        is_unsaved: false,
        saver,
        keyboard: Keyboard::new()?,
        interrupt: interrupt.clone(),
    };
    terminal.run()?;
    Ok(interrupt.exit_code(if terminal.is_unsaved { ExitCode::FAILURE } else { ExitCode::SUCCESS }))
}
