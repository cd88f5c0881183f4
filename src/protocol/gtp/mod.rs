//! The Go Text Protocol, version 2, for every game.

mod study;
mod timer;
mod views;
mod wire;

pub use views::game_id;
pub use wire::{NOTATION, vertex, vertex_name};

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{NAME, Options, Output, Request, Session, VERSION};
use crate::base::{Color, Evaluation, IllegalMove, Move, Random, split_word};
use crate::engine::Engine;
use crate::game::{Blocks, Game, Position, UnknownGame, Variant};
use crate::renju::Opening;
use crate::search::{Clock, Limits, Query, StopSignal};
use timer::{TimeSettings, Timer};
use wire::{Command, words};

/// The text of a success or of a failure. A command that fails changes nothing.
type Answer = Result<String, String>;
type Handler = fn(&mut Gtp, &str, &StopSignal) -> Answer;

/// Only passes can make a game so long.
const MOST_UNDOS: usize = 10_000;

const COMMANDS: &[(&str, Handler)] = &[
    ("protocol_version", |_, _, _| Ok("2".into())),
    ("name", |_, _, _| Ok(NAME.into())),
    ("version", |_, _, _| Ok(VERSION.into())),
    ("known_command", |_, name, _| Ok(handler(&name.to_ascii_lowercase()).is_some().to_string())),
    ("list_commands", |_, _, _| Ok(COMMANDS.iter().map(|command| command.0).collect::<Vec<_>>().join("\n"))),
    ("quit", nothing),
    ("list_games", |_, _, _| Ok(Game::ALL.map(views::game_id).join("\n"))),
    ("set_game", |gtp, name, _| gtp.set_game(name)),
    ("boardsize", |gtp, size, _| gtp.boardsize(size)),
    ("clear_board", |gtp, _, _| gtp.new_game(gtp.position.variant())),
    ("komi", |_, komi, _| wire::number::<f64>(komi).map(|_| String::new())),
    ("play", |gtp, arguments, _| gtp.play(arguments)),
    ("genmove", Gtp::genmove),
    ("reg_genmove", |gtp, color, stop| gtp.choose(wire::color(color)?, stop).map(wire::vertex_name)),
    ("undo", |gtp, _, _| gtp.undo()),
    ("time_settings", |gtp, arguments, _| gtp.time_settings(arguments)),
    ("time_left", |gtp, arguments, _| gtp.time_left(arguments)),
    ("final_score", |gtp, _, _| views::final_score(&gtp.position)),
    ("showboard", |gtp, _, _| Ok(views::diagram(&gtp.position))),
    ("gogui-interrupt", nothing),
    ("gogui-rules_game_id", |gtp, _, _| Ok(views::game_id(gtp.position.variant().game()))),
    ("gogui-rules_board_size", |gtp, _, _| Ok(gtp.position.variant().size().to_string())),
    ("gogui-rules_board", |gtp, _, _| Ok(views::gogui_board(&gtp.position))),
    ("gogui-rules_side_to_move", |gtp, _, _| Ok(gtp.position.turn().to_string())),
    ("gogui-rules_legal_moves", |gtp, _, _| Ok(wire::vertex_names(&gtp.position.legal_moves()))),
    ("gogui-rules_final_result", |gtp, _, _| Ok(views::final_result(&gtp.position))),
    ("monoku-position", |gtp, text, _| gtp.set_position(text)),
    ("monoku-blocked", |gtp, arguments, _| gtp.block(arguments)),
    ("monoku-opening", Gtp::negotiate),
    ("monoku-level", |gtp, level, _| {
        gtp.options.manner.level = level.parse()?;
        Ok(String::new())
    }),
    ("monoku-seed", |gtp, seed, _| {
        wire::number(seed).map(|seed| gtp.options.manner.seed = seed).map(|()| String::new())
    }),
    ("monoku-analyze", Gtp::analyze),
    ("monoku-solve", Gtp::solve),
    ("monoku-fouls", |gtp, _, _| Ok(views::fouls(&gtp.position))),
    ("monoku-limits", |gtp, arguments, _| gtp.set_limits(arguments)),
    ("monoku-score", |gtp, _, _| {
        gtp.last_score.map(|score| score.to_string()).ok_or("no move has been chosen".into())
    }),
    ("monoku-stop", nothing),
];

fn nothing(_: &mut Gtp, _: &str, _: &StopSignal) -> Answer {
    Ok(String::new())
}

fn handler(name: &str) -> Option<Handler> {
    COMMANDS.iter().find(|command| command.0 == name).map(|command| command.1)
}

