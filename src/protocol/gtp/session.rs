//! A GTP conversation's game and clocks, and the commands that play.

use std::time::{Duration, Instant};

use super::error::{Answer, CommandError};
use super::timer::{TimeSettings, Timer};
use super::wire::{self, NOTATION, words};
use crate::base::{Color, Evaluation, Move, split_word};
use crate::engine::{Engine, Query};
use crate::game::{Game, GameState, Position, Variant};
use crate::protocol::options::Options;
use crate::renju::IllegalDecision;
use crate::search::{Clock, Limits, Progress, StopSignal};

pub struct Gtp {
    pub(super) options: Options,
    pub(super) engine: Engine,
    pub(super) game: GameState,
    /// The command line or `set_game` has chosen the game.
    pub(super) game_is_named: bool,
    time_settings: TimeSettings,
    timers: [Timer; 2],
    limits: MoveLimits,
    /// Of the last move that the engine chose.
    last_score: Option<Evaluation>,
    pub(super) last_is_from_book: bool,
    /// The position after the last `genmove`.
    answered: Option<Position>,
}

/// The limits for which GTP has no command of its own.
#[derive(Clone, Copy, Default)]
struct MoveLimits {
    per_move: Option<Duration>,
    increment: Duration,
    depth: Option<u32>,
    nodes: Option<u64>,
}

impl Gtp {
    pub fn new(options: Options, engine: Engine) -> Gtp {
        let variant = options.variant.unwrap_or(Variant::usual(Game::Othello));
        Gtp {
            options,
            engine,
            game: GameState::new(variant.start()),
            game_is_named: options.variant.is_some(),
            time_settings: TimeSettings::default(),
            timers: [Timer::Unlimited; 2],
            limits: MoveLimits::default(),
            last_score: None,
            last_is_from_book: false,
            answered: None,
        }
    }

    /// A new game with fresh clocks.
    pub(super) fn begin(&mut self, game: GameState) {
        self.set_up(game);
        self.timers = [self.time_settings.start(); 2];
    }

    /// A new game on the running clocks.
    pub(super) fn set_up(&mut self, game: GameState) {
        self.game = game;
        self.options.reseed();
    }

    pub(super) fn has_moved_last(&self) -> bool {
        self.answered.as_ref() == Some(self.game.position())
    }

    pub(super) fn play(&mut self, arguments: &str) -> Answer {
        let [color, vertex] = words(arguments, "a colour and a vertex")?;
        let mv = wire::vertex(vertex)?;
        let color = wire::color(color)?;
        self.game
            .play_or_lay_out(color, mv)
            .map_err(|cause| CommandError::IllegalMove { vertex: vertex.into(), cause })?;
        Ok(String::new())
    }

    pub(super) fn undo(&mut self) -> Answer {
        if self.game.undo() { Ok(String::new()) } else { Err(CommandError::CannotUndo) }
    }

    pub(super) fn genmove(&mut self, color: &str, stop: &StopSignal) -> Answer {
        self.choose_and_play(wire::color(color)?, Vec::new(), stop, &mut |_| {})
    }

    /// Plays the best move among `only`, or among all if that is empty.
    pub(super) fn choose_and_play(
        &mut self,
        color: Color,
        only: Vec<Move>,
        stop: &StopSignal,
        progress: Progress,
    ) -> Answer {
        let began = Instant::now();
        let mv = self.choose(color, only, stop, progress)?;
        let vertex = wire::vertex_name(mv);
        if let Err(cause) = self.game.play_as(color, mv) {
            return Err(CommandError::IllegalMove { vertex, cause });
        }
        self.answered = Some(self.game.position().clone());
        self.charge(color, began.elapsed());
        Ok(vertex)
    }

    pub(super) fn reg_genmove(&mut self, color: &str, stop: &StopSignal) -> Answer {
        self.choose(wire::color(color)?, Vec::new(), stop, &mut |_| {}).map(wire::vertex_name)
    }

    pub(super) fn position_for(&self, color: Color) -> Result<Position, CommandError> {
        self.game.position_for(color).map_err(|cause| CommandError::CannotMove { color, cause })
    }