pub fn recognises(line: &str) -> bool {
    Command::parse(line).is_some_and(|command| handler(&command.name).is_some())
}

/// GoGui interrupts with a comment, which needs no reply.
pub fn is_stop(line: &str) -> bool {
    line.trim() == "# interrupt" || Command::parse(line).is_some_and(|command| command.name == "monoku-stop")
}

pub(super) struct Gtp {
    options: Options,
    engine: Engine,
    position: Position,
    /// The position before each `play` or `genmove`, so an implied pass is undone with its move.
    earlier: VecDeque<Position>,
    /// The command line or `set_game` has chosen the game.
    game_is_named: bool,
    time_settings: TimeSettings,
    timers: [Timer; 2],
    limits: MoveLimits,
    /// Of the last move that the engine chose.
    last_score: Option<Evaluation>,
    /// The text of the position after the last `genmove`.
    answered: Option<String>,
}

/// The limits for which GTP has no command of its own.
#[derive(Clone, Copy, Default)]
struct MoveLimits {
    per_move: Option<Duration>,
    increment: Duration,
    depth: Option<u32>,
    nodes: Option<u64>,
}

impl Session for Gtp {
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>> {
        match request.line.as_deref().map(Command::parse) {
            Ok(Some(command)) => {
                let handler = handler(&command.name).ok_or_else(|| "unknown command".to_string());
                let answer = handler.and_then(|handler| handler(self, &command.arguments, &request.stop));
                output.line(wire::response(&command.id, answer))?;
                if command.name == "quit" {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(None) => {}
            Err(error) => output.line(wire::response("", Err(error.to_string())))?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn ponder(&mut self, stop: &StopSignal) {
        if self.options.ponder && self.answered == Some(self.position.to_string()) {
            self.engine.ponder(&self.position, stop);
        }
    }
}

impl Gtp {
    pub fn new(options: Options, engine: Engine) -> Gtp {
        Gtp {
            options,
            engine,
            position: options.variant.unwrap_or(Variant::usual(Game::Othello)).start(),
            earlier: VecDeque::new(),
            game_is_named: options.variant.is_some(),
            time_settings: TimeSettings::default(),
            timers: [Timer::Unlimited; 2],
            limits: MoveLimits::default(),
            last_score: None,
            answered: None,
        }
    }

    fn new_game(&mut self, variant: Variant) -> Answer {
        self.position = variant.start();
        self.earlier.clear();
        self.timers = [self.time_settings.start(); 2];
        Ok(String::new())
    }

    fn set_game(&mut self, name: &str) -> Answer {
        let listed = Game::ALL.into_iter().find(|&game| views::game_id(game).eq_ignore_ascii_case(name));
        let game = listed.map_or_else(|| name.parse(), Ok).map_err(|error: UnknownGame| error.to_string())?;
        self.game_is_named = true;
        self.new_game(self.as_configured(Variant::usual(game)))
    }

    fn boardsize(&mut self, size: &str) -> Answer {
        let size = wire::number(size)?;
        // Most clients never name a game, and then only the size can tell which they mean.
        let usual = Variant::new(Game::Othello, Some(size))
            .map(Variant::game)
            .ok()
            .or((size == 15).then_some(Game::RENJU));
        let game = usual.filter(|_| !self.game_is_named).unwrap_or(self.position.variant().game());
        self.new_game(self.as_configured(Variant::new(game, Some(size)).map_err(|_| "unacceptable size")?))
    }

    /// Clients name the game and the size before each game, which must not undo `--blocked`.
    fn as_configured(&self, open: Variant) -> Variant {
        let is_alike = |variant: &Variant| (variant.game(), variant.size()) == (open.game(), open.size());
        self.options.variant.filter(is_alike).unwrap_or(open)
    }

    fn block(&mut self, arguments: &str) -> Answer {
        let blocks = match split_word(&arguments.to_ascii_lowercase()) {
            ("", _) => None,
            ("none", "") => Some(Blocks::Listed(Vec::new())),
            ("random", "") => Some(Blocks::Random(Random::fresh_seed())),
            ("random", seed) => Some(Blocks::Random(wire::number(seed)?)),
            _ => {
                let point = |word| {
                    wire::vertex(word)?.point().ok_or("syntax error: a pass is not a square".to_string())
                };
                Some(Blocks::Listed(arguments.split_whitespace().map(point).collect::<Result<_, _>>()?))
            }
        };
        if let Some(blocks) = blocks {
            self.new_game(self.position.variant().with_blocks(&blocks).map_err(|error| error.to_string())?)?;
        }
        Ok(wire::vertex_names(&self.position.variant().blocked().map(Move::Place).collect::<Vec<_>>()))
    }

    fn negotiate(&mut self, arguments: &str, stop: &StopSignal) -> Answer {
        let (began, variant, (rule, decisions)) =
            (Instant::now(), self.position.variant(), split_word(arguments));
        let start = Opening::new(
            rule.parse()?,
            variant.rule().ok_or("othello has no opening rules")?,
            variant.size(),
        )?;
        let opening = start.parse(decisions, NOTATION).map_err(|error| error.cause)?;
        let (color, _) = opening.next().ok_or("the opening is over")?;
        let limits = self.move_limits(color, &variant.start());
        let advice = self
            .engine
            .advise(&opening, self.options.manner, limits, stop)
            .map_err(|error| error.to_string())?;
        self.charge(color, began.elapsed());
        Ok(advice.map_or(String::new(), |advice| advice.decision.text(NOTATION)))
    }

    fn set_position(&mut self, text: &str) -> Answer {
        if text.is_empty() {
            return Ok(self.position.to_string());
        }
        self.position =
            self.position.variant().parse(text).map_err(|error| format!("bad position: {error}"))?;
        self.earlier.clear();
        Ok(String::new())
    }

    fn play(&mut self, arguments: &str) -> Answer {
        let [color, vertex] = words(arguments, "a colour and a vertex")?;
        let mv = wire::vertex(vertex)?;
        self.advance(wire::color(color)?, mv).map_err(|cause| format!("illegal move: {vertex} {cause}"))?;
        Ok(String::new())
    }

    fn advance(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        // Some clients end a game only on two passes, so those are taken after the end too.
        let next = match self.position.outcome() {
            Some(_) if mv == Move::Pass => self.position.clone(),
            _ => self.position.with_turn(color)?.after(mv)?,
        };
        self.earlier.push_front(std::mem::replace(&mut self.position, next));
        self.earlier.truncate(MOST_UNDOS);
        Ok(())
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

    fn choose(&mut self, color: Color, stop: &StopSignal) -> Result<Move, String> {
        let position = self.position.with_turn(color).map_err(|cause| format!("{color} {cause}"))?;
        let query = Query::game_move(self.move_limits(color, &position));
        let report = self
            .engine
            .choose(&position, &query, self.options.manner, stop, &mut |_| {})
            .map_err(|error| error.to_string())?;
        self.last_score = Some(report.best().score);
        Ok(report.best_move().unwrap_or(Move::Pass))
    }

    fn genmove(&mut self, color: &str, stop: &StopSignal) -> Answer {
        let began = Instant::now();
        let color = wire::color(color)?;
        let mv = self.choose(color, stop)?;
        self.advance(color, mv).map_err(|cause| format!("{mv} {cause}"))?;
        self.answered = Some(self.position.to_string());
        self.charge(color, began.elapsed());
        Ok(wire::vertex_name(mv))
    }

    fn undo(&mut self) -> Answer {
        self.position = self.earlier.pop_front().ok_or("cannot undo")?;
        Ok(String::new())
    }

    fn time_settings(&mut self, arguments: &str) -> Answer {
        let [main, period, stones] = words(arguments, "main time, byo-yomi time and byo-yomi stones")?;
        self.time_settings = TimeSettings {
            main: wire::seconds(main)?,
            period: wire::seconds(period)?,
            period_stones: wire::number(stones)?,
        };
        self.timers = [self.time_settings.start(); 2];
        Ok(String::new())
    }

    fn set_limits(&mut self, arguments: &str) -> Answer {
        let mut limits = MoveLimits::default();
        for (key, value) in wire::pairs(arguments) {
            match key.as_str() {
                "time" => limits.per_move = Some(wire::seconds(value)?),
                "increment" => limits.increment = wire::seconds(value)?,
                "depth" => limits.depth = Some(wire::number(value)?),
                "nodes" => limits.nodes = Some(wire::number(value)?),
                _ => return Err(wire::unknown_key(&key, "time, increment, depth or nodes")),
            }
        }
        self.limits = limits;
        Ok(String::new())
    }

    fn time_left(&mut self, arguments: &str) -> Answer {
        let [color, time, stones] = words(arguments, "a colour, a time and a number of stones")?;
        let (left, stones) = (wire::seconds(time)?, wire::number(stones)?);
        self.timers[wire::color(color)?.index()] =
            if stones == 0 { Timer::Main(left) } else { Timer::Overtime { left, stones } };
        Ok(String::new())
    }
}