    /// `progress` hears of each iteration, and last of the answer.
    fn choose(
        &mut self,
        color: Color,
        only: Vec<Move>,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Move, CommandError> {
        let position = self.position_for(color)?;
        let query = Query { only, ..self.options.scored_move(&position, self.move_limits(color, &position)) };
        let report = self.engine.search(&position, &query, stop, progress)?;
        progress(&report);
        self.last_score = Some(report.best().score);
        self.last_is_from_book = report.is_from_book;
        Ok(report.best_move().unwrap_or(Move::Pass))
    }

    pub(super) fn last_score(&self) -> Answer {
        Ok(self.last_score.ok_or(CommandError::NoScore)?.to_string())
    }

    /// The next decision of an opening. It is a game of its own, and leaves the board as it is.
    pub(super) fn negotiate(&mut self, arguments: &str, stop: &StopSignal) -> Answer {
        let began = Instant::now();
        let (rule, decisions) = split_word(arguments);
        let mut game = GameState::at_start(self.game.variant(), Some(rule.parse()?))?;
        game.follow_opening(decisions, NOTATION).map_err(CommandError::Decisions)?;
        let opening = game.pending_opening().ok_or(IllegalDecision::OpeningOver)?;
        let limits = self.move_limits(game.turn(), game.start());
        let advice = self.engine.advise(opening, self.options.skill, limits, stop)?;
        self.charge(game.turn(), began.elapsed());
        Ok(advice.ok_or(IllegalDecision::OpeningOver)?.decision.text(NOTATION))
    }

    pub(super) fn set_level(&mut self, level: &str) -> Answer {
        self.options.skill.level = level.parse()?;
        Ok(String::new())
    }

    pub(super) fn set_seed(&mut self, seed: &str) -> Answer {
        self.options.set_seed(wire::number(seed)?);
        Ok(String::new())
    }

    fn move_limits(&self, color: Color, position: &Position) -> Limits {
        let MoveLimits { per_move, increment, depth, nodes } = self.limits;
        let clock = self.time_settings.clock(self.timers[color.index()]);
        let clock = Clock { per_move, increment: clock.increment + increment, ..clock };
        self.options.move_limits(clock, position.moves_ahead(), depth, nodes)
    }

    fn charge(&mut self, color: Color, spent: Duration) {
        let timer = &mut self.timers[color.index()];
        *timer = self.time_settings.after_move(*timer, spent);
        if let Timer::Main(left) = timer {
            *left += self.limits.increment;
        }
    }

    pub(super) fn time_settings(&mut self, arguments: &str) -> Answer {
        let [main, period, stones] = words(arguments, "main time, byo-yomi time and byo-yomi stones")?;
        self.time_settings = TimeSettings {
            main: wire::seconds(main)?,
            period: wire::seconds(period)?,
            period_stones: wire::number(stones)?,
        };
        self.timers = [self.time_settings.start(); 2];
        Ok(String::new())
    }

    pub(super) fn set_limits(&mut self, arguments: &str) -> Answer {
        let mut limits = MoveLimits::default();
        for (key, value) in wire::pairs(arguments) {
            match key.as_str() {
                "time" => limits.per_move = Some(wire::seconds(value)?),
                "increment" => limits.increment = wire::seconds(value)?,
                "depth" => limits.depth = Some(wire::number(value)?),
                "nodes" => limits.nodes = Some(wire::number(value)?),
                _ => return Err(CommandError::UnknownKey { key, known: "time, increment, depth or nodes" }),
            }
        }
        self.limits = limits;
        Ok(String::new())
    }

    pub(super) fn time_left(&mut self, arguments: &str) -> Answer {
        let [color, time, stones] = words(arguments, "a colour, a time and a number of stones")?;
        let (left, stones) = (wire::seconds(time)?, wire::number(stones)?);
        self.timers[wire::color(color)?.index()] =
            if stones == 0 { Timer::Main(left) } else { Timer::Overtime { left, stones } };
        Ok(String::new())
    }
}
